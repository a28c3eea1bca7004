// Sets a verdict up for trying fixes on.
import { type Verdict, storedSizesOf } from "../check";
import { nextRunOf, type Scene } from "../model/fixes/steps";
import type { Found } from "../model/live";
import { loweredFrom, readRecord } from "../model/program-record";
import type { Run } from "../run";

export function sceneOf(run: Run, verdict: Pick<Verdict, "group" | "stored" | "plan">, live: Found): Scene {
  const { group, plan } = verdict;
  const replacesIgnoredSize = plan.action === "replace" && plan.ignored.desired;
  const isNested = group.rules.paths.desired.includes(".");
  const { latest, earlier } = readRecord(group.resource.ignoreChanges);
  const isSentByTransform = plan.isManagedByTransform && !plan.ignored.desired;
  const sendsProgramsSize = isSentByTransform && plan.sizes.desired === latest.desired;
  return nextRunOf({
    plan,
    stored: storedSizesOf(run, verdict),
    live,
    startsAtOldInput: replacesIgnoredSize && isNested && run.cli.isBefore(249),
    loweredFrom: sendsProgramsSize ? loweredFrom(earlier, latest.desired) : undefined,
  });
}
