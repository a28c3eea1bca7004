// Runs in which a transform can do harm, each compared with the same run under plain ignoreChanges.
//
// A case is deployed as `before`, after `first` has prepared AWS, and scaled to `live`. If it has `failed`, that is then
// deployed while AWS refuses its creates. `outside` changes AWS, and `after` is the run that is compared.
import assert from "node:assert/strict";
import { useBed } from "../../support/bed";
import { runnableCases } from "../../support/tools";
import { asg, ng, outputOf, programOf, provider, role, service } from "../../support/transform/declarations";
import { assertNoWorse, twinUpdates, update } from "../../support/transform/twins";

const large = { instanceTypes: ["m5.large"] };
const withRole = (nodeGroupName, props) => ng({ nodeGroupName, nodeRoleArn: outputOf(role(props), "arn") });
const maxIgnored = { ignoreChanges: ["scalingConfig.maxSize"] };
const deleted = (aws, name) => aws.deleteInConsole(name);
const consoleMax = (aws, name) => aws.scale(name, 45, { max: 60 });

/** Makes a group outside Pulumi for an import to adopt. Its owner is the case's, so that the outcome follows it. */
function adoptable(aws, owner) {
  const sizes = { min: 1, max: 40, desired: 40 };
  aws.create({ ...aws.of(owner), service: "autoscaling", name: "big", owner, sizes, props: { name: "big" } });
}

/** The node group has its old name and a new Auto Scaling group, which EKS's own figure lags. */
function madeAgain(aws, owner) {
  const group = aws.of(owner);
  aws.groups.delete(group.key);
  group.name += "-again";
  group.key += "-again";
  aws.groups.set(group.key, group);
  aws.scale(owner, 31, { eks: { desired: 25 } });
}

const withoutRefresh = {
  "create-failed": {
    before: ng({ nodeGroupName: "create-failed" }),
    failed: ng({ nodeGroupName: "create-failed", ...large }),
    after: ng({ nodeGroupName: "create-failed", ...large }),
    ends: 23,
  },
  "create-failed-and-undone": {
    since: 249,
    before: ng({ nodeGroupName: "undone" }),
    failed: ng({ nodeGroupName: "undone", ...large }),
    after: ng({ nodeGroupName: "undone", max: 20 }),
    ends: 20,
  },
  "role-renamed": { before: withRole("a", { name: "one" }), after: withRole("a", { name: "two" }), ends: 23 },
  "role-replaced-under-its-name": {
    since: 249,
    before: withRole("b", { name: "three" }),
    after: withRole("b", { name: "three", path: "/moved/" }),
    ends: 23,
  },
  "never-joined": {
    first: (aws, name) => aws.failingStarts.set(name, 0),
    live: 2,
    before: ng(),
    outside: (aws, name) => aws.failingStarts.delete(name),
    after: ng({ subnetIds: ["subnet-c"] }),
    ends: 2,
    isReplaced: true,
  },
  "all-watched": {
    before: ng({}, { replaceOnChanges: ["*"] }),
    outside: (aws, name) => aws.scale(name, 30),
    ends: 30,
    isReplaced: false,
  },
  "all-watched-and-edited": {
    since: 249,
    before: ng({}, { replaceOnChanges: ["*"] }),
    outside: (aws, name) => aws.scale(name, 30),
    after: ng({ max: 50 }, { replaceOnChanges: ["*"] }),
    ends: 30,
    isReplaced: true,
  },
  "explicit-provider": {
    since: 151,
    live: 8,
    before: ng({ max: 10 }, maxIgnored),
    outside: consoleMax,
    after: ng({ max: 10 }, { ...maxIgnored, provider: provider({ region: "us-east-1" }) }),
    ends: 45,
  },
  // aws v7 puts the provider's region into the group's inputs, so the move replaces it.
  "gone-and-moved": {
    since: 249,
    live: 1,
    before: ng({ desired: 5 }),
    outside: deleted,
    after: ng({ desired: 5 }, { provider: provider({ region: "eu-west-1" }) }),
    ends: 5,
    isReplaced: true,
  },
  imported: {
    live: 3,
    before: asg({ name: "small" }),
    outside: adoptable,
    after: asg({ name: "big" }, { import: "big" }),
    ends: 40,
  },
  "max-transformed": { before: ng({ max: 10 }), outside: (aws, name) => aws.scale(name, 24), ends: 24 },
  "made-again": { before: ng(), outside: madeAgain, after: ng({ max: 50 }), ends: 31 },
};

const withRefresh = {
  "service-deleted": { before: service({ name: "api" }), outside: deleted, ends: 23 },
  "group-deleted": { before: ng(), outside: deleted, ends: 23 },
  "deleted-below-the-program": { live: 1, before: asg({ desired: 5 }), outside: deleted, ends: 5 },
  "role-renamed-after-growth": {
    before: withRole("c", { name: "four" }),
    outside: (aws, name) => aws.scale(name, 31),
    after: withRole("c", { name: "five" }),
    ends: 31,
  },
  upgrading: {
    before: ng({ max: 30 }),
    outside: (aws, name) => aws.scale(name, 29, { max: 36, eks: { max: 30, desired: 23 } }),
    ends: 29,
    isUnsent: true,
  },
  "upgrading-above-its-max": {
    before: ng({ max: 30 }),
    outside: (aws, name) => aws.scale(name, 33, { max: 36, eks: { max: 30, desired: 23 } }),
    ends: 33,
    isUnsent: true,
  },
  "min-moved-while-eks-lags": {
    before: ng(),
    outside: (aws, name) => aws.scale(name, 35, { min: 3, eks: { desired: 23 } }),
    ends: 35,
  },
};

const REFRESH = ["--refresh", "--skip-preview=false"];

// The CLI saves the refreshed state with its first step, which races the export. Only an earlier export has the last size.
const withoutPreview = {
  "service-deleted": { ...withRefresh["service-deleted"], ends: [2, 23] },
  "role-renamed-after-growth": withRefresh["role-renamed-after-growth"],
};

function compared(title, table, flags, prepare = () => undefined) {
  describe(`the transform, against plain ignoreChanges, ${title}`, () => {
    const bed = useBed();
    const cases = runnableCases(Object.entries(table).map(([name, entry]) => ({ name, ...entry })));
    const stage = (key) => {
      const resources = Object.fromEntries(cases.map((entry) => [entry.name, entry[key] ?? entry.before]));
      return programOf(resources, { raisedMax: table["max-transformed"] && "max-transformed" });
    };
    const each = (key) => cases.forEach((entry) => entry[key]?.(bed.aws, entry.name));
    let runs;

    before(async () => {
      prepare(bed.aws);
      each("first");
      await update(bed, stage("before"));
      for (const { name, live = 23 } of cases) bed.aws.scale(name, live);
      // The state then knows these sizes.
      await bed.pulumi(["refresh", "--yes", "--skip-preview"]);
      if (cases.some(({ failed }) => failed)) {
        bed.aws.failingCreates = new Set(cases.filter(({ failed }) => failed).map(({ name }) => name));
        await update(bed, stage("failed"));
        for (const name of bed.aws.failingCreates) assert.equal(bed.aws.size(name), undefined);
        bed.aws.failingCreates.clear();
      }
      each("outside");
      runs = await twinUpdates(bed, stage("after"), flags);
    });

    for (const { name, ends, isReplaced, isUnsent } of cases) {
      const allowed = [ends].flat();
      it(`${name} ends at ${allowed.join(" or ") || "no group"}`, () => {
        const kept = runs.kept.outcomes[name];
        assertNoWorse(kept, runs.plain.outcomes[name]);
        assert.ok(allowed.includes(kept.ends), `it ends at ${kept.ends}`);
        if (isReplaced !== undefined) assert.deepEqual([kept.isReplaced, kept.fails], [isReplaced, false]);
        if (isUnsent) assert.equal(kept.sent, undefined);
      });
    }
  });
}

compared("without a refresh", withoutRefresh, []);
compared("with a refresh", withRefresh, REFRESH);
compared("with a refresh and no preview", withoutPreview, ["--refresh"]);
compared(
  "where the provider gives no service's status",
  { "service-deleted": withRefresh["service-deleted"] },
  REFRESH,
  (aws) => (aws.hidesServiceStatus = true),
);
