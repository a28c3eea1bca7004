import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { asg, ignoreCapacity, ignoreSize, later, nodeGroup, only, resource, under } from "../../support/programs";

const NODE_GROUPS = "nodegroup-ignores-desired-size";
const GROUPS = "asg-ignores-desired-capacity";

const nearMisses = {
  'scalingConfig["desiredSize"]': /provider matches exact strings/,
  "scalingConfig.*": /provider matches exact strings/,
  "*": /provider matches exact strings/,
  "scaling_config.desired_size": /camelCase in every language/,
  "scalingConfig[0].desiredSize": /takes no index/,
  "scaling_config[0].desired_size": /camelCase .* takes no index/,
  "ScalingConfig.DesiredSize": /case-sensitive/,
  desiredSize: /nested inside scalingConfig/,
  " scalingConfig.desiredSize": /spaces/,
  capacityGuardKeepsLiveSize: /only a mark/,
};
const tagged = (key, props = {}) => ({ tags: [{ key, value: "true", propagateAtLaunch: false }], ...props });
const autoscaled = (props = {}) => tagged("k8s.io/cluster-autoscaler/enabled", props);

describe("the two ignoreChanges policies", () => {
  const bed = useBed();
  let run;

  before(async () => {
    await bed.deploy(() => nodeGroup("old"));
    const program = () => {
      nodeGroup("old");
      nodeGroup("new");
      nodeGroup("fixed", { min: 2, max: 2 });
      nodeGroup("unknown", { scalingConfig: later({ minSize: 1, maxSize: 2, desiredSize: 1 }) });
      nodeGroup("other-path", {}, { ignoreChanges: ["scalingConfig.minSize", "labels"] });
      nodeGroup("parent-ignores", {}, under("my:index:Pool", "pool", ignoreSize));
      nodeGroup("ok-path", {}, ignoreSize);
      nodeGroup("ok-block", {}, { ignoreChanges: ["scalingConfig"] });
      nodeGroup("ok-beside-a-miss", {}, { ignoreChanges: ["desiredSize", "scalingConfig.desiredSize"] });
      Object.keys(nearMisses).forEach((path, i) => nodeGroup(`miss-${i}`, {}, { ignoreChanges: [path] }));

      asg("autoscaled", autoscaled());
      asg("at-zero", autoscaled({ min: 0, desired: 0 }));
      asg("ecs", tagged("AmazonECSManaged"), { ignoreChanges: ["desired_capacity"] });
      asg("unknown-size", autoscaled({ desired: later(2) }));
      asg("ok-ignored", autoscaled(), ignoreCapacity);
      asg("ok-omitted", autoscaled({ desired: null }));
      asg("ok-cluster-tag", tagged("kubernetes.io/cluster/main"));
      asg("ok-unknown-tags", { tags: later([]) });
    };
    run = await bed.preview(program, { config: { "no-shrink-below-live": "disabled" } });
  });

  it("make no call, though a group exists and could be read", () => {
    assert.ok(bed.aws.of("old"));
    assert.deepEqual(bed.aws.calls, []);
  });

  it("flag every node group, new or old, whose size is not protected", () => {
    const misses = Object.keys(nearMisses).map((_, i) => `miss-${i}`);
    assert.deepEqual(run.flagged(NODE_GROUPS), [
      "fixed",
      ...misses,
      "new",
      "old",
      "other-path",
      "parent-ignores",
      "unknown",
    ]);
    assert.doesNotMatch(run.about("other-path", NODE_GROUPS), /ignoreChanges has/);
    assert.notEqual(run.code, 0);
  });

  Object.entries(nearMisses).forEach(([path, why], i) => {
    it(`quote the near miss ${path} back`, () => {
      const message = run.about(`miss-${i}`, NODE_GROUPS);
      assert.ok(message.includes(`ignoreChanges has ${JSON.stringify(path)}`));
      assert.match(message, why);
      assert.match(message, /The right spelling is "scalingConfig.desiredSize"/);
    });
  });

  it("flag an autoscaled group that sets its size", () => {
    assert.deepEqual(run.flagged(GROUPS), ["at-zero", "autoscaled", "ecs", "unknown-size"]);
    assert.match(run.about("ecs", GROUPS), /"desired_capacity".*camelCase/);
  });

  it("keep their levels, unknown values or not", () => {
    for (const { policy, level } of run.findings) assert.equal(level, policy === GROUPS ? "advisory" : "mandatory");
  });

  it("exempt a group of fixed size only when asked to, and only when it is known to be", async () => {
    const program = () => {
      nodeGroup("old");
      nodeGroup("fixed", { min: 2, max: 2 });
      nodeGroup("empty", { min: 0, max: 0, desired: 0 });
      nodeGroup("unknown", { min: later(2), max: later(2) });
    };
    const exempting = await bed.preview(program, { config: only(NODE_GROUPS, { exemptFixedSize: true }) });
    assert.deepEqual(exempting.flagged(NODE_GROUPS), ["old", "unknown"]);
  });
});

describe("a stack with no groups", () => {
  const bed = useBed();

  it("gets no finding, call or AWS SDK, though its state is read", async () => {
    const spy = bed.write(
      "spy.js",
      `const Module = require("node:module"), load = Module._load;
       Module._load = function (name, parent) {
         const isParser = name === "js-yaml" && parent.filename.includes("cloudformation");
         if (isParser || /^(@aws-sdk|@smithy|@npmcli|@pulumi\\/aws)/.test(name)) console.error("LOADED " + name);
         return load.apply(this, arguments);
       };`,
    );
    const env = bed.interceptCli(`touch "${bed.dir}/exported"`);
    env.NODE_OPTIONS += ` --require ${spy}`;
    const templateBody = "Resources:\n  Topic:\n    Type: AWS::SNS::Topic\n";
    const program = () => {
      resource("aws:s3/bucket:Bucket", "bucket", {});
      resource("aws:cloudformation/stack:Stack", "topics", { templateBody });
    };
    const outsideAws = succeeded(await bed.preview(() => under("my:index:App", "app"), { env }));
    assert.ok(bed.has("exported"));
    assert.doesNotMatch(outsideAws.output, /LOADED|Diagnostics/);
    const quiet = succeeded(await bed.preview(program, { env }));
    assert.deepEqual([quiet.findings, bed.aws.calls], [[], []]);
    assert.doesNotMatch(quiet.output, /LOADED|Diagnostics/);

    const busy = succeeded(await bed.preview(() => asg("new"), { env }));
    assert.match(busy.output, /LOADED @aws-sdk/);
    assert.doesNotMatch(busy.output, /LOADED (@pulumi|@aws-sdk.client-(ecs|application))/);
  });
});
