// The provider diffs the plan against the state that the engine holds. That is the exported state, unless this run
// refreshed it first, and the engine does not say which.
import type { Found, Plan, Sizes, Stored } from "./types";

export interface Baseline extends Sizes {
  refreshed: boolean;
}

/** Every state that the engine may hold, given what it shows. */
export function baselines(plan: Plan, stored: Stored | undefined, live: Found): Baseline[] {
  const reported = live.reported ?? live.sizes;
  const oldInput = plan.ignored.desired && typeof plan.sizes.desired === "number" ? plan.sizes.desired : undefined;
  const shown = plan.carried ?? oldInput;
  if (!stored) return [{ ...reported, desired: shown ?? reported.desired, refreshed: false }];

  const exported = { ...stored.outputs, refreshed: false };
  // With no reading, a refreshed desired size that fits the stored bounds is no reason to think that they moved.
  const unread = reported.max === Infinity && shown !== undefined && shown <= exported.max;
  const refreshed = { ...(unread ? exported : reported), desired: shown ?? reported.desired, refreshed: true };

  // An ignored or planned value that differs from the exported one gives a refresh away.
  if (oldInput !== undefined && oldInput !== stored.inputs.desired) return [refreshed];
  if (plan.carried !== undefined && plan.carried !== exported.desired) return [refreshed];
  if (plan.refresh !== undefined) return [plan.refresh ? refreshed : exported];
  // And one that differs from AWS's shows that there was none.
  return shown !== undefined && shown !== reported.desired ? [exported] : [exported, refreshed];
}
