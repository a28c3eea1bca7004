import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { join } from "node:path";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { blockIn, sectionsOf } from "../../support/pages";
import { asg, ignoreSize, nodeGroup, resource, service } from "../../support/programs";
import { cliIsAtLeast, itIf, root } from "../../support/tools";

const LOSSES = [
  "no-live-group-removal",
  "no-service-shrink-below-live",
  "no-shrink-below-live",
  "schedule-states-every-size",
];
const SUBNETS = "subnet-keeps-kubernetes-tags";
const NODE_GROUPS = "nodegroup-ignores-desired-size";

const blockedBy = {
  "no config": [...LOSSES, NODE_GROUPS],
  "1-advisory": [],
  "2-block-shrinks": [...LOSSES, SUBNETS],
  "3-mandatory": [...LOSSES, SUBNETS, NODE_GROUPS],
};

const example = (name) => join(root, `examples/${name}.json`);

describe("the example configs", () => {
  const bed = useBed();
  const autoscaled = [{ key: "k8s.io/cluster-autoscaler/enabled", value: "true", propagateAtLaunch: true }];
  const program = (isEdited) => () => {
    nodeGroup("workers", { max: isEdited ? 30 : 20 });
    service("api", { count: isEdited ? 3 : 2 });
    asg(isEdited ? "next" : "web", { tags: autoscaled });
    resource("aws:ec2/subnet:Subnet", "public", {
      vpcId: "a",
      tags: isEdited ? {} : { "kubernetes.io/role/elb": "1" },
    });
    if (isEdited) new aws.autoscaling.Schedule("night", { autoscalingGroupName: "a", scheduledActionName: "a" });
  };

  before(async () => {
    await bed.deploy(program(false));
    ["workers", "api", "web"].forEach((name) => bed.aws.scale(name, 10));
  });

  for (const [name, policies] of Object.entries(blockedBy)) {
    it(`${name} reports seven policies, and blocks ${policies.length}`, async () => {
      const run = await bed.preview(program(true), { config: name === "no config" ? undefined : example(name) });
      const blocking = run.findings.filter(({ level }) => level === "mandatory").map(({ policy }) => policy);
      assert.equal(new Set(run.findings.map(({ policy }) => policy)).size, 7);
      assert.deepEqual([blocking.sort(), run.code !== 0], [policies.toSorted(), policies.length > 0]);
    });
  }
});

describe("a node group whose max is raised", () => {
  const bed = useBed();

  before(async () => {
    await bed.deploy(() => nodeGroup("workers"));
    bed.aws.scale("workers", 10);
  });

  it("is remedied by remediate.json", async () => {
    const run = await bed.preview(() => nodeGroup("workers", { max: 30 }), { config: example("remediate") });
    assert.deepEqual(succeeded(run).findings, []);
  });

  it("is blocked at stage 2 while AWS denies the read", async () => {
    bed.aws.fault = () => awsError(403, "AccessDenied");
    const run = await bed.preview(() => nodeGroup("workers", { max: 30 }, ignoreSize), {
      config: example("2-block-shrinks"),
    });
    assert.deepEqual([run.flagged(), run.code !== 0], [["workers"], true]);
  });
});

describe("PULUMI_OPTION_POLICY_PACK, as the roll-out page sets it", () => {
  const bed = useBed();

  itIf(cliIsAtLeast(208))(
    "loads the pack and its config with no flag, in a preview and in an update without one",
    async () => {
      const lines = blockIn(sectionsOf("cloud-and-ci.md").get("with-no-flag-and-no-paid-edition"), "sh").replaceAll(
        "/opt/capacity-guard",
        root,
      );
      const env = Object.fromEntries(
        [...lines.matchAll(/^export (\w+)=(.*)/gm)].map(([, name, value]) => [name, value]),
      );
      await bed.deploy(() => nodeGroup("pool", { max: 50 }, ignoreSize));
      bed.aws.scale("pool", 40);
      const edited = () => [nodeGroup("pool", { max: 60 }, ignoreSize), nodeGroup("plain", { diskSize: 50 })];
      const preview = await bed.preview(edited, { pack: null, env });
      assert.equal(preview.findings.find(({ name }) => name === "plain").level, "advisory");
      for (const run of [preview, await bed.up(edited, { pack: null, env })]) {
        assert.match(run.about("pool"), /from 40 nodes to 2/);
        assert.deepEqual([run.code !== 0, bed.aws.size("pool")], [true, 40]);
      }
      succeeded(await bed.pulumi(["refresh", "--yes"], env));
    },
  );
});
