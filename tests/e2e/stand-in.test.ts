// Holds the stand-in provider and AWS to the measurements, with no pack, so that they cannot drift toward the pack.
import assert from "node:assert/strict";
import { ONE_CHECKPOINT, succeeded, useBed } from "../support/bed";
import { prepare, programOf, rows } from "../support/rows";

const NAMES = { minsize: "min", maxsize: "max", desiredsize: "desired", desiredcapacity: "desired" };
const asRequest = (sent) =>
  Object.fromEntries(
    Object.entries(sent).map(([key, value]) =>
      key === "DesiredCapacityType" ? ["unit", value] : [NAMES[key.toLowerCase()], Number(value)],
    ),
  );

for (const refresh of [false, true]) {
  describe(`the stand-ins, ${refresh ? "with" : "without"} --refresh`, () => {
    const bed = useBed();
    const cases = rows.filter((row) => row.refresh === refresh);
    const flags = refresh ? ["--refresh"] : [];
    let preview, update;

    before(async () => {
      await prepare(bed, cases);
      preview = succeeded(await bed.preview(programOf(cases, "after"), { pack: null, flags }));
      update = await bed.up(programOf(cases, "after"), {
        pack: null,
        flags: [...flags, "--continue-on-error"],
        env: ONE_CHECKPOINT,
      });
    });

    const steps = (run, kind, row) =>
      run.events.map((event) => event[kind]?.metadata).filter((step) => step?.urn.endsWith(`::${row.id}`));

    for (const row of cases) {
      it(row.id, () => {
        const planned = steps(preview, "resOutputsEvent", row).filter((step) => step.op !== "refresh");
        const ops = planned.map((step) => step.op);
        assert.equal(ops.includes("replace") ? "replace" : ops.includes("update") ? "update" : "no-op", row.action);

        const { outputs } = planned.find((step) => ["same", "update", "create-replacement"].includes(step.op)).new;
        const plannedDesired = row.underPulumi?.desiredAfter ?? row.plannedDesired;
        assert.equal(outputs.scalingConfig?.desiredSize ?? outputs.desiredCapacity ?? null, plannedDesired);

        const sent = row.sent
          ? { ...asRequest(row.sent), ...(row.underPulumi && { desired: plannedDesired }) }
          : undefined;
        assert.deepEqual(bed.aws.sent.get(row.id), sent);
        assert.equal(steps(update, "resOpFailedEvent", row).length > 0, row.outcome === "refused");
        assert.equal(bed.aws.size(row.id), row.desiredAfter);
      });
    }
  });
}
