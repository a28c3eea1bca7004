import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ONE_CHECKPOINT, useBed } from "../support/bed";
import { only, POLICY } from "../support/programs";
import { prepare, programOf, rows } from "../support/rows";

const WORDS = {
  shrinks: /would shrink from/,
  armed: /is set to shrink to/,
  refused: /AWS would refuse/,
  incomparable: /units cannot be compared/,
};

function assertVerdict(run, row, outcome = row.outcome) {
  const message = run.about(row.id);
  if (outcome === "safe") return assert.equal(message, "");
  assert.match(message, WORDS[outcome]);
  assert.match(message, new RegExp(` ${row.live.desired} nodes`));
  assert.match(message, /\nFix: \w/);
  assert.equal(run.flagged().filter((name) => name === row.id).length, 1);
}

/** Before a replacement, `up` shows an ignored size's old input, which a refresh has just set to the live size. */
const hidesTheProgram = (row) => row.action === "replace" && row.ignoreChanges.length > 0;
const byWhatIsVisible = (row) => (row.refresh ? "safe" : "shrinks");

for (const refresh of [false, true]) {
  describe(`every measured row, ${refresh ? "with" : "without"} --refresh`, () => {
    const bed = useBed();
    const cases = rows.filter((row) => row.refresh === refresh);
    const program = programOf(cases, "after");
    const flags = refresh ? ["--refresh"] : [];
    let preview, report, fallback, update;

    before(async () => {
      await prepare(bed, cases);
      const env = { CAPACITY_GUARD_REPORT: join(bed.dir, "report.json") };
      preview = await bed.preview(program, { flags, env, config: only(POLICY) });
      report = JSON.parse(readFileSync(env.CAPACITY_GUARD_REPORT, "utf8"));
      fallback = await bed.preview(program, { flags, config: only(POLICY, { readState: false }) });
      // A mandatory finding would end the update at the first row.
      const config = only(POLICY, { enforcementLevel: "advisory" });
      update = await bed.up(program, { flags: [...flags, "--continue-on-error"], config, env: ONE_CHECKPOINT });
    });

    it("fails the preview, and warns of nothing", () => {
      assert.notEqual(preview.code, 0);
      assert.deepEqual(preview.warnings, []);
    });

    for (const row of cases) {
      it(`${row.id} is ${row.outcome} in a preview`, () => {
        assertVerdict(preview, row);
        const { outcome, forecast } = report.groups.find((group) => group.name === row.id);
        assert.equal(outcome, row.outcome);
        if (outcome === "safe" || outcome === "shrinks") assert.equal(forecast, row.desiredAfter);
      });

      it(`${row.id} is judged in up before the provider is called`, () => {
        assertVerdict(update, row, hidesTheProgram(row) ? byWhatIsVisible(row) : row.outcome);
        const warned = update.warnings.some((line) => line.includes(`"${row.id}"`));
        assert.equal(warned, hidesTheProgram(row) && row.refresh);
        const step = update.events.find(
          ({ resourcePreEvent: pre }) => pre?.metadata.urn.endsWith(`::${row.id}`) && pre.metadata.op !== "refresh",
        );
        const finding = update.findings.find(({ name }) => name === row.id);
        if (finding) assert.ok(finding.sequence < step.sequence);
      });
    }

    it("without the state, misses only groups that lose their name, and seldom cries wolf", () => {
      const losesName = ({ before, after }) => before.name !== after.name || before.namePrefix !== after.namePrefix;
      const ids = (test) => cases.filter(test).map((row) => row.id);
      assert.deepEqual(
        ids((row) => row.outcome !== "safe" && !losesName(row) && !fallback.about(row.id)),
        [],
      );
      const alarms = ids((row) => row.outcome === "safe" && fallback.about(row.id));
      const missed = ids((row) => row.outcome !== "safe" && !fallback.about(row.id));
      console.log(`      fallback: ${missed.length} rows missed, ${alarms.length} false alarms`);
      assert.ok(alarms.length < ids((row) => row.outcome === "safe").length / 10, alarms.join());
    });
  });
}
