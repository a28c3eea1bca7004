// The provider diffs the plan against the state that the engine holds. That is the exported state, unless this run
// refreshed it first, and the engine does not say which.
import type { Found } from "./live";
import type { Plan, StoredSizes } from "./plan";
import { known, knownSizes, type Sizes } from "./sizes";

/** A bound is undefined when the state holds it as a secret that could not be decrypted. */
export type Baseline = Partial<Sizes> & { desired: number; isRefreshed: boolean };

/** Every state that the engine may hold, given what it shows. */
export function baselines(plan: Plan, stored: StoredSizes | undefined, live: Found): Baseline[] {
  const reported = live.reported ?? live.sizes;
  const showsOldInput = plan.ignored.desired && plan.ignoredFrom === "stored-output";
  const oldInput = showsOldInput ? known(plan.sizes.desired) : undefined;
  const shown = plan.plannedDesired ?? oldInput;
  const desired = shown ?? reported.desired;
  if (!stored) return [{ ...reported, desired, isRefreshed: false }];

  const outputs = knownSizes(stored.outputs);
  const exported = { ...outputs, desired: outputs.desired ?? desired, isRefreshed: false };
  // With no reading, a refreshed desired size that fits the stored bounds is no reason to think that they moved.
  const fitsStoredBounds = shown !== undefined && outputs.max !== undefined && shown <= outputs.max;
  const refreshedBounds = reported.max === Infinity && fitsStoredBounds ? exported : reported;
  const refreshed = { ...refreshedBounds, desired, isRefreshed: true };

  // An ignored or planned value that differs from the exported one gives a refresh away.
  if (differ(oldInput, known(stored.inputs?.desired))) return [refreshed];
  if (differ(plan.plannedDesired, exported.desired)) return [refreshed];
  if (plan.refresh === "yes") return [refreshed];
  if (plan.refresh === "no") return [exported];
  // A value that differs from AWS's shows that there was no refresh.
  return desired !== reported.desired ? [exported] : [exported, refreshed];
}

const differ = (one: number | undefined, other: number | undefined) =>
  one !== undefined && other !== undefined && one !== other;
