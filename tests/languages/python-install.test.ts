// The other tests run a wheel. This one installs from a git URL, which builds the JavaScript from a bare clone.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { IN_FOLDER, succeeded, useBed } from "../support/bed";
import { python, VENV } from "../support/languages";
import { startRegistry } from "../support/registry";
import { repositoryOf, runIn } from "../support/shipping";
import { ng, programOf } from "../support/transform/declarations";

describe("pip install of a git URL", () => {
  const bed = useBed();
  let registry;

  before(async () => {
    registry = await startRegistry();
    Object.assign(bed.env, registry.env);
    const url = `git+file://${await repositoryOf(bed)}@pinned#subdirectory=python`;
    // Nothing may come from PyPI here, so the build tool and the Pulumi SDK are those of the tests' environment.
    const offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"];
    await runIn(bed, ".", join(VENV, "bin/pip"), "install", ...offline, "--target", "site", url);
  });
  after(() => registry.stop());

  it("gives a typed package, from a repository that holds no JavaScript of it", async () => {
    const files = readdirSync(join(bed.dir, "site/pulumi_capacity_guard"), { recursive: true });
    for (const file of ["py.typed", "_node/daemon.js", "_node/LICENSES.txt"]) assert.ok(files.includes(file), file);
    assert.doesNotMatch((await runIn(bed, "repository", "git", "ls-files", "python")).stdout, /\.js/);
  });

  it("keeps a group's size", async () => {
    python.setUp(bed);
    bed.write("__main__.py", `${bed.read("__main__.py")}\nprint(keep_live_size.__code__.co_filename)\n`);
    const env = { PYTHONPATH: join(bed.dir, "site") };
    await bed.deploy(python.program(bed, programOf({ pool: ng() })), { env });
    bed.aws.scale("pool", 23);
    python.program(bed, programOf({ pool: ng({ max: 50 }) }));
    assert.match(succeeded(await bed.up(IN_FOLDER, { env })).output, /site\/pulumi_capacity_guard/);
    assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [50, 23]);
  });
});
