// Runs a table of cases in one stack, through a preview and through `up --skip-preview`, and looks at what happened.
import assert from "node:assert/strict";
import { CASE_BY_CASE, succeeded, useBed } from "./bed";
import { only, POLICY, urnOf } from "./programs";
import { runnableCases } from "./tools";

/**
 * A case is deployed as `before`, scaled to `live`, updated as `between` and scaled to `finally` if it has those,
 * changed in AWS by `outside`, and then run as `after`. Its finding must match `says`; without that it must have none.
 * `inUp` and `warns` are what `up` says instead, where that differs. `fails` says that AWS rejects the update.
 * `replace` and `taint` give its type, to force a replacement. `since` is the first CLI that can run it.
 */
export function scenarios(title, table, { flags = [], live = 10 } = {}) {
  describe(title, () => {
    const bed = useBed();
    const cases = runnableCases(Object.entries(table).map(([name, entry]) => ({ name, owner: name, live, ...entry })));
    const program = (stage) => () => cases.forEach((entry) => (entry[stage] ?? entry.before)?.(entry.name));
    const urns = (key) => cases.filter((entry) => entry[key]).map((entry) => urnOf(entry[key], entry.name));
    const floors = new Map();
    let preview, update;

    before(async () => {
      await bed.deploy(program("before"));
      cases.forEach((entry) => entry.before && bed.aws.scale(entry.owner, entry.live));
      if (cases.some((entry) => entry.between)) await bed.deploy(program("between"));
      cases.forEach((entry) => entry.finally && bed.aws.scale(entry.owner, entry.finally));
      cases.forEach((entry) => entry.outside?.(bed.aws, entry.owner));
      for (const { owner } of cases) floors.set(owner, bed.aws.lowest.get(owner));
      if (urns("taint").length > 0) succeeded(await bed.pulumi(["state", "taint", "--yes", ...urns("taint")]));

      const all = [...flags, ...urns("replace").flatMap((urn) => ["--replace", urn])];
      preview = await bed.preview(program("after"), { flags: all, config: only(POLICY) });
      // Advisory, or the update would end at its first finding. It also shows what the case really does.
      const config = only(POLICY, { enforcementLevel: "advisory" });
      update = await bed.up(program("after"), { flags: [...all, "--continue-on-error"], config, env: CASE_BY_CASE });
    });

    it("the preview fails for its findings, and for nothing else", () => {
      const errors = preview.events
        .map(({ diagnosticEvent }) => diagnosticEvent)
        .filter((it) => it?.severity === "error");
      assert.deepEqual(
        errors.map(({ message }) => message).filter((message) => !/preview failed/.test(message)),
        [],
      );
      assert.equal(preview.code !== 0, preview.findings.length > 0);
    });

    for (const { name, owner, says = /^$/, inUp = says, warns = /^$/, ...entry } of cases) {
      it(`${name} ${says.test("") ? "is silent" : "is blocked"}`, () => {
        const warnings = (run) => run.warnings.filter((line) => line.includes(`"${name}"`)).join();
        assert.match(preview.about(name), says);
        assert.equal(warnings(preview), "");
        assert.match(update.about(name), inUp);
        assert.match(warnings(update), warns);

        const failed = update.events.some((event) => event.resOpFailedEvent?.metadata.urn.endsWith(`::${name}`));
        assert.equal(failed, entry.fails ?? false);
        const lowest = bed.aws.lowest.get(owner);
        // The fix can tell of other groups.
        const [, forecast] = /^(?!Fix|If ).*would shrink from .* to (\d+)/m.exec(preview.about(name)) ?? [];
        if (forecast) assert.equal(lowest, Number(forecast));
        if (!says.test("")) {
          assert.equal(preview.findings.find((finding) => finding.name === name).level, "mandatory");
          assert.notEqual(preview.code, 0);
        } else if (entry.before) {
          assert.ok(lowest >= floors.get(owner), `it fell to ${lowest}`);
        }
      });
    }
  });
}
