// Groups that an import adopts, and values that a preview does not know.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../support/bed";
import { asg, ignoreCapacity, ignoreSize, later, nodeGroup, only, POLICY } from "../support/programs";

describe("an imported group", () => {
  const bed = useBed();

  it("is matched at its import and afterwards", async () => {
    await bed.deploy(() => asg("outsider", { name: "legacy", desired: 6 }, { retainOnDelete: true }));
    await bed.deploy(() => undefined);
    const program = () => asg("imported", { name: "legacy", desired: 6 }, { import: "legacy" });
    const first = succeeded(await bed.preview(program));
    assert.deepEqual([first.findings, first.warnings], [[], []]);
    await bed.deploy(program);
    bed.aws.scale("outsider", 9);
    assert.match((await bed.preview(program)).about("imported"), /runs 9 nodes, and is set to shrink to 6/);
  });
});

describe("unknown values", () => {
  const bed = useBed();
  const config = only(POLICY);
  let preview;
  const program = () => {
    asg("desired", { desired: later(3) });
    nodeGroup("block", { scalingConfig: later({ minSize: 1, maxSize: 20, desiredSize: 10 }) });
    asg("max", { max: later(20) }, ignoreCapacity);
    asg("label-armed", { tags: later([]) });
    nodeGroup("label-safe", { labels: later({}) }, ignoreSize);
    asg("ignored", { desired: later(3) }, ignoreCapacity);
    asg("known-part", { desired: later(3), max: 5 });
    nodeGroup("role", { nodeRoleArn: later("arn:aws:iam::111111111111:role/nodes") }, ignoreSize);
    asg("new", { desired: later(3), name: later("new") });
  };

  before(async () => {
    await bed.deploy(() => {
      ["desired", "max", "label-armed", "ignored", "known-part"].forEach((name) => asg(name));
      ["block", "label-safe", "role"].forEach((name) => nodeGroup(name));
    });
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 10));
    preview = await bed.preview(program, { config });
  });

  it("neither hide nor demote what is known", () => {
    assert.deepEqual(preview.flagged(), ["known-part", "label-armed", "role"]);
    assert.ok(preview.findings.every(({ level }) => level === "mandatory"));
  });

  it("are announced as deferred where they are the size of an existing group", () => {
    const deferred = preview.warnings.map((line) => /"(.*?)" .*deferred/.exec(line)[1]);
    assert.deepEqual([...new Set(deferred)].sort(), ["block", "desired", "max"]);
  });

  it("are enforced in up", async () => {
    const update = await bed.up(() => asg("desired", { desired: later(3) }), { config });
    assert.notEqual(update.code, 0);
    assert.match(update.about("desired"), /from 10 nodes to 3/);
    assert.equal(bed.aws.size("desired"), 10);
  });
});

describe("unknown instance weights", () => {
  const bed = useBed();
  const config = only(POLICY);
  const weighted = (weightedCapacity) => [{ instanceType: "c5.xlarge", weightedCapacity }];
  const mixed = (overrides, launchTemplateId = "lt-1") => ({
    mixedInstancesPolicy: { launchTemplate: { launchTemplateSpecification: { launchTemplateId }, overrides } },
  });
  const names = ["weight", "list", "template-id", "shrinking"];

  before(async () => {
    await bed.deploy(() => names.forEach((name) => asg(name, mixed(weighted("4")), ignoreCapacity)));
    for (const name of names) bed.aws.scale(name, 16, { weights: { "c5.xlarge": 4 } });
  });

  it("are announced as deferred, and hide no shrink", async () => {
    const program = () => {
      asg("weight", mixed(weighted(later("8"))), ignoreCapacity);
      asg("list", mixed(later(weighted("8"))), ignoreCapacity);
      asg("template-id", mixed(weighted("4"), later("lt-2")), ignoreCapacity);
      asg("shrinking", { ...mixed(weighted(later("4"))), desired: 3 });
    };
    const preview = await bed.preview(program, { config });
    const deferred = preview.warnings.map((line) => /"(.*?)" .*deferred/.exec(line)[1]);
    assert.deepEqual([...new Set(deferred)].sort(), ["list", "weight"]);
    assert.deepEqual(preview.flagged(), ["shrinking"]);
  });

  it("are enforced in up", async () => {
    const update = await bed.up(() => asg("weight", mixed(weighted(later("8"))), ignoreCapacity), { config });
    assert.notEqual(update.code, 0);
    assert.match(update.about("weight"), /leave the instance weights as AWS has them/);
  });
});
