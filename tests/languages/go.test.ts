// `capacity-guard keep`, from a program on the real Go SDK and from a shell.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import manifest from "../../package.json";
import { exec, ONE_CHECKPOINT, succeeded, useBed } from "../support/bed";
import { assertDaemonsEnd, withDaemonKilled } from "../support/languages";
import { PROVIDER_VERSION } from "../support/programs";
import { cache, root } from "../support/tools";

const program = join(cache, "go-program");

function installCommand(bed) {
  const command = join(root, manifest.bin["capacity-guard"]);
  bed.write("bin/capacity-guard", `#!/bin/sh\nexec node "${command}" "$@"\n`, 0o755);
  Object.assign(bed.env, { PATH: join(bed.dir, "bin") + delimiter + bed.env.PATH, AWS_VERSION: PROVIDER_VERSION });
}

describe("a node group that stateMigrations renames, together with a new max", () => {
  const bed = useBed();
  const env = { MAX: 40, MEMBER: "second" };

  before(async () => {
    installCommand(bed);
    await bed.deploy(program, { env: { MAX: 30, MEMBER: "first" } });
    bed.aws.scale("first", 23);
  });

  it("fails a preview, which cannot see the migration", async () => {
    assert.match((await bed.preview(program, { env })).about("second"), /from 23 nodes to 2/);
  });

  it("keeps its 23 nodes under PULUMI_SKIP_CHECKPOINTS", async () => {
    const restore = bed.snapshot();
    succeeded(await bed.up(program, { env: { ...env, ...ONE_CHECKPOINT } }));
    assert.deepEqual([bed.aws.of("first").max, bed.aws.size("first"), bed.aws.lowest.get("first")], [40, 23, 23]);
    restore();
  });

  it("keeps its 23 nodes in an update", async () => {
    succeeded(await bed.up(program, { env }));
    assert.deepEqual([bed.aws.of("first").max, bed.aws.lowest.get("first")], [40, 23]);
  });
});

describe("capacity-guard keep", () => {
  const bed = useBed();
  const keep = (args, env = {}) => exec("capacity-guard", ["keep", ...args], { env: { ...bed.env, ...env } });

  before(async () => {
    installCommand(bed);
    await bed.deploy(program, { env: { MAX: 30 } });
    bed.aws.scale("pool", 23);
  });
  afterEach(() => assertDaemonsEnd(bed));

  it("is run by the lines that the docs give for Go", () => {
    const lines = (text) => text.split("\n").map((line) => line.trim());
    const [, snippet] = /```go\n([^]*?)```/.exec(readFileSync(join(root, "docs/keep-live-size.md"), "utf8"));
    const source = readFileSync(join(root, "tests/support/go/cli/program/main.go"), "utf8");
    assert.ok(lines(source).join("\n").includes(lines(snippet).join("\n")));
  });

  it("keeps 23 nodes through a new max, with the pack on", async () => {
    succeeded(await bed.previewAndUp(program, { config: { all: "mandatory" }, env: { MAX: 40 } }));
    assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [40, 23]);
  });

  it("fails the run and deletes nothing if its server dies", async () => {
    const { max } = bed.aws.of("pool");
    const run = await withDaemonKilled(bed, () => bed.up(program, { pack: null, env: { MAX: 50 } }));
    assert.notEqual(run.code, 0);
    assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [max, 23]);
  });

  it("leaves the group as it is when its size is lowered, and prints the command", async () => {
    const run = succeeded(await bed.up(program, { pack: null, env: { MAX: 40, SIZE: 1 } }));
    assert.equal(bed.aws.size("pool"), 23);
    assert.match(run.said("pool"), /stays as it is.*`aws eks update-nodegroup-config .*desiredSize=1 /);
  });

  it("says so outside a run", async () => {
    const { code, output } = await keep([]);
    assert.deepEqual([code, output.split("\n").length], [2, 2]);
    assert.match(output, /not inside a run: PULUMI_MONITOR is not set/);
  });

  it("says so when what it is pointed at is no engine", async () => {
    const address = new URL(bed.aws.url).host;
    const run = { PULUMI_MONITOR: address, PULUMI_ENGINE: address, PULUMI_PROJECT: "shop", PULUMI_STACK: "dev" };
    const { code, output } = await keep([], run);
    assert.equal(code, 2);
    assert.match(output, /could not be registered/);
  });

  it("explains itself, and rejects what it does not know", async () => {
    assert.match(succeeded(await keep(["--help"])).stdout, /keep \[--except <pattern>\]/);
    for (const args of [["--exclude", "a"], ["batch-*"], ["--except"]]) {
      const { code, output } = await keep(args);
      assert.equal(code, 2);
      assert.match(output, /See capacity-guard keep --help/);
    }
  });
});
