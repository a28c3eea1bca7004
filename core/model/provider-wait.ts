// The two waits of the provider that bear on a size.
import type { Found } from "./live";
import type { Plan } from "./plan";
import type { Situation } from "./situation";
import type { Sizes } from "./sizes";
import type { UpdateResult } from "./update";

type Waiting = Pick<Situation, "plan" | "stored" | "live">;

/** The provider waits for an Auto Scaling group after it has sent a new min, desired size or unit. */
export function startsWait({ plan, stored, live }: Waiting, baseline: Partial<Sizes>, result: UpdateResult): boolean {
  // A min that is a secret in the state only looks edited.
  if (!plan.wait || result.isRefused || baseline.min === undefined) return false;
  const isUnitEdited = plan.counting.unit !== "unknown" && plan.counting.unit !== (stored ?? live).unit;
  return result.sent.min !== undefined || result.sent.desired !== undefined || isUnitEdited;
}

/**
 * The size that the provider waits for, if the group will never have it. The update then hangs, and fails.
 *
 * It waits for exactly the larger of the planned min and the planned desired size. An ignored or omitted size is planned
 * as the stored one, which may be stale. With `waitForElbCapacity` it waits for exactly that many instances as well.
 */
export function awaitedInVain(waiting: Waiting, baseline: Partial<Sizes>, result: UpdateResult): number | undefined {
  if (!startsWait(waiting, baseline, result)) return undefined;
  const { sent, request } = result;
  const planned = Math.max(sent.min ?? baseline.min ?? 0, sent.desired ?? baseline.desired ?? 0);
  // Under weights the size does not tell the number of instances.
  const inElb = canOvershoot(waiting.plan, waiting.live) ? undefined : waiting.plan.wait?.elbCapacity;
  return [planned, inElb].find((awaited) => awaited !== undefined && awaited !== request.desired);
}

/** AWS meets a size with whole instances. Their weights can add up to more, and the provider waits for the exact sum. */
export function canOvershoot(plan: Plan, live: Found): boolean {
  return Object.values({ ...live.weights, ...plan.counting.weights }).some((weight) => weight > 1);
}

/** Whether the provider sends this size only after an upgrade, during which the group can outgrow it. */
export function isSentAfterUpgrade(
  { plan, live }: Pick<Situation, "plan" | "live">,
  size: number | undefined,
): boolean {
  return plan.upgradesFirst === true && size !== undefined && size < live.sizes.max;
}
