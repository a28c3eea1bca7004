// A stack that nothing is updating, as the audit and `pulumi policy analyze` see it: what would a later run send?
import { baselineOf } from "./baselines";
import { type Forecast, OUTCOMES } from "./codes";
import { forecast } from "./forecast";
import { afterTransform } from "./keep/after-transform";
import type { Live } from "./live";
import { forecastReplacement } from "./new-group";
import type { LimitingSize, Plan } from "./plan";
import { awaitedInVain } from "./provider-wait";
import { type Situation, withIgnored, withPlan, withSize } from "./situation";
import { LOOSEST } from "./sizes";
import { applyUpdate, type UpdateResult } from "./update";

/** A size below the live one that a later run sends. */
export interface Drop {
  limitedBy: LimitingSize;
  size: number;
  /** The program ignores that size, and the value is the state's. */
  isIgnored: boolean;
}

export function forecastAtRest(plan: Plan, live: Live): Forecast {
  const deployed = { plan, live };
  // keepLiveSize() reads the live size anew in each run, so the one that it last sent does not count.
  const unedited = plan.transform.manages ? withIgnored(deployed, "desired") : deployed;
  const result = forecast(unedited.plan, undefined, live);
  if (result.code !== "keeps" || live.status !== "found") return result;
  const drop = dropByRefresh({ plan, live });
  return drop && !drop.isIgnored ? { code: "armed", size: drop.size, limitedBy: drop.limitedBy } : result;
}

/** The lowest that a pending replacement, a refresh or a harmless edit would leave. */
export function lowestDrop(situation: Situation): Drop | undefined {
  const byTaint = dropByTaint(situation);
  const drops = [byTaint, dropByRefresh(situation), dropByEdit(situation)].filter((drop) => drop !== undefined);
  const [lowest] = drops.sort((one, other) => one.size - other.size);
  // A tainted group shrinks at its next update with no edit, whichever drop is lowest.
  return lowest && byTaint ? { ...lowest, isIgnored: false } : lowest;
}

/** Whether the next update goes through, and no later run lowers the group. */
export function isSafeAtRest(situation: Situation): boolean {
  // An update that AWS refuses, or that waits in vain, takes no nodes. But it keeps a fix from being deployed.
  const next = afterTransform(situation);
  const update = updateIn(situation);
  const goesThrough = !update.isRefused && awaitedInVain(next, baselineOf(next), update) === undefined;
  return goesThrough && OUTCOMES[forecastTaint(situation).code] === "safe" && lowestDrop(situation) === undefined;
}

/** A refresh puts the live sizes into the state, and the update then sends those of the program that differ. */
function dropByRefresh(situation: Situation): Drop | undefined {
  return situation.plan.action === "none" ? undefined : dropIn(withPlan(situation, { refresh: "yes" }));
}

/** An edit that does no harm by itself: that of a bound, or else of any other input that has the sizes sent. */
function dropByEdit(situation: Situation): Drop | undefined {
  const { rules, ignored } = situation.plan;
  if (rules.isResentByOtherEdits) return dropIn(withPlan(situation, { sends: "all" }));
  // An edit of the min would also send the program's max, which EKS exceeds for a while during an upgrade.
  const editable = (["max", "min"] as const).find((bound) => !ignored[bound]);
  return editable && dropIn(withSize(situation, editable, LOOSEST[editable]));
}

function dropByTaint(situation: Situation): Drop | undefined {
  const { code, size } = forecastTaint(situation);
  if (OUTCOMES[code] !== "shrinks" || size === undefined) return undefined;
  return { size, limitedBy: situation.plan.rules.limitingSize, isIgnored: false };
}

/** What the next update does to a group for its taint alone. */
function forecastTaint(situation: Situation): Forecast {
  if (!situation.plan.replacement.isForced) return { code: "keeps" };
  const { plan, live } = afterTransform(withPlan(situation, { action: "replace" }));
  return forecastReplacement(plan, live);
}

function dropIn(situation: Situation): Drop | undefined {
  const { plan, live } = situation;
  const { sent, request, size } = updateIn(situation);
  if (size >= live.sizes.desired) return undefined;
  const isHeldToMax = plan.transform.manages && size === request.max;
  const limitedBy = sent.desired === size && !isHeldToMax ? "desired" : "max";
  const { ignored } = afterTransform(situation).plan;
  return { limitedBy, size, isIgnored: ignored[limitedBy] };
}

function updateIn(situation: Situation): UpdateResult {
  const next = afterTransform(situation);
  return applyUpdate({ ...next.plan, baseline: baselineOf(next) }, next.live.sizes);
}
