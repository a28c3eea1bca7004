// A user does what each fix of the audit says, from its words alone, and deploys. Then the groups grow again.
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { STACK, template } from "../../support/eks-fixtures";
import { declare } from "../../support/follower";
import { ASG, nativeNodeGroup, NODE_GROUP, resource, urnOf } from "../../support/programs";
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

for (const way of ["the transform", "its alternative"]) {
  describe(`the audit's fixes, with ${way} where there is a choice`, () => {
    const bed = useBed();
    const groups = Object.keys(CASES).map(groupOf);
    const fixes = new Map();
    if (!cliIsAtLeast(249)) it.skip("the cases of a taint need CLI 3.249");
    const floors = new Map();

    function grow(group, size) {
      const isTarget = group.kind === "target";
      bed.aws.scale(group.name, size, isTarget ? {} : group.bounds);
      if (isTarget) bed.aws.targets.set(bed.aws.of(group.name).key, { ...group.bounds });
      floors.set(group.name, size);
    }

    /** A target's service has the same name, and is never at risk here. */
    async function rowsAtRisk() {
      const { groups: rows } = JSON.parse((await bed.audit(["--json"])).stdout);
      return new Map(rows.filter(({ risk }) => risk !== "none").map((row) => [row.name, row]));
    }

    const untaint = async ({ taint, name }) =>
      succeeded(await bed.pulumi(["state", "untaint", "--yes", urnOf(taint, name)]));

    const steps = [
      [/call keepLiveSize\(\) in the program \(.*?`\)/, (group) => (group.isManaged = true)],
      [
        /add ("\S+"(?: and "\S+")?) to the resource's ignoreChanges option(?:, since something else has set them to \d+ and \d+)?/,
        (group, paths) => group.ignoreChanges.push(...paths.split(" and ").map((path) => JSON.parse(path))),
      ],
      [
        / and take it out of ignoreChanges/,
        (group) => (group.ignoreChanges = group.ignoreChanges.filter((path) => !/max/i.test(path))),
      ],
      [/raise \S*max\w+ to at least (\d+) \(its max in AWS\)/i, (group, size) => (group.max = Number(size))],
      [
        /set DesiredCapacity to at least (\d+) in the template, or leave it out/,
        (group, size) => (group.desired = way === "its alternative" ? null : Number(size)),
      ],
      [
        /set \S+ to (\d+)(?:, take it out of ignoreChanges for this one update, and waive \S+ if it objects)?/,
        (group, size) => Object.assign(group, { desired: Number(size), ignoreChanges: [] }),
      ],
      [
        /set options: \{ refresh: always \} in Pulumi.yaml/,
        () => bed.write("Pulumi.yaml", "name: shop\nruntime: nodejs\noptions: { refresh: always }\n"),
      ],
      [/run `pulumi state untaint` on its URN, or the next update replaces it/, untaint],
    ];

    /** The words of the chosen way, and what the fix says of that way's future. */
    function choose(fix) {
      const [first, alternative] = fix.split(". In place of that call you can ");
      const isTaken = alternative && way === "its alternative";
      const text = isTaken ? first.replace(steps[0][0], alternative) : first;
      return {
        words: text.split(/\. (?=[A-Z])/)[0],
        staysStale: /stale again.*--fail-on armed/.test(text),
        comesBack: /row comes back/.test(text),
      };
    }

    async function follow(group) {
      let rest = fixes.get(group.name).words;
      for (const [pattern, take] of steps) {
        for (const [words, ...values] of rest.matchAll(new RegExp(pattern, "gi"))) {
          await take(group, ...values);
          rest = rest.replace(words, "");
        }
      }
      assert.equal(rest.replaceAll(", and ", ""), "", `no step for ${group.name}`);
    }

    async function deployAndCheck(followed) {
      await bed.deploy(programOf(groups));
      for (const [name, floor] of floors) assert.ok(bed.aws.lowest.get(name) >= floor, `${name} fell below ${floor}`);
      const deployed = await rowsAtRisk();
      assert.deepEqual(
        followed.filter(({ name }) => deployed.has(name)).map(({ name }) => deployed.get(name)),
        [],
      );

      for (const group of followed) grow(group, bed.aws.size(group.name) + 3);
      const grown = await rowsAtRisk();
      for (const { name, desired } of followed) {
        const { staysStale, comesBack } = fixes.get(name);
        // A size that is left out is not one that the program states.
        if (!comesBack || desired === null)
          assert.ok(!grown.has(name) || (staysStale && grown.get(name).risk === "stale"), name);
        else assert.equal(grown.get(name).risk, "armed", name);
      }
    }

    const setsRefresh = ({ name }) => fixes.get(name).words.includes("refresh: always");

    before(async () => {
      await bed.deploy(programOf(groups));
      for (const group of groups) grow(group, group.size);
      const tainted = groups.filter(({ taint }) => taint).map(({ taint, name }) => urnOf(taint, name));
      if (tainted.length > 0) succeeded(await bed.pulumi(["state", "taint", "--yes", ...tainted]));
      const rows = await rowsAtRisk();
      assert.deepEqual([...rows.keys()].sort(), Object.keys(CASES).sort());
      for (const [name, { fix }] of rows) fixes.set(name, choose(fix));
      for (const { name, taint } of groups) if (taint) assert.equal(rows.get(name).risk, "armed", name);
    });

    it("those that need no refresh clear their rows for good, or say that they do not", async () => {
      const followed = groups.filter((group) => !setsRefresh(group));
      for (const group of followed) await follow(group);
      // A tainted group cannot wait for the second deployment.
      for (const group of groups.filter(setsRefresh)) if (group.taint) await untaint(group);
      await deployAndCheck(followed);
    });

    it("those that set refresh: always are safe, and leave rows no worse than stale", async () => {
      // The rows that have come back are fixed first, as the warning about a refresh asks.
      for (const [name, { fix }] of await rowsAtRisk()) {
        if (!fixes.get(name).comesBack) continue;
        fixes.set(name, choose(fix));
        await follow(groups.find((group) => group.name === name));
      }
      const followed = groups.filter(setsRefresh);
      for (const group of followed) await follow(group);
      await deployAndCheck(followed);

      for (const group of groups) group.min = 0;
      await bed.deploy(programOf(groups));
      for (const [name, floor] of floors) assert.ok(bed.aws.lowest.get(name) >= floor, `${name} fell below ${floor}`);
      succeeded(await bed.audit(["--fail-on", "armed"]));
    });
  });
}

describe("the audit's warning about a refresh", () => {
  const bed = useBed();
  const names = ["ng-stale", "asg-armed", "service-armed", "template-armed"];
  const groups = names.map(groupOf);

  it("names just the groups that a refresh then shrinks", async () => {
    await bed.deploy(programOf(groups));
    for (const name of names) bed.aws.scale(name, 12);
    const { fix } = JSON.parse((await bed.audit(["--json"])).stdout).groups.find(({ name }) => name === "ng-stale");
    const warning = /But a refresh does harm elsewhere: (.*)/.exec(fix)[1];
    await bed.deploy(programOf(groups), { flags: ["--refresh"] });
    assert.deepEqual(
      names.filter((name) => warning.includes(`"${name}"`)),
      names.filter((name) => bed.aws.size(name) < 12),
    );
  });
});
