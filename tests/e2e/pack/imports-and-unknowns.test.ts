// Groups that an import adopts, and values that a preview does not know.
import assert from "node:assert/strict";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { asg, ignoreCapacity, ignoreSize, later, nodeGroup, only, POLICY } from "../../support/programs";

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

  it("cannot be told from a new one without a preview while AWS cannot be read, and is then blocked", async () => {
    await bed.deploy(() => asg("other", { name: "other", desired: 9 }, { retainOnDelete: true }));
    await bed.deploy(() => undefined);
    const restore = bed.snapshot();
    bed.aws.fault = () => awsError(403, "AccessDenied");
    const run = await bed.up(() => asg("adopted", { name: "other" }, { import: "other" }));
    assert.match(run.about("adopted"), /could not verify.* may be the import .* lower to 2[^]*without --skip-preview/);
    assert.deepEqual([run.code !== 0, bed.aws.size("other")], [true, 9]);
    restore();
    succeeded(await bed.previewAndUp(() => asg("fresh", { name: "fresh" })));
    succeeded(await bed.up(() => [asg("fresh", { name: "fresh" }, ignoreCapacity), asg("automatic", { max: 7 })]));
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
    asg("min", { min: later(1) }, ignoreCapacity);
    nodeGroup("stale-min", { min: later(1) }, ignoreSize);
    asg("new", { desired: later(3), name: later("new") });
  };

  /** The groups as they are deployed, and safe, but for those that are given. */
  function declare(given = {}) {
    for (const name of ["desired", "max", "min", "label-armed", "ignored", "known-part"]) {
      if (given[name]) given[name](name);
      else asg(name, {}, ignoreCapacity);
    }
    ["block", "label-safe", "role", "stale-min"].forEach((name) => nodeGroup(name, {}, ignoreSize));
  }

  before(async () => {
    await bed.deploy(() => declare());
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 10));
    preview = await bed.preview(program, { config });
  });

  it("neither hide nor demote what is known", () => {
    assert.match(preview.about("known-part"), /would shrink from 10 nodes to 5/);
    assert.match(preview.about("label-armed"), /is set to shrink to 2/);
    assert.ok(preview.findings.every(({ level }) => level === "mandatory"));
  });

  it("block as unverified where they could lower a group", () => {
    const unverified = preview
      .flagged()
      .filter((name) => /could not verify[^]*does not know/.test(preview.about(name)));
    assert.deepEqual(unverified, ["block", "desired", "max", "role", "stale-min"]);
    assert.deepEqual([preview.flagged().length, preview.warnings], [unverified.length + 2, []]);
  });

  it("are left to the update by a plain up", async () => {
    const sized = (desired) => () => declare({ desired: (name) => asg(name, { desired: later(desired) }) });
    const raised = succeeded(await bed.previewAndUp(sized(10), { config }));
    assert.match(raised.warnings[0], /"desired" has a size that this preview cannot know/);
    const lowered = await bed.previewAndUp(sized(3), { config });
    assert.deepEqual([lowered.code !== 0, bed.aws.size("desired")], [true, 10]);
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

  it("block as unverified, and hide no shrink", async () => {
    const program = () => {
      asg("weight", mixed(weighted(later("8"))), ignoreCapacity);
      asg("list", mixed(later(weighted("8"))), ignoreCapacity);
      asg("template-id", mixed(weighted("4"), later("lt-2")), ignoreCapacity);
      asg("shrinking", { ...mixed(weighted(later("4"))), desired: 3 });
    };
    const preview = await bed.preview(program, { config });
    assert.deepEqual(preview.flagged(), ["list", "shrinking", "weight"]);
    for (const name of ["list", "weight"]) assert.match(preview.about(name), /does not know an instance weight/);
    assert.match(preview.about("shrinking"), /would shrink/);
  });

  it("are enforced in up", async () => {
    const update = await bed.up(() => asg("weight", mixed(weighted(later("8"))), ignoreCapacity), { config });
    assert.notEqual(update.code, 0);
    assert.match(update.about("weight"), /leave the instance weights as AWS has them/);
  });
});

describe("an input that replaces a group, and that a preview does not know", () => {
  const bed = useBed();
  const SAME = ["subnet-a", "subnet-b"];
  const program =
    (subnets, { nodeGroupName = "workers", desired = 2 } = {}) =>
    () =>
      nodeGroup(
        "workers",
        { nodeGroupName: nodeGroupName ?? undefined, desired, subnetIds: later(subnets) },
        ignoreSize,
      );
  let message, config;

  before(async () => {
    await bed.deploy(program(SAME));
    bed.aws.scale("workers", 12);
    const preview = await bed.preview(program(SAME));
    assert.notEqual(preview.code, 0);
    message = preview.about("workers");
    const waiver = { ...JSON.parse(message.split("\n").at(-1)), policy: undefined, reason: "same subnets" };
    config = { [POLICY]: { waivers: [waiver] } };
  });

  it("is named, and the group only may be replaced", () => {
    assert.match(message, /runs 12 nodes, and may be replaced.*\nCause: this preview does not know its subnetIds/);
    assert.doesNotMatch(message, /would shrink|"allowDownTo":0/);
  });

  it("passes with its waiver, also once the group has grown, where the value turns out the same", async () => {
    bed.aws.scale("workers", 13);
    succeeded(await bed.preview(program(SAME), { config }));
    succeeded(await bed.previewAndUp(program(SAME), { config }));
    assert.equal(bed.aws.lowest.get("workers"), 13);
  });

  it("is blocked by the update, in spite of that waiver, where it does not", async () => {
    bed.aws.scale("workers", 12);
    const run = await bed.previewAndUp(program(["subnet-c"]), { config });
    assert.match(run.about("workers"), /would shrink from 12 nodes to 0/);
    assert.deepEqual([run.code !== 0, bed.aws.lowest.get("workers")], [true, 12]);
  });

  it("passes with its fix, which makes the replacement safe", async () => {
    const [fix] = /^Fix: remove the explicit nodeGroupName.*/m.exec(message);
    const [, desired = 2] = /desiredSize to (\d+) in the program/.exec(fix) ?? [];
    const flags = fix.includes("--refresh") ? ["--refresh"] : [];
    const { name } = bed.aws.of("workers");
    const fixed = program(["subnet-c"], { nodeGroupName: null, desired: Number(desired) });
    succeeded(await bed.previewAndUp(fixed, { flags }));
    assert.notEqual(bed.aws.of("workers").name, name);
    assert.equal(bed.aws.lowest.get("workers"), 12);
  });
});
