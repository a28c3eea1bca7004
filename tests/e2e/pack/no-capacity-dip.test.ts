// tests/released/capacity-dips.test.ts has the rolls and the launch templates, on the released provider.
import { ComponentResource, secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { asg, cluster, ignoreCapacity, nodeGroup } from "../../support/programs";

const POLICY = "no-capacity-dip";
const large = { instanceTypes: ["m5.4xlarge"] };
const overriding = (override) => ({
  mixedInstancesPolicy: {
    launchTemplate: { launchTemplateSpecification: { launchTemplateId: "lt-0a1" }, overrides: [override] },
  },
});

describe("no-capacity-dip, for groups that run 40", () => {
  const bed = useBed();
  const program =
    (isEdited, grown = {}) =>
    () => {
      keepLiveSize();
      const sized = (name, instanceTypes, props = {}) =>
        nodeGroup(name, { max: 50, ...(isEdited ? { instanceTypes } : large), ...props });
      sized("smaller", ["m5.large"], grown);
      sized("newer", ["m7i.4xlarge"]);
      sized("empty", ["m5.large"], { min: 0 });
      sized("secret", secret(["m5.large"]));
      sized("unstated", undefined, { diskSize: isEdited ? 50 : 20 });
      const instanceType = isEdited ? "t3.micro" : "m5.4xlarge";
      asg("overridden", { max: 50, ...overriding({ instanceType }) });
      const { name } = cluster("platform", { roleArn: isEdited ? "new" : "old" });
      nodeGroup("moved", { max: 50, clusterName: name });
      const tag = {
        key: name.apply((text) => `kubernetes.io/cluster/${text}`),
        value: "owned",
        propagateAtLaunch: true,
      };
      asg("self-managed", { max: 50, tags: [tag] });
      nodeGroup("elsewhere", { max: 50 });
    };
  const SAYS = {
    smaller: /40 × m5\.4xlarge becomes 40 × m5\.large, about an eighth of the capacity\.\nFix: .* 320 nodes/,
    unstated: /becomes 40 × t3\.medium/,
    overridden: /becomes 40 × t3\.micro, about 1\/64/,
    moved: /will join a new cluster that runs nothing/,
    "self-managed": /will join a new cluster that runs nothing/,
  };
  let restore;

  before(async () => {
    await bed.deploy(program(false));
    for (const { owner } of bed.aws.groups.values()) bed.aws.scale(owner, owner === "empty" ? 0 : 40);
    restore = bed.snapshot();
  });
  beforeEach(() => restore());

  for (const command of ["preview", "up"]) {
    it(`informs and does not block, in ${command}`, async () => {
      const config = { "no-shrink-below-live": { onUnverified: "warn" } };
      const run = succeeded(await bed[command](program(true), { config }));
      assert.deepEqual(run.flagged(POLICY), Object.keys(SAYS).sort());
      for (const [name, says] of Object.entries(SAYS)) assert.match(run.about(name, POLICY), says);
    });
  }

  it("shows on the group's row of the report and the summary, and in the closing line", async () => {
    const env = { CAPACITY_GUARD_REPORT: "report.json", GITHUB_STEP_SUMMARY: bed.write("summary.md", "") };
    const { output } = await bed.preview(program(true), { env });
    const row = JSON.parse(bed.read("report.json")).groups.find(({ name }) => name === "smaller");
    assert.deepEqual(
      row.findings.map(({ policy }) => policy),
      [POLICY],
    );
    const lines = bed
      .read("summary.md")
      .split("\n")
      .filter((line) => line.startsWith('| "smaller"'));
    assert.match(lines.join("\n"), /^\| "smaller" \| no-capacity-dip \| violation \| .*about an eighth.*$/);
    for (const text of [output, bed.read("summary.md")]) assert.match(text, /checked 9 groups: 5 dips, 4 safe/);
  });

  it("blocks when it is mandatory, until its fix is followed or its waivers are pasted", async () => {
    const config = { [POLICY]: "mandatory" };
    const blocked = await bed.previewAndUp(program(true), { config });
    assert.notEqual(blocked.code, 0);
    const [, desired, max] = /set \S+ to (\d+).*raise \S+ to at least (\d+)/.exec(blocked.about("smaller", POLICY));
    const others = blocked.findings.filter(({ name }) => name !== "smaller");
    bed.waive(...others.map(({ message }) => ({ ...JSON.parse(message.split("\n").at(-1)), reason: "It is meant" })));
    succeeded(await bed.previewAndUp(program(true, { desired: +desired, max: +max }), { config }));
    assert.equal(bed.aws.size("smaller"), 320);
  });
});

describe("no-capacity-dip, for an Auto Scaling group's overrides", () => {
  const bed = useBed();
  const program = (instanceType) => () => {
    asg("plain", overriding({ instanceType }), ignoreCapacity);
    asg(
      "weighted",
      overriding({ instanceType, weightedCapacity: instanceType === "m5.large" ? "1" : "8" }),
      ignoreCapacity,
    );
  };

  before(() => bed.deploy(program("m5.4xlarge")));

  it("is silent where weights make up for the size", async () => {
    assert.deepEqual((await bed.preview(program("m5.large"))).flagged(POLICY), ["plain"]);
  });

  it("goes by the stored size where AWS cannot be read, and says so", async () => {
    bed.aws.fault = () => awsError(403, "AccessDenied");
    assert.match((await bed.preview(program("m5.large"))).about("plain", POLICY), /2 × m5\.large.*could not be read/);
  });
});

describe("no-capacity-dip, for an instance refresh inside an eks component", () => {
  const bed = useBed();
  const instanceRefresh = { strategy: "Rolling", preferences: { minHealthyPercentage: 50 } };
  const program = (instanceType) => () => {
    for (const type of ["Cluster", "NodeGroupV2"]) {
      const parent = new ComponentResource(`eks:index:${type}`, type);
      asg(type, { ...overriding({ instanceType }), instanceRefresh }, { ...ignoreCapacity, parent });
    }
  };

  it("names the argument that the component has", async () => {
    await bed.deploy(program("m5.large"));
    const run = await bed.preview(program("m6i.large"));
    assert.match(run.about("Cluster", POLICY), /minRefreshPercentage to 100 in the eks.Cluster's nodeGroupOptions/);
    assert.match(run.about("NodeGroupV2", POLICY), /minRefreshPercentage to 100 on the eks.NodeGroupV2/);
  });
});
