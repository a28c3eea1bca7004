// Each row gives an edit of an ECS service or its scalable target. What that edit then does to the service, on this CLI
// and provider, is the expected verdict.
import assert from "node:assert/strict";
import measured from "../../data/service-behaviour.json";
import { CASE_BY_CASE, ONE_CHECKPOINT, useBed } from "../../support/bed";
import {
  isAwsV6,
  only,
  SERVICE,
  service,
  SERVICE_POLICY,
  TARGET,
  target,
  urnOf,
  WRAPPING_VERSION,
} from "../../support/programs";
import { runnableRows } from "../../support/rows";
import { isStandInProvider, itIf } from "../../support/tools";

/** For the checks of the pack, which need not run a third time. The stand-in provider is only held to the rows. */
const itOnBridge = itIf(!isStandInProvider);

const WORDS = {
  shrinks: /would shrink from|(would|may) be deleted with/,
  armed: /is set to shrink to/,
  refused: /AWS would refuse/,
  safe: /^$/,
};
const NAMES = { desiredCount: "desired", MinCapacity: "min", MaxCapacity: "max" };

/** The logical name of the service that a row's edit reaches. */
const ownerOf = (row, when = "after") =>
  row.type === SERVICE ? row.id : `${row.id}-${row[when]?.resourceId?.at(-1) ?? "a"}`;

const programOf = (rows, when) => () => {
  for (const row of rows) {
    const props = row[when];
    const opts = {
      version: WRAPPING_VERSION,
      ignoreChanges: row.ignoreChanges,
      deleteBeforeReplace: row.forcedReplace === "delete first" || undefined,
    };
    if (row.type === SERVICE) {
      if (props)
        service(row.id, { count: null, ...props, ...(props.name && { name: `${row.id}-${props.name}` }) }, opts);
      continue;
    }
    const names = new Set([ownerOf(row, "before"), ownerOf(row)]);
    const dependsOn = [...names].map((name) =>
      service(name, { name }, { version: WRAPPING_VERSION, ignoreChanges: ["desiredCount"] }),
    );
    if (props) target(row.id, { ...props, resourceId: `service/main/${ownerOf(row, when)}` }, { ...opts, dependsOn });
  }
};

for (const refresh of [false, true]) {
  describe(`every measured service and target, ${refresh ? "with" : "without"} --refresh`, () => {
    const bed = useBed();
    const rows = runnableRows(measured).filter(
      (row) => row.refresh === refresh && [SERVICE, TARGET].includes(row.type),
    );
    const program = programOf(rows, "after");
    const flags = [
      ...(refresh ? ["--refresh"] : []),
      ...rows.flatMap((row) => (row.forcedReplace ? ["--replace", urnOf(TARGET, row.id)] : [])),
    ];
    const truth = new Map();
    let preview, report, update;

    function observe(row) {
      const steps = (kind) =>
        update.events.map((event) => event[kind]?.metadata).filter((step) => step?.urn.endsWith(`::${row.id}`));
      const ops = steps("resourcePreEvent").map(({ op }) => op);
      const size = bed.aws.lowest.get(ownerOf(row));
      return {
        outcome: steps("resOpFailedEvent").length > 0 ? "refused" : size < row.live.desired ? "shrinks" : "safe",
        action: ["replace", "update", "create", "delete"].find((op) => ops.includes(op)) ?? "no-op",
        sent: bed.aws.sent.get(ownerOf(row)),
        size,
        losesTarget: Boolean(row.type === TARGET && row.after) && !bed.aws.targets.has(bed.aws.of(ownerOf(row)).key),
      };
    }

    before(async () => {
      await bed.deploy(programOf(rows, "before"));
      for (const row of rows) {
        for (const when of ["before", "after"]) bed.aws.scale(ownerOf(row, when), row.live.desired);
        if (row.live.max) Object.assign(bed.aws.targets.get(bed.aws.of(ownerOf(row, "before")).key), row.live);
      }
      if (!isStandInProvider) {
        preview = await bed.preview(program, { flags, env: { CAPACITY_GUARD_REPORT: "r.json" } });
        report = JSON.parse(bed.read("r.json"));
      }
      const policy = isStandInProvider
        ? { pack: null }
        : { config: only(SERVICE_POLICY, { enforcementLevel: "advisory" }) };
      update = await bed.up(program, { flags: [...flags, "--continue-on-error"], ...policy, env: CASE_BY_CASE });
      rows.forEach((row) => truth.set(row, observe(row)));

      // It is armed if the same program, run again, sends a size below the live one.
      bed.aws.sent.clear();
      await bed.up(program, { flags: ["--refresh", "--continue-on-error"], pack: null, env: ONE_CHECKPOINT });
      for (const [row, seen] of truth) {
        const { desired, max } = bed.aws.sent.get(ownerOf(row)) ?? {};
        if (seen.outcome === "safe" && (desired ?? max) < row.live.desired) seen.outcome = "armed";
      }
    });

    itOnBridge("fails the preview at the default level, and warns of nothing", () => {
      assert.deepEqual(
        [preview.code, preview.warnings, new Set(preview.findings.map(({ policy }) => policy))],
        [1, [], new Set([SERVICE_POLICY])],
      );
    });

    for (const row of rows) {
      // The real provider itself rejects some plans, for a reason that has nothing to do with sizes.
      if (row.action !== "error") {
        it(`${row.id}: the provider acts as the real one did`, function () {
          const { action, sent = {}, outcome } = truth.get(row);
          // The rows were measured on the current provider. The one of aws v6 replaces a service for more edits.
          if (isAwsV6 && action === "replace") this.skip();
          assert.equal(action, row.action);
          const asked = Object.fromEntries(Object.entries(row.sent ?? {}).map(([key, value]) => [NAMES[key], value]));
          if (action !== "replace") assert.deepEqual([sent, outcome], [asked, row.outcome]);
        });
      }

      itOnBridge(`${row.id}: a preview says what then happens, and so does up`, () => {
        const { outcome, size, action, losesTarget } = truth.get(row);
        // The engine files a finding about a deleted resource under the stack.
        const isAbout = ({ message }) => message.split("\nFix: ")[0].includes(`"${row.id}"`);
        const about = (run) => run.findings.find(isAbout)?.message ?? "";
        const [message, inUp] = [about(preview), about(update)];
        const words = losesTarget && outcome === "safe" ? /would lose its autoscaler/ : WORDS[outcome];
        assert.match(message, words);
        if (outcome !== "safe")
          assert.match(message, new RegExp(` ${row.live.desired} tasks[^]*\\nFix: (?!.*leave it out)`));
        if (outcome === "shrinks") assert.equal(report.groups.find(({ name }) => name === row.id).forecast, size);
        // Without a preview, neither a deletion nor the ignored count at which a new service starts can be seen.
        const isBlind = /could not verify[^]*without --skip-preview/.test(inUp);
        if (isBlind) assert.deepEqual([action, row.ignoreChanges.length > 0], ["replace", true]);
        else if (action !== "delete") assert.match(inUp, words);
      });
    }
  });
}
