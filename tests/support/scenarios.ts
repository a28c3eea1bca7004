// Runs a table of cases in one stack, through a preview and through `up --skip-preview`.
import assert from "node:assert/strict";
import { ONE_CHECKPOINT, useBed } from "./bed";
import { only, POLICY, urnOf } from "./programs";

/**
 * A case is deployed as `before`, scaled to `live` (10), updated as `between` and scaled to `finally` if it has those,
 * changed in AWS by `outside`, and then run as `after`. Its finding must match `says`; without that it must have none.
 * `fails` says that AWS rejects the update.
 */
export function scenarios(title, table, { flags = [] } = {}) {
  describe(title, () => {
    const bed = useBed();
    const cases = Object.entries(table).map(([name, entry]) => ({ name, owner: name, live: 10, ...entry }));
    const program = (stage) => () => cases.forEach((entry) => (entry[stage] ?? entry.before)?.(entry.name));
    const runs = {};

    before(async () => {
      await bed.deploy(program("before"));
      cases.forEach((entry) => entry.before && bed.aws.scale(entry.owner, entry.live));
      if (cases.some((entry) => entry.between)) await bed.deploy(program("between"));
      cases.forEach((entry) => entry.finally && bed.aws.scale(entry.owner, entry.finally));
      cases.forEach((entry) => entry.outside?.(bed.aws, entry.owner));

      const all = [
        ...flags,
        ...cases.flatMap(({ name, replace }) => (replace ? ["--replace", urnOf(replace, name)] : [])),
      ];
      runs.preview = await bed.preview(program("after"), { flags: all, config: only(POLICY) });
      // Advisory, or the update would end at its first finding. It also shows what the case really does.
      const config = only(POLICY, { enforcementLevel: "advisory" });
      runs.up = await bed.up(program("after"), { flags: [...all, "--continue-on-error"], config, env: ONE_CHECKPOINT });
    });

    for (const { name, owner, says, live, ...entry } of cases) {
      it(`${name} ${says ? "is blocked" : "is silent"}`, () => {
        for (const run of [runs.preview, runs.up]) {
          assert.match(run.about(name), says ?? /^$/);
          assert.equal(run.warnings.filter((line) => line.includes(`"${name}"`)).join(), "");
        }
        const failed = runs.up.events.some((event) => event.resOpFailedEvent?.metadata.urn.endsWith(`::${name}`));
        assert.equal(failed, entry.fails ?? false);
        if (!says && entry.before && bed.aws.of(owner)) assert.ok(bed.aws.lowest.get(owner) >= (entry.finally ?? live));
      });
    }
  });
}
