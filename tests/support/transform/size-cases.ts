// Edits of the desired size itself. The program says `from` and then `to`, while the group runs `live`.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../bed";
import { ignoreSize } from "../programs";
import { asg, ng, programOf, service } from "./declarations";
import { written } from "./edit-cases";
import { update } from "./twins";

const roomy = (desired) => ng({ max: 60, desired });
const fixed = (size) => ng({ min: size, max: size, desired: size });

const table = {
  "before-a-sale": { make: roomy, from: 2, live: 23, to: 45, ends: 45 },
  "own-ignore": { make: (desired) => ng({ desired }, ignoreSize), from: 2, live: 5, to: 30, ends: 30 },
  "raised-below-live": { make: roomy, from: 2, live: 23, to: 5, ends: 23 },
  "raised-with-the-min": { make: (min) => ng({ min, desired: min }), from: 2, live: 23, to: 5, ends: 23 },
  "service-started": { make: (desired) => service({ desired }), from: 0, live: 0, to: 3, ends: 3 },
  "first-stated": { make: (desired) => asg({ desired }), from: null, live: 4, to: 9, ends: 9 },
  "taken-out": { make: (desired) => service({ desired }), from: 5, live: 5, to: null, ends: 5 },
  "fixed-raised": { make: fixed, from: 3, live: 3, to: 5, ends: 5 },
  "fixed-lowered": { make: fixed, from: 3, live: 3, to: 2, ends: 2 },
  lowered: { make: roomy, from: 10, live: 8, to: 4, ends: 4 },
  "service-stopped": { make: (desired) => service({ desired }), from: 3, live: 3, to: 0, ends: 0 },
  grown: { make: roomy, from: 10, live: 23, to: 4, ends: 23, warns: /grown to 23, so lowering .* from 10 to 4 is not/ },
};

export function sizeCases(language) {
  describe(`the transform from ${language.title}, when the size is edited`, () => {
    const bed = useBed();
    const cases = Object.entries(table);
    const stage = (key, others = {}) =>
      programOf({ ...Object.fromEntries(cases.map(([name, entry]) => [name, entry.make(entry[key])])), ...others });
    let preview, run;

    before(async () => {
      language.setUp(bed);
      succeeded(await update(bed, language, stage("from")));
      for (const [name, { live }] of cases) bed.aws.scale(name, live);
      preview = await bed.preview(language.program(bed, stage("to")), { config: { all: "mandatory" } });
      run = succeeded(await update(bed, language, stage("to")));
    });

    for (const [name, { from, live, to, ends, warns = /^$/ }] of cases) {
      it(`${name}: ${from} to ${to} takes ${live} to ${ends}`, () => {
        assert.equal(run.outcomes[name].ends, ends);
        assert.match(run.outcomes[name].warning, warns);
        const findings = preview.findings.filter((finding) => finding.name === name).map(({ message }) => message);
        const asksForWaiver = new RegExp(`to ${ends}\\.\\n.*\\nFix: set \\S+ back to ${from}[^]*"allowDownTo":${ends}`);
        assert.match(findings.join(), ends < live ? asksForWaiver : /^$/);
      });
    }

    it("applies an edit once, and leaves the group to its autoscaler after that", async () => {
      bed.aws.scale("before-a-sale", 7);
      bed.aws.scale("lowered", 9);
      bed.aws.scale("grown", 8);
      const again = succeeded(await update(bed, language, stage("to"), ["--refresh"]));
      assert.deepEqual([written(again).filter(({ op }) => op !== "refresh"), again.warnings], [[], []]);
    });

    it("scales a grown group down in the way that its warning gives", async () => {
      bed.aws.scale("grown", 23);
      succeeded(await update(bed, language, stage("to", { grown: roomy(23) })));
      succeeded(await update(bed, language, stage("to")));
      assert.equal(bed.aws.size("grown"), 4);
    });
  });
}
