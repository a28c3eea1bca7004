// What the measured rows leave out: names, replacements, stale figures and unknown values.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../support/bed";
import { scenarios } from "../support/scenarios";
import {
  ASG,
  asg,
  ignoreCapacity,
  ignoreSize,
  later,
  NODE_GROUP,
  nodeGroup,
  only,
  POLICY,
  urnOf,
} from "../support/programs";

const large = { instanceTypes: ["m5.large"] };
const ng =
  (props, opts = {}) =>
  (name) =>
    nodeGroup(name, props, opts);
const group =
  (props, opts = {}) =>
  (name) =>
    asg(name, props, opts);
const named = (props) => (name) => nodeGroup(name, { nodeGroupName: name, ...props });
const on = (provider, region) => (name) =>
  asg(name, { desired: null }, { provider: new aws.Provider(provider, { region }) });

scenarios("replacements", {
  "idle-enough": { before: ng({}), live: 2, after: ng(large) },
  "as-large": { before: ng({}), after: ng({ ...large, desired: 10 }) },
  "keeps-name": { before: named({ desired: 10 }), after: named({ ...large, desired: 10 }), says: /deleted before/ },
  "keeps-name-empty": {
    before: named({ min: 0, desired: 0 }),
    live: 0,
    after: named({ ...large, min: 0, desired: 0 }),
  },
  "subnets-reordered": { before: ng({}, ignoreSize), after: ng({ subnetIds: ["subnet-b", "subnet-a"] }, ignoreSize) },
  "subnet-added": {
    before: ng({}, ignoreSize),
    after: ng({ subnetIds: ["subnet-c"] }, ignoreSize),
    says: /\(subnetIds\)/,
  },
  "types-reordered": {
    before: ng({ instanceTypes: ["a", "b"] }, ignoreSize),
    after: ng({ instanceTypes: ["b", "a"] }, ignoreSize),
    says: /\(instanceTypes\)/,
  },
  "types-omitted": { before: ng({ ...large, diskSize: 50 }, ignoreSize), after: ng({}, ignoreSize) },
  "types-ignored": {
    before: ng(large, ignoreSize),
    after: ng({ instanceTypes: ["c5.large"] }, { ignoreChanges: ["scalingConfig.desiredSize", "instanceTypes"] }),
  },
  "template-by-name": {
    before: ng({ launchTemplate: { id: "lt-0a1", version: "1" } }, ignoreSize),
    after: ng({ launchTemplate: { name: "template", version: "2" } }, ignoreSize),
  },
  "template-dropped": {
    before: ng({ launchTemplate: { id: "lt-0a1", version: "1" } }, ignoreSize),
    after: ng({}, ignoreSize),
    says: /\(launchTemplate\)/,
  },
  "remote-access": {
    before: ng({}, ignoreSize),
    after: ng({ remoteAccess: { ec2SshKey: "k" } }, ignoreSize),
    says: /remoteAccess/,
  },
  "other-cluster": {
    before: ng({}, ignoreSize),
    after: ng({ clusterName: "next" }, ignoreSize),
    says: /\(clusterName\)/,
  },
  "other-region": {
    before: group({ desired: null }),
    after: group({ desired: null, region: "eu-west-1" }),
    says: /10 nodes to 1[^]*\(region\)/,
  },
  "provider-moved": { before: on("p", "us-east-1"), after: on("p", "eu-west-1"), says: /10 nodes to 1[^]*\(region\)/ },
  "provider-switched": { before: on("q", "us-east-1"), after: on("r", "eu-west-1"), says: /10 nodes to 1/ },
  "provider-renamed": {
    before: on("s", "us-east-1"),
    after: (name) =>
      asg(
        name,
        { desired: null },
        { provider: new aws.Provider("t", { region: "us-east-1" }, { aliases: [{ name: "s" }] }) },
      ),
  },
  "forced-auto-named": { before: group({ desired: null }), replace: ASG, says: /10 nodes to 1[^]*--replace/ },
  "forced-prefixed": { before: group({ desired: null, namePrefix: "forced-" }), replace: ASG, says: /10 nodes to 1/ },
  // --replace bypasses the provider's diff, so the engine tries to create first, and the name is taken.
  "forced-named": { before: named({ desired: 10 }), replace: NODE_GROUP, fails: true, says: /10 nodes to 0/ },
});

scenarios("finding a group's live self", {
  web: { before: group({ namePrefix: "web-" }), live: 2 },
  "web-large": { before: group({ namePrefix: "web-large-" }), live: 17, says: /runs 17 nodes/ },
  pool: { before: ng({ nodeGroupNamePrefix: "pool" }), live: 13, says: /runs 13 nodes/ },
  pool2: { before: ng({ nodeGroupNamePrefix: "pool" }), live: 2 },
  "new-sibling": { after: ng({ nodeGroupNamePrefix: "pool" }) },
  "brand-new": { after: group({}) },
  "same-name-other-cluster": { before: ng({ nodeGroupName: "shared", clusterName: "a" }), live: 2 },
  "same-name-this-cluster": { before: ng({ nodeGroupName: "shared", clusterName: "b" }), says: /runs 10 nodes/ },
  aliased: {
    before: () => asg("former", { namePrefix: "aliased-" }),
    owner: "former",
    after: group({ namePrefix: "aliased-", desired: 3 }, { aliases: [{ name: "former" }] }),
    says: /from 10 nodes to 3/,
  },
  "gone-group": { before: group({}), outside: (cloud, name) => cloud.remove(cloud.of(name)) },
  "gone-node-group": { before: ng({}), outside: (cloud, name) => cloud.remove(cloud.of(name)) },
  "no-backing-group": {
    before: ng({}),
    outside: (cloud, name) => (cloud.of(name).hidden = true),
    says: /runs 10 nodes/,
  },
  "at-zero": { before: group({ min: 0 }), live: 0, after: group({ min: 0, desired: 0 }) },
  "secret-size": { before: group({ desired: pulumi.secret(2) }), says: /from 10 nodes to 2/ },
  "secret-name": { before: group({ name: pulumi.secret("hush") }), says: /runs 10 nodes/ },
});

// An update between `before` and `after` reads the live size back, so that the stored input is 2 and the output 10.
const readBack = { before: ng({}, ignoreSize), between: ng({ labels: { a: "b" } }, ignoreSize) };
scenarios("stored inputs and outputs that differ", {
  "output-is-fresh": { ...readBack, after: ng({ max: 30 }, ignoreSize) },
  "output-is-stale": { ...readBack, finally: 15, after: ng({ max: 30 }, ignoreSize), says: /from 15 nodes to 10/ },
  "output-over-max": {
    ...readBack,
    finally: 3,
    after: ng({ max: 5 }, ignoreSize),
    says: /refuse[^]*of 10/,
    fails: true,
  },
  "input-is-higher": {
    before: ng({ desired: 10 }, ignoreSize),
    live: 2,
    between: ng({ desired: 10, labels: { a: "b" } }, ignoreSize),
    finally: 10,
    after: ng({ desired: 10, max: 30 }, ignoreSize),
    says: /from 10 nodes to 2/,
  },
  "armed-now-fires": { before: ng({}), between: ng({ labels: { a: "b" } }), after: ng({}), says: /from 10 nodes to 2/ },
  "engine-only-spelling": {
    before: ng({}),
    between: ng({ labels: { a: "b" } }),
    after: ng({}, { ignoreChanges: ['scalingConfig["desiredSize"]'] }),
    says: /from 10 nodes to 2[^]*matches exact strings/,
  },
});

scenarios(
  "a refresh that reads other figures than the Auto Scaling group's",
  {
    "eks-lags": {
      before: ng({}, ignoreSize),
      outside: (cloud, name) => (cloud.of(name).eks = { desired: 4 }),
      after: ng({ max: 30 }, ignoreSize),
      says: /from 10 nodes to 4[^]*refresh read from EKS[^]*desiredSize=10/,
    },
    "eks-is-upgrading": {
      before: ng({}, ignoreSize),
      outside: (cloud, name) => cloud.scale(name, 24, { max: 26, eks: { max: 20, desired: 10 } }),
    },
    "max-raised-outside": {
      before: group({ desired: null }),
      outside: (cloud, name) => cloud.scale(name, 30, { max: 40 }),
      says: /from 30 nodes to 20/,
    },
  },
  { flags: ["--refresh"] },
);

describe("a mandatory finding in `up --skip-preview`", () => {
  const bed = useBed();

  it("stops the update with the nodes in place, where no pack loses them", async () => {
    await bed.deploy(() => nodeGroup("workers", {}, ignoreSize));
    bed.aws.scale("workers", 10);
    const edit = () => nodeGroup("workers", { max: 30 }, ignoreSize);
    assert.notEqual((await bed.up(edit)).code, 0);
    const flags = ["--replace", urnOf(NODE_GROUP, "workers")];
    assert.notEqual((await bed.up(() => nodeGroup("workers", {}, ignoreSize), { flags })).code, 0);
    assert.deepEqual([bed.aws.lowest.get("workers"), bed.aws.sent.get("workers")], [10, undefined]);
    await bed.deploy(edit);
    assert.equal(bed.aws.size("workers"), 2);
  });
});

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
