// macOS has no /proc, so there the command line and the folder come from `ps` and `lsof`. These run on Linux, with /proc
// hidden from the pack.
import assert from "node:assert/strict";
import { join } from "node:path";
import { NO_COMMAND_LINE, NO_PROC, succeeded, useBed } from "../../support/bed";
import { asg, ignoreSize, NODE_GROUP, nodeGroup, urnOf } from "../../support/programs";

describe("a preview without /proc", () => {
  const bed = useBed();
  const program = (max) => () => {
    nodeGroup("grown", { max }, ignoreSize);
    nodeGroup("calm", { max }, ignoreSize);
    nodeGroup("grown two", { max }, ignoreSize);
    asg("armed");
  };
  const targeting = (name) => ["--target", urnOf(NODE_GROUP, name)];
  const flagged = async (flags, env = NO_PROC) => (await bed.preview(program(50), { flags, env })).flagged();

  before(async () => {
    await bed.deploy(program(40));
    for (const name of ["grown", "grown two"]) bed.aws.scale(name, 23);
  });

  afterEach(() => bed.aws.scale("armed", 2));

  it("passes the groups that --target leaves out, which it has to judge with no command line", async () => {
    bed.aws.scale("armed", 10);
    assert.deepEqual(await flagged([...targeting("calm"), "--message", "scale up"]), []);
    assert.deepEqual(await flagged(targeting("calm"), NO_COMMAND_LINE), ["armed"]);
  });

  it("takes no flag from a message, and no part of a URN for the whole", async () => {
    const message = `try ${targeting("calm").join(" ")}`;
    assert.deepEqual(await flagged(["--message", message]), ["grown", "grown two"]);
    assert.ok((await flagged(targeting("grown two"))).includes("grown two"));
  });

  it("finds the project's language, and a backend that only its file names, in a folder of any name", async () => {
    const folder = join(bed.dir, "my projects/café");
    bed.write("my projects/café/Pulumi.yaml", `name: shop\nruntime: python\nbackend: { url: "file://${bed.dir}" }\n`);
    bed.write("my projects/café/Pulumi.dev.yaml", bed.read("Pulumi.dev.yaml"));
    const flags = ["--cwd", folder, "--stack", "dev"];
    const run = await bed.preview(program(50), { flags, env: { ...NO_PROC, PULUMI_BACKEND_URL: "" } });
    assert.match(run.about("grown"), /from 23 nodes to 2[^]*call keep_live_size\(\) from/);
    assert.deepEqual(run.warnings, []);
  });

  it("sees --refresh", async () => {
    succeeded(await bed.previewAndUp(program(50), { flags: ["--refresh"], env: NO_PROC }));
    assert.equal(bed.aws.lowest.get("grown"), 23);
  });
});
