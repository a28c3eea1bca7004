import assert from "node:assert/strict";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { fleet } from "../../support/fleet";
import { only, POLICY } from "../../support/programs";

describe("AWS calls, beside 5,000 unrelated groups", () => {
  const bed = useBed();

  before(() => {
    for (let i = 0; i < 5000; i++) bed.aws.add({ name: `unrelated-${i}`, min: 0, max: 1, desired: 1 });
  });

  it("number one for 10 groups", async () => {
    await bed.deploy(fleet(10, 20));
    succeeded(await bed.preview(fleet(10, 30)));
    assert.equal(bed.aws.calls.length, 1);
  });

  it("number at most nine for 100 new groups in up, and four for their ten stored twins", async () => {
    succeeded(await bed.up(fleet(110, 20), { env: ONE_CHECKPOINT }));
    // Their sizes are read at most twice, and their instances once for each of the two types.
    const forTwins = bed.aws.calls.filter(
      ({ params }) => params.has("AutoScalingGroupNames.member.5") || params.get("IncludeInstances") === "true",
    );
    assert.ok(forTwins.length <= 4 && bed.aws.calls.length - forTwins.length <= 9, String(bed.aws.calls.length));
  });

  it("number two for 200 groups, in a preview and in up, and find the one that shrinks", async () => {
    await bed.deploy(fleet(200, 20));
    bed.aws.scale("group-199", 10);
    const preview = await bed.preview(fleet(200, 30));
    assert.deepEqual([preview.flagged(), bed.aws.calls.length], [["group-199"], 2]);
    const update = await bed.up(fleet(200, 30), {
      config: only(POLICY, { enforcementLevel: "advisory" }),
      env: ONE_CHECKPOINT,
    });
    assert.deepEqual(update.flagged(), ["group-199"]);
    // One reading, or two if this machine took over 30 s.
    assert.ok([2, 4].includes(bed.aws.calls.length));
  });
});
