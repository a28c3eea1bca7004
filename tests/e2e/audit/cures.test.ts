// A user does what each fix of the audit says, from its words alone, and deploys. Then the groups grow again.
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { STACK, template } from "../../support/eks-fixtures";
import { declare } from "../../support/follower";
import { blockIn, sectionsOf } from "../../support/pages";
import { ASG, nativeNodeGroup, NODE_GROUP, resource, SERVICE_POLICY, urnOf } from "../../support/programs";
import { cliIsAtLeast } from "../../support/tools";

const SIZE = "scalingConfig.desiredSize";
const GROWN = { size: 12 };
const OUTGROWN = { size: 30, bounds: { min: 1, max: 45 } };
const SCHEDULED = { size: 30, bounds: { min: 25, max: 45 } };

const CASES = {
  "ng-armed": { kind: "ng", ...GROWN },
  "ng-stale": { kind: "ng", ...GROWN, ignoreChanges: [SIZE] },
  "ng-outgrown": { kind: "ng", ...OUTGROWN, ignoreChanges: [SIZE] },
  "ng-outgrown-managed": { kind: "ng", ...OUTGROWN, isManaged: true },
  "ng-ignored-max": { kind: "ng", ...OUTGROWN, ignoreChanges: [SIZE, "scalingConfig.maxSize"] },
  "ng-scheduled": { kind: "ng", ...SCHEDULED },
  "asg-armed": { kind: "asg", ...GROWN },
  "asg-armed-outgrown": { kind: "asg", ...OUTGROWN },
  "asg-outgrown": { kind: "asg", ...OUTGROWN, ignoreChanges: ["desiredCapacity"] },
  "asg-scheduled": { kind: "asg", ...SCHEDULED, ignoreChanges: ["desiredCapacity"] },
  "service-armed": { kind: "service", ...GROWN },
  "service-scaled-elsewhere": { kind: "service", ...OUTGROWN, isScaledElsewhere: true },
  "target-outgrown": { kind: "target", ...OUTGROWN },
  "target-ignored-max": { kind: "target", ...OUTGROWN, ignoreChanges: ["maxCapacity"] },
  "target-scheduled": { kind: "target", ...SCHEDULED },
  "template-armed": { kind: "template", ...GROWN },
  "template-outgrown": { kind: "template", ...OUTGROWN },
  "native-stale": { kind: "native", ...GROWN, ignoreChanges: [SIZE] },
  "native-ignored-max": { kind: "native", ...OUTGROWN, ignoreChanges: [SIZE, "scalingConfig.maxSize"] },
  ...(cliIsAtLeast(249) && {
    "ng-tainted": { kind: "ng", ...GROWN, ignoreChanges: [SIZE], taint: NODE_GROUP },
    "asg-tainted": { kind: "asg", ...GROWN, ignoreChanges: ["desiredCapacity"], taint: ASG },
    "asg-tainted-named": { kind: "asg", ...GROWN, isNamed: true, taint: ASG },
  }),
};

const groupOf = (name) =>
  structuredClone({ name, min: 1, max: 20, desired: 2, generation: 0, ignoreChanges: [], ...CASES[name] });

function programOf(groups) {
  return () => {
    keepLiveSize({ except: groups.filter(({ isManaged }) => !isManaged).map(({ name }) => name) });
    for (const group of groups) {
      const { name, kind, min, max, desired, ignoreChanges } = group;
      if (kind === "template") resource(STACK, name, { templateBody: template({ max, desired }) });
      else if (kind === "native") nativeNodeGroup(name, { min, max, desired }, { ignoreChanges });
      else declare(group);
    }
  };
}

describe("the audit's fixes", () => {
  const bed = useBed();
  const groups = Object.keys(CASES).map(groupOf);
  const fixes = new Map();
  if (!cliIsAtLeast(249)) it.skip("the cases of a taint need CLI 3.249");
  const floors = new Map();

  function grow(group, size) {
    const hasTarget = group.kind === "target" || group.isScaledElsewhere;
    bed.aws.scale(group.name, size, hasTarget ? {} : group.bounds);
    if (hasTarget) bed.aws.targets.set(bed.aws.of(group.name).key, { ...group.bounds });
    floors.set(group.name, size);
  }

  /** A target's service has the same name, and is never at risk here. */
  async function rowsAtRisk() {
    const { groups: rows } = JSON.parse((await bed.audit(["--json"])).stdout);
    return new Map(rows.filter(({ risk }) => risk !== "none").map((row) => [row.name, row]));
  }

  const steps = [
    [/call keepLiveSize\(\), .*?\(see \S+\)/, (group) => (group.isManaged = true)],
    [/add "(\S+)" to the resource's ignoreChanges option/, (group, path) => group.ignoreChanges.push(path)],
    [
      / and take it out of ignoreChanges/,
      (group) => (group.ignoreChanges = group.ignoreChanges.filter((path) => !/max/i.test(path))),
    ],
    [/raise \S*max\w+ to at least (\d+) \(its max in AWS\)/, (group, size) => (group.max = Number(size))],
    [/set \S+ to (\d+) \(its min in AWS\)/, (group, size) => (group.min = Number(size))],
    [
      /set DesiredCapacity to at least (\d+) in the template, or leave it out/,
      (group, size) => (group.desired = Number(size)),
    ],
    [
      /set \S+ to (\d+)(?:, take it out of ignoreChanges for this one update, and waive \S+ if it objects)?/,
      (group, size) => Object.assign(group, { desired: Number(size), ignoreChanges: [] }),
    ],
    [
      /run `pulumi state untaint` on its URN, or the next update replaces it/,
      async ({ taint, name }) => succeeded(await bed.pulumi(["state", "untaint", "--yes", urnOf(taint, name)])),
    ],
  ];

  async function follow(group) {
    let [rest] = fixes.get(group.name).split(/\. (?=[A-Z])/);
    for (const [pattern, take] of steps) {
      for (const [words, ...values] of rest.matchAll(new RegExp(pattern, "gi"))) {
        await take(group, ...values);
        rest = rest.replace(words, "");
      }
    }
    assert.equal(rest.replaceAll(", and ", ""), "", `no step for ${group.name}`);
  }

  function assertNoneFell() {
    for (const [name, floor] of floors) assert.ok(bed.aws.lowest.get(name) >= floor, `${name} fell below ${floor}`);
  }

  before(async () => {
    await bed.deploy(programOf(groups));
    for (const group of groups) grow(group, group.size);
    const tainted = groups.filter(({ taint }) => taint).map(({ taint, name }) => urnOf(taint, name));
    if (tainted.length > 0) succeeded(await bed.pulumi(["state", "taint", "--yes", ...tainted]));
    const rows = await rowsAtRisk();
    assert.deepEqual([...rows.keys()].sort(), Object.keys(CASES).sort());
    for (const [name, { fix }] of rows) fixes.set(name, fix);
    for (const { name, taint } of groups) if (taint) assert.equal(rows.get(name).risk, "armed", name);
  });

  it("for a service are those of the pack", async () => {
    const run = await bed.preview(programOf(groups));
    for (const name of ["service-armed", "service-scaled-elsewhere"]) {
      assert.ok(run.about(name, SERVICE_POLICY).includes(`Fix: ${fixes.get(name)}.`), fixes.get(name));
    }
  });

  it("clear their rows for good, or say that they do not", async () => {
    for (const group of groups) await follow(group);
    const run = await bed.deploy(programOf(groups));
    assertNoneFell();
    assert.deepEqual([run.said("service-scaled-elsewhere"), [...(await rowsAtRisk()).values()]], ["", []]);

    for (const group of groups) grow(group, bed.aws.size(group.name) + 3);
    const comeBack = groups.filter(({ name }) => /row comes back|if something else scales it/.test(fixes.get(name)));
    assert.deepEqual([...(await rowsAtRisk()).keys()].sort(), comeBack.map(({ name }) => name).sort());
  });
});

describe("the way to do without the transform, on the audit's page", () => {
  const bed = useBed();
  const groups = ["ng-armed", "ng-stale", "asg-armed"].map(groupOf);

  it("keeps each size through an edit of the bounds, and leaves rows no worse than stale", async () => {
    await bed.deploy(programOf(groups));
    for (const { name } of groups) bed.aws.scale(name, 12);
    for (const group of groups)
      Object.assign(group, { min: 0, ignoreChanges: [group.kind === "ng" ? SIZE : "desiredCapacity"] });
    bed.write(
      "Pulumi.yaml",
      `name: shop\nruntime: nodejs\n${blockIn(sectionsOf("audit.md").get("without-the-transform"))}`,
    );
    await bed.deploy(programOf(groups));
    assert.deepEqual(
      groups.map(({ name }) => bed.aws.lowest.get(name)),
      [12, 12, 12],
    );

    for (const { name } of groups) bed.aws.scale(name, 15);
    assert.deepEqual([(await bed.audit([])).code, (await bed.audit(["--fail-on", "armed"])).code], [1, 0]);
  });
});
