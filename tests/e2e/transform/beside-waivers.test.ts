// A waiver only permits. Each history has one beside the transform, with the pack at its defaults, and no group may end
// lower for it.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { POLICY } from "../../support/programs";
import { asg, ng, programOf, service } from "../../support/transform/declarations";
import { inNode } from "../../support/transform/in-node";
import { written } from "../../support/transform/twins";

const ANYTHING = { policy: "*", resource: "*", reason: "tidying up", expires: "2999-01-01", allowDownTo: 0 };
const offeredIn = ({ findings }) =>
  findings.map(({ message }) => ({ ...JSON.parse(message.split("\n").at(-1)), reason: "It is meant" }));

describe("a waiver beside the transform", () => {
  const bed = useBed();
  const program = (resources) => inNode(programOf(resources));
  const up = async (resources) => succeeded(await bed.previewAndUp(program(resources)));
  const deploy = (resources) => bed.deploy(program(resources));
  const peak = { min: 50, max: 60, desired: 50 };

  /** The groups are raised for a peak, the raise is reverted, and they then run `live`. */
  async function afterRevertedPeak(resourcesOf, live) {
    await deploy(resourcesOf(peak));
    await deploy(resourcesOf({ max: 60 }));
    for (const name of Object.keys(resourcesOf({}))) bed.aws.scale(name, live);
  }

  afterEach(async () => {
    bed.waive();
    await deploy({});
  });

  it("for a replacement, weeks after a peak, brings the group back at its live size", async () => {
    const named = (props) => ({ pool: ng({ nodeGroupName: "pool", ...props }) });
    await afterRevertedPeak(named, 30);
    const replaced = named({ max: 60, instanceTypes: ["m5.large"] });
    bed.waive(...offeredIn(await bed.preview(program(replaced))));
    await up(replaced);
    assert.equal(bed.aws.size("pool"), 30);
  });

  it("with a wildcard, for an old resource, leaves the groups that nobody has edited", async () => {
    const groups = (props) => ({
      pool: ng(props),
      web: asg(props),
      api: service({ desired: props.desired }, { ignoreChanges: ["desiredCount"] }),
    });
    await afterRevertedPeak((props) => ({ ...groups(props), old: asg({ max: 60 }) }), 30);
    bed.waive(ANYTHING);
    const run = await up(groups({ max: 60 }));
    assert.deepEqual(
      written(run).map(({ op }) => op),
      ["delete"],
    );
  });

  it("does not turn a raise after a revert into a lowering", async () => {
    await afterRevertedPeak((props) => ({ pool: ng({ desired: 5, ...props }) }), 38);
    bed.waive(ANYTHING);
    await up({ pool: ng({ max: 60, desired: 8 }) });
    assert.equal(bed.aws.lowest.get("pool"), 38);
  });

  it("is offered in a rollback only for a max that is cut", async () => {
    await deploy({ capped: ng({ max: 60, desired: 45 }), roomy: ng({ max: 60, desired: 45 }) });
    const rolledBack = { capped: ng({ max: 30 }), roomy: ng({ max: 60 }) };
    const preview = await bed.preview(program(rolledBack));
    assert.equal(preview.output.match(/"allowDownTo"/g).length, 1);
    bed.waive(...offeredIn(preview));
    await up(rolledBack);
    assert.deepEqual([bed.aws.size("capped"), bed.aws.size("roomy")], [30, 45]);
  });

  it("that is left from a scale-down does nothing when the next peak is reverted", async () => {
    await deploy({ pool: ng(peak) });
    bed.waive({ ...ANYTHING, policy: POLICY, resource: "pool", allowDownTo: 10, from: 60 });
    await up({ pool: ng({ max: 60, desired: 10 }) });
    assert.equal(bed.aws.size("pool"), 50);
  });

  it("does nothing to a state in which 0.2.0 has left a lowering to wait for it", async () => {
    const resources = { pool: ng(), web: asg(), api: service() };
    await deploy(resources);
    for (const name of Object.keys(resources)) bed.aws.scale(name, 40);
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    const state = await bed.state();
    for (const { ignoreChanges } of state.deployment.resources) ignoreChanges?.push("capacityGuardLoweredFrom_40");
    await bed.setState(state);

    bed.waive(ANYTHING);
    assert.deepEqual(written(await up(resources)), []);
    assert.doesNotMatch(JSON.stringify(await bed.state()), /LoweredFrom/);
  });
});
