// A stack that nothing is updating, as the audit and `pulumi policy analyze` see it: what would a later run send?
import type { Forecast } from "./codes";
import { forecast } from "./forecast";
import type { Live } from "./live";
import type { LimitingSize, Plan } from "./plan";
import type { Sizes } from "./sizes";
import { applyUpdate, type Update } from "./update";

/** A size below the live one that a later run sends. */
export interface Drop {
  limitedBy: LimitingSize;
  size: number;
  /** The program ignores that size, and the value is the state's. */
  isIgnored: boolean;
}

export function forecastAtRest(deployed: Plan, live: Live): Forecast {
  const plan = forLaterRuns(deployed);
  const result = forecast(plan, undefined, live);
  if (result.code !== "keeps" || live.status !== "found") return result;
  const drop = dropByRefresh(plan, live.sizes);
  return drop && !drop.isIgnored ? { code: "armed", size: drop.size, limitedBy: drop.limitedBy } : result;
}

/** keepLiveSize() reads the live size anew in each run, so the one that it last sent does not count. */
export function forLaterRuns(plan: Plan): Plan {
  if (!plan.isManagedByTransform) return plan;
  return {
    ...plan,
    sizes: { ...plan.sizes, desired: undefined },
    ignored: { ...plan.ignored, desired: false },
  };
}

/** A refresh puts the live sizes into the state, and the update then sends those of the program that differ. */
export function dropByRefresh(plan: Plan, live: Sizes): Drop | undefined {
  return plan.action === "none" ? undefined : dropBy({ ...plan, baseline: live }, live);
}

export function dropBy(update: Update, live: Sizes): Drop | undefined {
  const { sent, size } = applyUpdate(update, live);
  if (size >= live.desired) return undefined;
  const limitedBy = sent.desired === size ? "desired" : "max";
  return { limitedBy, size, isIgnored: update.ignored[limitedBy] };
}
