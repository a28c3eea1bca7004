// Each row gives an edit. What that edit then does to the group, on this CLI and provider, is the expected verdict.
import assert from "node:assert/strict";
import { CASE_BY_CASE, ONE_CHECKPOINT, useBed } from "../../support/bed";
import { only, POLICY } from "../../support/programs";
import { prepare, programOf, rows, runnableRows } from "../../support/rows";
import { isReleasedProvider, isStandInProvider, itIf } from "../../support/tools";

/** For the checks of the pack, which need not run a third time. The stand-in provider is only held to the rows. */
const itOnBridge = itIf(!isStandInProvider);

const WORDS = {
  shrinks: /would shrink from/,
  armed: /is set to shrink to/,
  refused: /AWS would refuse/,
  hangs: /its update would hang/,
  incomparable: /units cannot be compared/,
};
const NAMES = { minsize: "min", maxsize: "max", desiredsize: "desired", desiredcapacity: "desired" };

const stepsOf = (run, kind, { id }) =>
  run.events.map((event) => event[kind]?.metadata).filter((step) => step?.urn.endsWith(`::${id}`));

function assertVerdict(run, row, { outcome }) {
  const message = run.about(row.id);
  if (outcome === "safe") return assert.equal(message, "");
  assert.match(message, WORDS[outcome]);
  assert.match(message, new RegExp(` ${row.live.desired} nodes`));
  assert.match(message, /\nFix: \w/);
  assert.equal(run.flagged().filter((name) => name === row.id).length, 1);
}

for (const refresh of [false, true]) {
  describe(`every measured row, ${refresh ? "with" : "without"} --refresh`, () => {
    const bed = useBed();
    const cases = runnableRows(rows).filter((row) => row.refresh === refresh);
    const program = programOf(cases, "after");
    const flags = refresh ? ["--refresh"] : [];
    const truth = new Map();
    let preview, report, fallback, update;

    function observe(row) {
      const ops = stepsOf(update, "resourcePreEvent", row).map(({ op }) => op);
      const [lowest, { desired, unit = "units" }] = [bed.aws.lowest.get(row.id), bed.aws.of(row.id)];
      const signs = {
        hangs: update.events.some(
          ({ diagnosticEvent: it }) => it?.urn?.endsWith(`::${row.id}`) && /want exactly/.test(it.message),
        ),
        refused: stepsOf(update, "resOpFailedEvent", row).length > 0,
        incomparable: unit !== (row.before.desiredCapacityType ?? "units"),
        shrinks: lowest < row.live.desired,
      };
      return {
        outcome: Object.keys(signs).find((sign) => signs[sign]) ?? "safe",
        size: signs.shrinks ? lowest : desired,
        action: ops.includes("replace") ? "replace" : ops.includes("update") ? "update" : "no-op",
        sent: bed.aws.sent.get(row.id),
      };
    }

    async function runPreviews() {
      preview = await bed.preview(program, { flags, env: { CAPACITY_GUARD_REPORT: "r.json" }, config: only(POLICY) });
      report = JSON.parse(bed.read("r.json"));
      if (!isReleasedProvider)
        fallback = await bed.preview(program, { flags, config: only(POLICY, { readState: false }) });
    }

    before(async () => {
      await prepare(bed, cases);
      if (!isStandInProvider) await runPreviews();
      // At the advisory level the pack changes nothing, so this also shows what each edit does.
      const policy = isStandInProvider ? { pack: null } : { config: only(POLICY, { enforcementLevel: "advisory" }) };
      update = await bed.up(program, { flags: [...flags, "--continue-on-error"], ...policy, env: CASE_BY_CASE });
      cases.forEach((row) => truth.set(row, observe(row)));

      // A group is armed if the same program, run again, sends a desired size that lowers it.
      bed.aws.sent.clear();
      await bed.up(program, { flags: ["--refresh", "--continue-on-error"], pack: null, env: ONE_CHECKPOINT });
      for (const [{ id, live }, seen] of truth) {
        if (seen.outcome === "safe" && bed.aws.sent.get(id)?.desired < live.desired) seen.outcome = "armed";
      }
    });

    itOnBridge("fails the preview, and warns of nothing", () => {
      assert.notEqual(preview.code, 0);
      assert.deepEqual([preview.warnings, update.warnings], [[], []]);
    });

    for (const row of cases) {
      it(`${row.id}: the provider acts as the real one did`, () => {
        const { action, sent, outcome } = truth.get(row);
        assert.equal(action, row.action);
        // Terraform starts and orders a replacement in its own way.
        if (action === "replace") return;
        const asked = Object.entries(row.sent ?? {}).map(([key, value]) =>
          key === "DesiredCapacityType" ? ["unit", value] : [NAMES[key.toLowerCase()], Number(value)],
        );
        assert.deepEqual([sent ?? {}, outcome], [Object.fromEntries(asked), row.hangs ? "hangs" : row.outcome]);
      });

      itOnBridge(`${row.id}: a preview says what then happens`, () => {
        const seen = truth.get(row);
        assertVerdict(preview, row, seen);
        const { outcome, forecast } = report.groups.find((group) => group.name === row.id);
        assert.equal(outcome, seen.outcome === "hangs" ? "refused" : seen.outcome);
        if (outcome === "safe" || outcome === "shrinks") assert.equal(forecast, seen.size);
      });

      itOnBridge(`${row.id}: up judges it before the provider is called`, () => {
        const seen = truth.get(row);
        // Without a preview, the size at which the new group starts cannot be seen.
        const isBlind = seen.action === "replace" && row.ignoreChanges.length > 0 && seen.size > 0;
        if (isBlind) assert.match(update.about(row.id), /could not verify[^]*without --skip-preview/);
        else assertVerdict(update, row, seen);
        const step = update.events.find(
          ({ resourcePreEvent: pre }) => pre?.metadata.urn.endsWith(`::${row.id}`) && pre.metadata.op !== "refresh",
        );
        const finding = update.findings.find(({ name }) => name === row.id);
        if (finding) assert.ok(finding.sequence < step.sequence);
      });
    }

    // Its cases are the replacements, which do not run on the released provider.
    if (!isReleasedProvider)
      itOnBridge("without the state, misses only groups that lose their name, and seldom cries wolf", () => {
        const losesName = ({ before, after }) => before.name !== after.name || before.namePrefix !== after.namePrefix;
        const safe = cases.filter((row) => truth.get(row).outcome === "safe");
        const missed = cases.filter((row) => !safe.includes(row) && !fallback.about(row.id));
        const [alarms, blind] = [fallback, update].map((run) => safe.filter((row) => run.about(row.id)).length);
        console.log(
          `      ${cases.length - safe.length} harmful, ${safe.length} safe; up blocked ${blind} safe;`,
          `the fallback missed ${missed.length} and blocked ${alarms} safe`,
        );
        assert.deepEqual(
          missed.filter((row) => !losesName(row)),
          [],
        );
        assert.ok(alarms < safe.length / 10);
      });
  });
}
