import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { useBed } from "../support/bed";
import { asg } from "../support/programs";
import { startRegistry } from "../support/registry";
import { assertAllPartsRun, repositoryOf, runIn, tarballOf } from "../support/shipping";
import { root } from "../support/tools";

/** The README's line. */
const [ALLOW_GIT] = /^npm config set allow-git.*/m.exec(readFileSync(join(root, "README.md"), "utf8"));

describe("as a package, outside the checkout", () => {
  const bed = useBed();
  let registry, tarball, repository;

  async function assertBlocks(pack) {
    const preview = await bed.preview(() => asg("web", { desired: 3 }), { pack });
    assert.notEqual(preview.code, 0);
    assert.match(preview.about("web"), /from 10 nodes to 3/, preview.output);
    const lines = preview.output.split("Diagnostics:")[1].split("Resources:")[0].split("\n");
    assert.deepEqual(
      lines
        .map((line) => line.trim())
        .filter(Boolean)
        .sort(),
      [
        "error: preview failed",
        "info: [runtime] capacity-guard: checked 1 group: 1 shrinks",
        "pulumi:pulumi:Stack (shop-dev):",
      ],
    );
  }

  before(async () => {
    registry = await startRegistry();
    Object.assign(bed.env, registry.env);
    bed.env.PATH = [process.env.OTHER_NPM_BIN, bed.env.PATH].filter(Boolean).join(delimiter);
    await bed.deploy(() => asg("web"));
    bed.aws.scale("web", 10);
    [tarball, repository] = [await tarballOf(bed), await repositoryOf(bed)];
  });
  after(() => registry.stop());

  const sources = { tarball: () => tarball, git: () => `git+file://${repository}#pinned` };
  for (const [folder, source] of Object.entries(sources)) {
    it(`the pack, the transform and the command run from ${folder}, with no stray output`, async () => {
      bed.write(`${folder}/package.json`, { name: folder, version: "1.0.0" });
      if (folder === "git") await runIn(bed, folder, "sh", "-c", ALLOW_GIT);
      await runIn(bed, folder, "npm", "install", source());
      await runIn(bed, folder, "npm", "ci");
      const pack = `${folder}/node_modules/pulumi-capacity-guard`;
      assert.ok(!existsSync(join(bed.dir, pack, "tests")));
      await assertBlocks(pack);
      await assertAllPartsRun(bed, folder, pack);
    });
  }

  describe("for a user whose npm leaves out peer dependencies", () => {
    before(() => bed.write(".npmrc", "legacy-peer-deps=true\nomit=peer\n"));

    it("an unpacked tarball installs, and blocks a preview", async () => {
      await runIn(bed, ".", "tar", "xzf", tarball);
      // Only a package that is locked passes this.
      await runIn(bed, "package", "npm", "ci", "--dry-run");
      await runIn(bed, "package", "npm", "install");
      await assertBlocks("package");
    });

    it("a clone installs, and blocks a preview", async () => {
      await runIn(bed, ".", "git", "clone", repository, "clone");
      await runIn(bed, "clone", "npm", "ci");
      await assertBlocks("clone");
    });
  });
});
