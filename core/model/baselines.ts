// The provider diffs the plan against the state that the engine holds. That is the exported state, unless this run
// refreshed it first, and the engine does not say which.
import { type Found, known, type Plan, type StoredSizes } from "./plan";

/** A bound is undefined when the state holds it as a secret that could not be decrypted. */
export interface Baseline {
  min?: number;
  max?: number;
  desired: number;
  refreshed: boolean;
}

/** Every state that the engine may hold, given what it shows. */
export function baselines(plan: Plan, stored: StoredSizes | undefined, live: Found): Baseline[] {
  const reported = live.reported ?? live.sizes;
  const oldInput = plan.ignored.desired && plan.ignoredFrom === "stored-output" ? known(plan.sizes.desired) : undefined;
  const shown = plan.carried ?? oldInput;
  const desired = shown ?? reported.desired;
  if (!stored) return [{ ...reported, desired, refreshed: false }];

  const [min, max] = [known(stored.outputs.min), known(stored.outputs.max)];
  const exported = { min, max, desired: known(stored.outputs.desired) ?? desired, refreshed: false };
  // With no reading, a refreshed desired size that fits the stored bounds is no reason to think that they moved.
  const unread = reported.max === Infinity && shown !== undefined && max !== undefined && shown <= max;
  const refreshed = { ...(unread ? exported : reported), desired, refreshed: true };

  // An ignored or planned value that differs from the exported one gives a refresh away.
  if (oldInput !== undefined && oldInput !== (known(stored.inputs?.desired) ?? oldInput)) return [refreshed];
  if (plan.carried !== undefined && plan.carried !== exported.desired) return [refreshed];
  if (plan.refresh !== "unknown") return [plan.refresh === "yes" ? refreshed : exported];
  // And one that differs from AWS's shows that there was none.
  return desired !== reported.desired ? [exported] : [exported, refreshed];
}
