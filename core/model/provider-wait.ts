// The two waits of the provider that bear on a size.
import type { Situation } from "./situation";
import type { Sizes } from "./sizes";
import type { UpdateResult } from "./update";

/**
 * After a new min, desired size or unit, the provider waits until an Auto Scaling group has exactly the larger of its
 * planned min and its planned desired size. An ignored or omitted size is planned as the stored one, which may be stale.
 * This gives the awaited size if the group will never have it. The update then hangs, and fails.
 */
export function awaitedInVain(
  { plan, stored, live }: Pick<Situation, "plan" | "stored" | "live">,
  baseline: Partial<Sizes>,
  { sent, request, isRefused }: UpdateResult,
): number | undefined {
  // A min that is a secret in the state only looks edited.
  if (!plan.waitsForSize || isRefused || baseline.min === undefined) return undefined;
  const isUnitEdited = plan.unit !== "unknown" && plan.unit !== (stored ?? live).unit;
  if (sent.min === undefined && sent.desired === undefined && !isUnitEdited) return undefined;
  const awaited = Math.max(sent.min ?? baseline.min, sent.desired ?? baseline.desired ?? 0);
  return awaited === request.desired ? undefined : awaited;
}

/** Whether the provider sends this size only after an upgrade, during which the group can outgrow it. */
export function isSentAfterUpgrade(
  { plan, live }: Pick<Situation, "plan" | "live">,
  size: number | undefined,
): boolean {
  return plan.upgradesFirst === true && size !== undefined && size < live.sizes.max;
}
