// What the measured rows leave out: names, stale figures and secrets.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { useBed } from "../../support/bed";
import { scenarios } from "../../support/scenarios";
import { asg, group, ignoreSize, ng, NODE_GROUP, nodeGroup, urnOf } from "../../support/programs";

const findingTheLiveGroup = {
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
  "secret-size": { before: group({ desired: pulumi.secret(2) }), says: /is set to shrink to \[secret\]/ },
  "secret-name": { before: group({ name: pulumi.secret("hush") }), says: /runs 10 nodes/ },
};

// An update between `before` and `after` reads the live size back, so that the stored input is 2 and the output 10.
const readBack = { before: ng({}, ignoreSize), between: ng({ labels: { a: "b" } }, ignoreSize) };
const inputsAndOutputsThatDiffer = {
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
};

const secretMax = (max, props = {}) => ng({ max: pulumi.secret(max), ...props }, ignoreSize);
const raisedInAws = (cloud, name) => cloud.scale(name, 30, { max: 50 });
const SHRINKS_IN_SECRET = /would shrink from \[secret\] nodes to \[secret\]\.\nA change to the min or max/;
const aSecretMax = {
  unedited: { before: secretMax(40) },
  "label-edited": { before: secretMax(40), after: secretMax(40, { labels: { a: "b" } }) },
  edited: { before: secretMax(40), after: secretMax(50), says: SHRINKS_IN_SECRET },
  "edited-to-what-aws-has": {
    before: secretMax(40),
    outside: raisedInAws,
    after: secretMax(50),
    says: SHRINKS_IN_SECRET,
  },
  "secret-role": {
    before: ng({ max: 40, nodeRoleArn: pulumi.secret("a") }, ignoreSize),
    after: ng({ max: 40, nodeRoleArn: pulumi.secret("b") }, ignoreSize),
    says: /from 30 nodes to 2/,
    inUp: /could not verify/,
  },
};
for (const entry of Object.values(aSecretMax)) entry.live = 30;

scenarios("finding a group, its stored figures, and a secret max", {
  ...findingTheLiveGroup,
  ...inputsAndOutputsThatDiffer,
  ...aSecretMax,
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
