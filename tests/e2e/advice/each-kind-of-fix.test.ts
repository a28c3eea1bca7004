// Each kind of fix: a case is blocked with that advice, the advice is applied, and the block clears.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import {
  asg,
  cluster,
  ignoreCapacity,
  ignoreSize,
  nativeNodeGroup,
  nodeGroup,
  only,
  POLICY,
} from "../../support/programs";
import { cliIsAtLeast } from "../../support/tools";

const hook = { initialLifecycleHooks: [{ name: "warm", lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" }] };
const large = { instanceTypes: ["m5.large"] };

const cases = {
  "node-group": {
    before: nodeGroup,
    advice: /without that call, add "scalingConfig.desiredSize" to the resource's ignoreChanges option\.\s/,
    fixed: (name) => nodeGroup(name, {}, ignoreSize),
  },
  group: {
    before: asg,
    advice: /Fix: add "desiredCapacity" to the resource's ignoreChanges option\.\s/,
    fixed: (name) => asg(name, {}, ignoreCapacity),
  },
  "low-max": {
    before: (name) => asg(name, {}, ignoreCapacity),
    edit: (name) => asg(name, { max: 5 }, ignoreCapacity),
    advice: /from 10 nodes to 5[^]*Fix: raise maxSize to at least 10\.\s/,
    fixed: (name) => asg(name, { max: 10 }, ignoreCapacity),
  },
  replaced: {
    before: nodeGroup,
    edit: (name) => nodeGroup(name, large),
    advice:
      /replaced \(instanceTypes\), and the new group starts at 2.\nFix: .*that call, set scalingConfig.desiredSize to 11/,
    fixed: (name) => nodeGroup(name, { ...large, desired: 11 }),
  },
  "named-and-replaced": {
    before: (name) => asg(name, { name, desired: 10 }),
    edit: (name) => asg(name, { name, desired: 10, ...hook }),
    advice: /from 10 nodes to 0[^]*Fix: remove the explicit name so that the new group can be created first\.\s/,
    fixed: (name) => asg(name, { desired: 10, ...hook }),
  },
  renamed: {
    before: (name) => nodeGroup(name, { nodeGroupName: "a", desired: 10 }),
    edit: (name) => nodeGroup(name, { nodeGroupName: "b", desired: 10 }),
    advice:
      /from 10 nodes to 0[^]*Fix: set the option deleteBeforeReplace: false, with a new or automatic nodeGroupName\.\s/,
    fixed: (name) => nodeGroup(name, { nodeGroupName: "b", desired: 10 }, { deleteBeforeReplace: false }),
  },
  "behind-a-named-cluster": {
    before: (name) => nodeGroup(name, { desired: 10, clusterName: cluster(name, { name, roleArn: "a" }).name }),
    edit: (name) => nodeGroup(name, { desired: 10, clusterName: cluster(name, { name, roleArn: "b" }).name }),
    advice: /from 10 nodes to 0[^]*Fix: have "behind-a-named-cluster" created first, by removing its explicit name/,
    fixed: (name) => nodeGroup(name, { desired: 10, clusterName: cluster(name, { roleArn: "b" }).name }),
  },
  "native-stale": {
    before: (name) => nativeNodeGroup(name, {}, ignoreSize),
    edit: (name) => nativeNodeGroup(name, { max: 30 }, ignoreSize),
    advice: /Fix: set scalingConfig.desiredSize to 10, take it out of ignoreChanges for this one update/,
    fixed: (name) => nativeNodeGroup(name, { max: 30, desired: 10 }),
  },
  "deleted-first": {
    before: (name) => asg(name, { desired: 10 }),
    edit: (name) => asg(name, { desired: 10, ...hook }, { deleteBeforeReplace: true }),
    advice: /Fix: remove the deleteBeforeReplace option\.\s/,
    fixed: (name) => asg(name, { desired: 10, ...hook }),
  },
  unit: {
    before: (name) => asg(name, { desired: null }),
    edit: (name) => asg(name, { desired: null, desiredCapacityType: "vcpu" }),
    advice: /Fix: leave desiredCapacityType out/,
    fixed: (name) => asg(name, { desired: null }),
  },
  "desired-under-min": {
    before: nodeGroup,
    edit: (name) => nodeGroup(name, { min: 12 }),
    advice: /AWS would refuse[^]*that call, set scalingConfig.desiredSize to 12\.$/,
    fixed: (name) => nodeGroup(name, { min: 12, desired: 12 }),
  },
};

const ignoring = (props) => (name) => nodeGroup(name, props, ignoreSize);
const refreshCases = {
  stale: { before: ignoring({}), edit: ignoring({ max: 30 }), advice: /from 10 nodes to 2[^]*Fix: run with --refresh/ },
  "min-over-stale": { before: ignoring({}), edit: ignoring({ min: 5 }), advice: /refuse[^]*Fix: run with --refresh/ },
  "min-over-live": {
    before: ignoring({}),
    edit: ignoring({ min: 12 }),
    advice: /Fix: run `aws eks update-nodegroup-config .*desiredSize=12 --region us-east-1`, and run with --refresh/,
    inAws: 12,
  },
  "min-over-the-max-in-aws": {
    before: (name) => asg(name, { desired: null }),
    outside: { max: 12 },
    edit: (name) => asg(name, { desired: null, min: 15 }),
    advice: /AWS would refuse[^]*Fix: run with --refresh/,
  },
  "edited-and-not-ignored": {
    before: nodeGroup,
    edit: (name) => nodeGroup(name, { max: 30 }),
    advice: /that call, add "scalingConfig.desiredSize" to the resource's ignoreChanges option, and run with --refresh/,
    fixed: ignoring({ max: 30 }),
  },
  "stale-and-low-max": {
    before: ignoring({}),
    edit: ignoring({ max: 5 }),
    advice: /Fix: raise scalingConfig.maxSize to at least 10, and run with --refresh/,
    fixed: ignoring({ max: 10 }),
  },
  "ignored-and-replaced": {
    before: ignoring({}),
    edit: ignoring(large),
    // Before 3.249 the new group starts at the old input, which only a refresh raises.
    advice: cliIsAtLeast(249)
      ? /Fix: set scalingConfig.desiredSize to 11 in the program, which/
      : /Fix: run with --refresh/,
    fixed: ignoring({ ...large, desired: cliIsAtLeast(249) ? 11 : 2 }),
  },
  "ignored-and-renamed": {
    before: (name) => asg(name, { name: "old" }, ignoreCapacity),
    edit: (name) => asg(name, { name: "new" }, ignoreCapacity),
    advice: /Fix: set the option deleteBeforeReplace: false, .*, and set desiredCapacity to 11 in the program/,
    fixed: (name) => asg(name, { name: "new", desired: 11 }, { ...ignoreCapacity, deleteBeforeReplace: false }),
  },
};

for (const [title, table, flags] of [
  ["fixes in the program", cases, []],
  ["fixes that need a refresh", refreshCases, ["--refresh"]],
]) {
  describe(title, () => {
    const bed = useBed();
    const entries = Object.entries(table);
    const program = (pick) => () => entries.forEach(([name, entry]) => (pick(entry) ?? entry.before)(name));
    const config = only(POLICY);
    let blocked, applied;

    before(async () => {
      await bed.deploy(program(() => undefined));
      entries.forEach(([name, { outside }]) => bed.aws.scale(name, 10, outside));
      blocked = await bed.preview(
        program((entry) => entry.edit),
        { config },
      );
      entries.forEach(([name, { inAws }]) => inAws && bed.aws.scale(name, inAws));
      const fixed = program((entry) => entry.fixed ?? entry.edit);
      applied = await bed.previewAndUp(fixed, { config, flags });
    });

    it("blocks first, and then lets the preview and the update through", () => {
      assert.notEqual(blocked.code, 0);
      succeeded(applied);
    });

    for (const [name, { advice }] of entries) {
      it(name, () => {
        assert.match(blocked.about(name), advice);
        assert.equal(applied.about(name), "");
        assert.ok(bed.aws.lowest.get(name) >= 10);
      });
    }
  });
}
