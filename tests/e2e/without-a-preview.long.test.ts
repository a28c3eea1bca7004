// Only a preview shows the size at which the replacement of a group that ignores its size starts.
import assert from "node:assert/strict";
import { NO_PROC, succeeded, useBed } from "../support/bed";
import { ASG, asg, ignoreCapacity, urnOf } from "../support/programs";
import { cliIsAtLeast } from "../support/tools";

describe("the replacement of a group that ignores its size", () => {
  const bed = useBed();
  let generation = 0;
  const replaced = (desired) => {
    const namePrefix = `web-${++generation}-`;
    return () => asg("web", { namePrefix, max: 40, desired }, ignoreCapacity);
  };
  const assertKept = (run, blocked) => {
    assert.equal(run.code !== 0, blocked, run.output);
    assert.equal(bed.aws.lowest.get("web"), 30);
  };

  before(async () => {
    await bed.deploy(replaced(2));
    bed.aws.scale("web", 30);
  });

  for (const [where, env] of Object.entries({ "with /proc": {}, "without /proc": NO_PROC })) {
    it(`goes through a plain up, and is then blocked without a preview, ${where}`, async () => {
      const { name } = bed.aws.of("web");
      const plain = await bed.previewAndUp(replaced(30), { env });
      assertKept(plain, false);
      assert.deepEqual(plain.warnings, []);
      assert.notEqual(bed.aws.of("web").name, name);

      const blind = await bed.up(replaced(2), { env, flags: ["--refresh"] });
      assertKept(blind, true);
      assert.match(blind.about("web"), /could not verify[^]*without --skip-preview[^]*--replace/);
    });
  }

  it("is not vouched for by a separate preview", async () => {
    succeeded(await bed.preview(replaced(30)));
    assertKept(await bed.up(replaced(2)), true);
  });

  it("is judged again in the update, against the size that the group has by then", async () => {
    const program = replaced(30);
    let runs = 0;
    const run = await bed.previewAndUp(() => [runs++ > 0 && bed.aws.scale("web", 35), program()]);
    assert.match(run.about("web"), /from 35 nodes to 30/);
    assert.equal(bed.aws.size("web"), 35);
    bed.aws.scale("web", 30);
  });

  it("goes through without a preview under --replace, as the message says", async () => {
    assertKept(await bed.up(replaced(30), { flags: ["--replace", urnOf(ASG, "web")] }), false);
  });

  it("is seen in PULUMI_OPTION_REPLACE, on a CLI that reads it", async () => {
    const program = () => asg("web", { namePrefix: `web-${generation}-`, max: 40 }, ignoreCapacity);
    const run = await bed.up(program, { env: { ...NO_PROC, PULUMI_OPTION_REPLACE: urnOf(ASG, "web") } });
    assertKept(run, cliIsAtLeast(208));
    assert.match(run.about("web"), cliIsAtLeast(208) ? /from 30 nodes to 2/ : /^$/);
  });
});
