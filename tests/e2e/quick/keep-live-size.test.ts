// Edits of the desired size itself. The program says `from` and then `to`, while the group runs `live`.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { obey } from "../../support/commands";
import { ignoreSize } from "../../support/programs";
import { asg, ng, programOf, service } from "../../support/transform/declarations";
import { inNode } from "../../support/transform/in-node";
import { update, written } from "../../support/transform/twins";

const roomy = (desired) => ng({ max: 60, desired });
const fixed = (size) => ng({ min: size, max: size, desired: size });
const counted = (desired) => service({ desired });
const ignoring = (desired) => service({ desired }, { ignoreChanges: ["desiredCount"] });
const followsMin = (make) => (size) => make({ min: size, desired: size });

const STAYS = /stays as it is: .* does not lower it .* run `aws /;

const table = {
  "before-a-sale": { make: roomy, from: 2, live: 23, to: 45, ends: 45 },
  "own-ignore": { make: (desired) => ng({ desired }, ignoreSize), from: 2, live: 5, to: 30, ends: 30 },
  "raised-below-live": { make: roomy, from: 2, live: 23, to: 5, ends: 23 },
  "raised-with-the-min": { make: followsMin(ng), from: 2, live: 23, to: 5, ends: 23 },
  "first-stated": { make: (desired) => asg({ desired }), from: null, live: 4, to: 9, ends: 9 },
  "fixed-raised": { make: fixed, from: 3, live: 3, to: 5, ends: 5 },
  "fixed-lowered": { make: fixed, from: 3, live: 3, to: 2, ends: 2, isBlocked: true },
  "already-lower": { make: roomy, from: 10, live: 3, to: 4, ends: 3 },
  lowered: { make: roomy, from: 10, live: 8, to: 4, ends: 8, warns: STAYS },
  "follows-the-min": { make: followsMin(asg), from: 4, live: 4, to: 0, ends: 4, warns: STAYS },
  "follows-a-node-groups-min": { make: followsMin(ng), from: 4, live: 4, to: 0, ends: 4, warns: STAYS },
  "service-started": { make: counted, from: 0, live: 0, to: 3, ends: 3 },
  "service-lowered": { make: counted, from: 3, live: 3, to: 2, ends: 2, isBlocked: true },
  "count-taken-out": { make: counted, from: 5, live: 5, to: null, ends: 5 },
  "count-ignored": { make: ignoring, from: 40, live: 40, to: 2, ends: 40, warns: STAYS },
};

describe("the transform, when the size is edited", () => {
  const bed = useBed();
  const cases = Object.entries(table);
  const stage = (key) => programOf(Object.fromEntries(cases.map(([name, entry]) => [name, entry.make(entry[key])])));
  const writtenBy = (result) => written(result).filter(({ op }) => op !== "refresh");
  let preview, run;

  before(async () => {
    succeeded(await update(bed, stage("from")));
    for (const [name, { live }] of cases) bed.aws.scale(name, live);
    preview = await bed.preview(inNode(stage("to")), { config: { all: "mandatory" } });
    run = succeeded(await update(bed, stage("to")));
  });

  for (const [name, { from, live, to, ends, isBlocked = false, warns = /^$/ }] of cases) {
    it(`${name}: ${from} to ${to} takes ${live} to ${ends}`, () => {
      assert.equal(run.outcomes[name].ends, ends);
      assert.match(run.said(name), warns);
      assert.doesNotMatch(run.said(name), /waiver/);
      assert.equal(
        preview.findings.some((finding) => finding.name === name),
        isBlocked,
      );
    });
  }

  it("applies an edit once, warns once, and leaves the group to its autoscaler after that", async () => {
    bed.aws.scale("before-a-sale", 7);
    const again = succeeded(await update(bed, stage("to"), ["--refresh"]));
    assert.deepEqual([writtenBy(again), again.warnings], [[], []]);
  });

  it("prints a command that takes the group to the lower size, where the next run leaves it", async () => {
    const lowered = cases.filter(([, { warns }]) => warns === STAYS);
    for (const [name] of lowered) obey(bed.aws, name, run.said(name));
    const next = succeeded(await bed.previewAndUp(inNode(stage("to")), { config: { all: "mandatory" } }));
    assert.deepEqual(written(next), []);
    for (const [name, { to }] of lowered) assert.equal(bed.aws.size(name), to, name);
  });
});
