// Every cause of a replacement, and the order in which the engine then deletes and creates. Each group runs 30 nodes.
import * as aws from "@pulumi/aws";
import { ASG, cluster, ignoreCapacity, ignoreSize, later, NODE_GROUP, roomy } from "../../support/programs";
import { scenarios } from "../../support/scenarios";
import { cliIsAtLeast, isStandInProvider } from "../../support/tools";

const { ng, group } = roomy;
const large = { instanceTypes: ["m5.large"] };
const full = { desired: 30 };
const sizeless = { desired: null };
const named =
  (props, opts = {}) =>
  (name) =>
    ng({ nodeGroupName: name, ...props }, opts)(name);
const template = (launchTemplate) => ng({ launchTemplate });
const on =
  (provider, region, opts = {}) =>
  (name) =>
    group(sizeless, { provider: new aws.Provider(provider, { region }, opts) })(name);

const BLIND = /could not verify[^]*without --skip-preview/;
const TO_MIN = /from 30 nodes to 1\./;
const TO_NONE = /from 30 nodes to 0\./;
const MAY_BE = /may be replaced[^]*without --skip-preview/;
/** Before 3.249, a nested path that is ignored keeps its old input in a replacement. */
const startsAtProgram = cliIsAtLeast(249);

const byProvider = {
  "backing-group-gone": {
    before: ng({}),
    live: 2,
    outside: (cloud, name) => Object.assign(cloud.of(name), { hidden: true, isBackingGroupNamed: true }),
    after: ng(large),
  },
  "protected-overshoot": {
    before: group({ desired: 10 }),
    live: 10,
    outside: (cloud, name) => Object.assign(cloud.of(name), { weights: { "m5.xlarge": 4 }, protectedCount: 3 }),
    after: group({ desired: 10, namePrefix: "overshoot-" }),
  },
  "idle-enough": { before: ng({}), live: 2, after: ng(large) },
  "as-large": { before: ng({}), after: ng({ ...large, ...full }) },
  ignored: { before: ng({}, ignoreSize), after: ng(large, ignoreSize), says: /from 30 nodes to 2/, inUp: BLIND },
  "ignored-and-as-large": {
    before: ng({}, ignoreSize),
    after: ng({ ...large, ...full }, ignoreSize),
    says: startsAtProgram ? undefined : /from 30 nodes to 2/,
    inUp: BLIND,
  },
  "ignored-with-a-high-min": {
    before: group({}, ignoreCapacity),
    after: group({ namePrefix: "p", min: 30, ...full }, ignoreCapacity),
  },
  "ignored-and-unknown": {
    before: group({}, ignoreCapacity),
    after: (name) => group({ namePrefix: "q", desired: later(30) }, ignoreCapacity)(name),
    says: /could not verify[^]*not known yet/,
    inUp: BLIND,
  },
  retained: {
    before: ng({}, { ...ignoreSize, retainOnDelete: true }),
    after: ng(large, { ...ignoreSize, retainOnDelete: true }),
  },
  "retained-too-late": { before: ng({}), after: ng(large, { retainOnDelete: true }), says: /from 30 nodes to 2/ },
  "keeps-name": { before: named(full), after: named({ ...large, ...full }), says: TO_NONE },
  "keeps-name-empty": {
    before: named({ min: 0, desired: 0 }),
    live: 0,
    after: named({ ...large, min: 0, desired: 0 }),
  },
  "changes-name": {
    before: ng({ nodeGroupName: "a", ...full }),
    after: ng({ nodeGroupName: "b", ...full }),
    says: TO_NONE,
  },
  "changes-name-creating-first": {
    before: ng({ nodeGroupName: "c", ...full }),
    after: ng({ nodeGroupName: "d", ...full }, { deleteBeforeReplace: false }),
  },
  "gains-name": { before: ng(full), after: named(full), says: TO_NONE },
  "loses-name": { before: named({}, ignoreSize), after: ng({}, ignoreSize) },
  "loses-name-and-is-replaced": { before: named(full), after: ng({ ...large, ...full }), inUp: TO_NONE },
  "loses-prefix": { before: ng({ nodeGroupNamePrefix: "p", ...full }), after: ng(full) },
  // An explicit name in the shape of an automatic one, as a commit's hash gives.
  hash: {
    before: group({ name: "first", ...full }),
    after: group({ name: "hash-def5678", ...full }),
    says: TO_NONE,
  },
  "subnets-reordered": { before: ng({}, ignoreSize), after: ng({ subnetIds: ["subnet-b", "subnet-a"] }, ignoreSize) },
  "subnet-added": { before: ng({}), after: ng({ subnetIds: ["subnet-c"] }), says: /\(subnetIds\)/ },
  "types-reordered": {
    before: ng({ instanceTypes: ["a", "b"] }),
    after: ng({ instanceTypes: ["b", "a"] }),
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
  "template-added": {
    before: ng({}),
    after: template({ id: "lt-0a1", version: "1" }),
    says: /\(launchTemplate.id\)/,
  },
  "template-dropped": {
    before: ng({ launchTemplate: { id: "lt-0a1", version: "1" } }, ignoreSize),
    after: ng({}, ignoreSize),
  },
  "remote-access": { before: ng({}), after: ng({ remoteAccess: { ec2SshKey: "k" } }), says: /remoteAccess/ },
  "other-cluster": { before: ng({}), after: ng({ clusterName: "next" }), says: /\(clusterName\)/ },
  "other-region": {
    before: group(sizeless),
    after: group({ ...sizeless, region: "eu-west-1" }),
    says: /to 1\.[^]*\(region\)/,
  },
};

scenarios(
  "a replacement after a refresh",
  {
    ignored: {
      before: ng({}, ignoreSize),
      after: ng(large, ignoreSize),
      says: startsAtProgram ? /from 30 nodes to 2/ : undefined,
      inUp: BLIND,
    },
    "ignored-group": {
      before: group({}, ignoreCapacity),
      after: group({ namePrefix: "p" }, ignoreCapacity),
      says: /to 2/,
      inUp: BLIND,
    },
  },
  { live: 30, flags: ["--refresh"] },
);

const watching = (replaceOnChanges, defaultCooldown) => group({ ...sizeless, defaultCooldown }, { replaceOnChanges });
const triggered = (replacementTrigger) => group(sizeless, { replacementTrigger });
const following = (roleArn) => (name) => group(sizeless, { replaceWith: [cluster(name, { roleArn })] })(name);
const behind = (roleArn, explicit, props) => (name) =>
  ng({ ...full, ...props, clusterName: cluster(name, { roleArn, name: explicit ? name : undefined }).name })(name);
/** The old CLI does not store `replaceOnChanges`, so there `up` cannot see it. */
const storesOptions = cliIsAtLeast(249);

const byEngine = {
  "provider-moved": { before: on("p", "us-east-1"), after: on("p", "eu-west-1"), says: /to 1\.[^]*\(region\)/ },
  "provider-switched": { before: on("q", "us-east-1"), after: on("r", "eu-west-1"), says: TO_MIN },
  "new-name-in-another-region": {
    before: (name) =>
      group({ ...full, name: "here" }, { provider: new aws.Provider("w", { region: "us-east-1" }) })(name),
    after: (name) =>
      group({ ...full, name: "there" }, { provider: new aws.Provider("x", { region: "eu-west-1" }) })(name),
    // From aws v7 on the region is an input. So it is the provider that replaces the group, and it deletes a named one first.
    // The old CLI replaces it for any other provider without asking, and creates first.
    ...(!isStandInProvider && cliIsAtLeast(151) && { says: /to 0\.[^]*\(name, region\)/ }),
  },
  "provider-renamed": { before: on("s", "us-east-1"), after: on("t", "us-east-1", { aliases: [{ name: "s" }] }) },
  "provider-alike": {
    before: on("u", "us-east-1"),
    after: on("v", "us-east-1"),
    says: cliIsAtLeast(151) ? undefined : TO_MIN,
  },
  "forced-auto-named": { before: group(sizeless), replace: ASG, says: /to 1\.[^]*--replace/ },
  "forced-prefixed": { before: group({ ...sizeless, namePrefix: "forced-" }), replace: ASG, says: TO_MIN },
  "forced-named": {
    before: named(full),
    replace: NODE_GROUP,
    fails: true,
    says: /refuse[^]*the old one has its nodeGroupName/,
  },
  "forced-ignored": { before: group({}, ignoreCapacity), replace: ASG, says: /from 30 nodes to 2/ },
  "forced-as-large": { before: group({}, ignoreCapacity), after: group(full, ignoreCapacity), replace: ASG },
  "forced-nested": {
    before: ng({}, ignoreSize),
    after: ng(full, ignoreSize),
    replace: NODE_GROUP,
    says: startsAtProgram ? undefined : /from 30 nodes to 2/,
  },
  tainted: { since: 249, before: group(sizeless), taint: ASG, says: /to 1\.[^]*\(taint\)/ },
  "tainted-prefixed": { since: 249, before: group({ namePrefix: "t-" }, ignoreCapacity), taint: ASG, says: /to 2\./ },
  watched: {
    before: watching(["defaultCooldown"], 1),
    after: watching(["defaultCooldown"], 2),
    says: TO_MIN,
    inUp: storesOptions ? TO_MIN : /^$/,
  },
  "watched-by-star": { since: 249, before: watching(["*"], 1), after: watching(["*"], 2), says: TO_MIN },
  "watched-elsewhere": { before: watching(["tags[*]"], 1), after: watching(["tags[*]"], 2) },
  triggered: { since: 249, before: triggered(1), after: triggered(2), says: TO_MIN, inUp: /^$/, warns: MAY_BE },
  "not-triggered": { since: 249, before: triggered(1), warns: MAY_BE },
  follows: { since: 249, before: following("a"), after: following("b"), says: TO_MIN, inUp: /^$/, warns: MAY_BE },
  "behind-an-auto-name": { before: behind("a", false), after: behind("b", false) },
  // In `up` these two are gone before the pack is shown them, and it lets them come back.
  "behind-a-name": { before: behind("a", true), after: behind("b", true), says: /to 0\.[^]*depends on/, inUp: /^$/ },
  "prefixed-behind-a-name": {
    before: behind("a", true, { nodeGroupNamePrefix: "x" }),
    after: behind("b", true, { nodeGroupNamePrefix: "x" }),
    says: /to 0\.[^]*depends on/,
    inUp: /^$/,
  },
};

scenarios("replacements by the provider and by the engine", { ...byProvider, ...byEngine }, { live: 30 });
