// Edits of the desired size itself. The program says `from` and then `to`, while the group runs `live`. The stack has a
// waiver for each case with `waived`.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../support/bed";
import { ignoreSize, POLICY, SERVICE_POLICY } from "../support/programs";
import { asg, ng, programOf, service } from "../support/transform/declarations";
import { inNode } from "../support/transform/in-node";
import { update, written } from "../support/transform/twins";

const roomy = (desired) => ng({ max: 60, desired });
const fixed = (size) => ng({ min: size, max: size, desired: size });
const counted = (desired) => service({ desired });

const NO_WAIVER = /is not lowered to its new \S+ of \d+, since no waiver allows that/;
const WAIVED = /is lowered from \d+ .* as a waiver allows/;

const table = {
  "before-a-sale": { make: roomy, from: 2, live: 23, to: 45, ends: 45 },
  "own-ignore": { make: (desired) => ng({ desired }, ignoreSize), from: 2, live: 5, to: 30, ends: 30 },
  "raised-below-live": { make: roomy, from: 2, live: 23, to: 5, ends: 23 },
  "raised-below-live-and-waived": { make: roomy, from: 2, live: 23, to: 5, waived: {}, ends: 23 },
  "raised-with-the-min": { make: (min) => ng({ min, desired: min }), from: 2, live: 23, to: 5, ends: 23 },
  "service-started": { make: counted, from: 0, live: 0, to: 3, ends: 3 },
  "first-stated": { make: (desired) => asg({ desired }), from: null, live: 4, to: 9, ends: 9 },
  "taken-out": { make: counted, from: 5, live: 5, to: null, ends: 5 },
  "fixed-raised": { make: fixed, from: 3, live: 3, to: 5, ends: 5 },
  "fixed-lowered": { make: fixed, from: 3, live: 3, to: 2, ends: 2, isBlocked: true },
  "already-lower": { make: roomy, from: 10, live: 3, to: 4, ends: 3 },
  "sale-reverted": { make: counted, from: 40, live: 38, to: 2, ends: 38, warns: NO_WAIVER },
  "follows-the-min": { make: (n) => asg({ min: n, desired: n }), from: 4, live: 4, to: 0, ends: 4, warns: NO_WAIVER },
  "follows-a-node-groups-min": {
    make: (n) => ng({ min: n, desired: n }),
    from: 4,
    live: 4,
    to: 0,
    ends: 4,
    warns: NO_WAIVER,
  },
  "lagging-look-up": { make: roomy, from: 9, live: 9, to: 3, ends: 9, warns: NO_WAIVER },
  lowered: { make: roomy, from: 10, live: 8, to: 4, waived: {}, ends: 4, warns: WAIVED },
  grown: { make: roomy, from: 10, live: 55, to: 4, waived: {}, ends: 4, warns: WAIVED },
  "service-stopped": {
    make: counted,
    from: 3,
    live: 3,
    to: 0,
    waived: { policy: SERVICE_POLICY },
    ends: 0,
    warns: WAIVED,
  },
  "waived-too-high": {
    make: roomy,
    from: 10,
    live: 9,
    to: 4,
    waived: { allowDownTo: 5 },
    ends: 9,
    warns: /no size below 5/,
  },
  expired: { make: roomy, from: 10, live: 9, to: 4, waived: { expires: "2020-01-01" }, ends: 9, warns: /expired on/ },
  "other-policy": { make: counted, from: 10, live: 9, to: 4, waived: {}, ends: 9, warns: NO_WAIVER },
};

describe("the transform, when the size is edited", () => {
  const bed = useBed();
  const cases = Object.entries(table);
  const stage = (key) => programOf(Object.fromEntries(cases.map(([name, entry]) => [name, entry.make(entry[key])])));
  const edited = () => inNode(stage("to"));
  const offeredFor = (name) => ({ ...JSON.parse(run.said(name).split("\n").at(-1)), reason: "The sale is over" });
  const writtenBy = (result) => written(result).filter(({ op }) => op !== "refresh");
  let preview, run;

  before(async () => {
    succeeded(await update(bed, stage("from")));
    for (const [name, { live }] of cases) bed.aws.scale(name, live);
    const waivers = cases
      .filter(([, { waived }]) => waived)
      .map(([resource, { to, waived }]) => ({
        policy: POLICY,
        resource,
        reason: "meant",
        expires: "2999-01-01",
        allowDownTo: to,
        ...waived,
      }));
    bed.waive(...waivers);
    preview = await bed.preview(edited(), { config: { all: "mandatory" } });
    run = succeeded(await update(bed, stage("to")));
    bed.waive();
  });

  for (const [name, { from, live, to, ends, isBlocked = false, warns = /^$/ }] of cases) {
    it(`${name}: ${from} to ${to} takes ${live} to ${ends}`, () => {
      assert.equal(run.outcomes[name].ends, ends);
      assert.match(run.said(name), warns);
      assert.equal(
        preview.findings.some((finding) => finding.name === name),
        isBlocked,
      );
    });
  }

  it("applies an edit once, warns once, and leaves the group to its autoscaler after that", async () => {
    bed.aws.scale("before-a-sale", 7);
    bed.aws.scale("lowered", 9);
    bed.waive({ policy: POLICY, resource: "lowered", reason: "left behind", expires: "2999-01-01", allowDownTo: 0 });
    const again = succeeded(await update(bed, stage("to"), ["--refresh"]));
    assert.deepEqual([writtenBy(again), again.warnings], [[], []]);
  });

  it("fails the run, and says so first, if the group has outgrown the waiver that was offered", async () => {
    const waiver = offeredFor("lagging-look-up");
    bed.waive(waiver);
    bed.aws.scale("lagging-look-up", waiver.from + 1);
    const failed = await bed.up(edited(), { pack: null });
    assert.notEqual(failed.code, 0);
    assert.match(
      /error: .*/.exec(failed.output.split("Diagnostics:")[1])[0],
      /"lagging-look-up" .* has outgrown its waiver/,
    );
    assert.equal(bed.aws.size("lagging-look-up"), waiver.from + 1);
  });

  it("leaves the pack to ask for the administrator's waiver, where the stack may not waive", async () => {
    bed.waive(offeredFor("sale-reverted"));
    const blocked = await bed.previewAndUp(edited(), { config: { [SERVICE_POLICY]: { allowStackWaivers: false } } });
    assert.match(
      blocked.about("sale-reverted", SERVICE_POLICY),
      /38 tasks to 2[^]*Fix: set desiredCount back to 40[^]*administrator/,
    );
    assert.deepEqual([blocked.code !== 0, bed.aws.size("sale-reverted")], [true, 38]);
  });

  it("applies the edit when the offered waiver comes later, after ordinary growth", async () => {
    bed.waive(offeredFor("sale-reverted"), offeredFor("follows-the-min"));
    bed.aws.scale("sale-reverted", 42);
    bed.aws.scale("follows-the-min", 5);
    succeeded(await bed.previewAndUp(edited(), { config: { all: "mandatory" } }));
    assert.deepEqual([bed.aws.size("sale-reverted"), bed.aws.size("follows-the-min")], [2, 0]);
  });
});
