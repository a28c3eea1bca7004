// From 3.275 on, the CLI refuses this layout.
import assert from "node:assert/strict";
import { Bed } from "../support/bed";
import { asg, only, POLICY } from "../support/programs";

describe("a self-managed backend in the legacy layout", () => {
  const bed = new Bed();
  before(() =>
    bed.start({
      env: {
        PULUMI_SELF_MANAGED_STATE_LEGACY_LAYOUT: "true",
        PULUMI_DIY_BACKEND_LEGACY_LAYOUT: "true",
        PULUMI_DIY_BACKEND_IGNORE_DEPRECATION_WARNING: "true",
      },
    }),
  );
  after(() => bed.stop());

  it("gives its state", async () => {
    await bed.deploy(() => asg("web", { namePrefix: "a-" }));
    assert.ok(bed.has(".pulumi/stacks/dev.json"));
    bed.aws.scale("web", 10);
    // Only the state shows that a group with a new prefix is not a new one.
    const run = await bed.preview(() => asg("web", { namePrefix: "b-" }), { config: only(POLICY) });
    assert.match(run.about("web"), /from 10 nodes to 2/);
    assert.deepEqual(run.warnings, []);
  });
});
