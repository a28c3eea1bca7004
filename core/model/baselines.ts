// The provider compares the plan with the state that the engine holds. That is the exported state, unless this run has
// refreshed it first. The pack, the transform and the audit all ask here what that state holds.
import type { Live } from "./live";
import { type Situation, withPlan } from "./situation";
import { known, knownSizes, type Sizes } from "./sizes";

/** The sizes in the engine's state. One is undefined when the state holds it as a secret that could not be decrypted. */
export function baselineOf({ plan, stored, live }: Situation<Live>): Partial<Sizes> {
  // A refresh stores EKS's own figures for a node group, which need not be those of its Auto Scaling group.
  if (plan.refresh === "yes" && live.status === "found") return live.reported ?? live.sizes;
  return knownSizes(stored?.outputs);
}

/** The same run without a refresh and with one. Where the command line cannot be seen, it may be either. */
export function withEachRefresh<L extends Live>(situation: Situation<L>) {
  return {
    unrefreshed: withPlan(situation, { refresh: "no" }),
    refreshed: withPlan(situation, { refresh: "yes" }),
  };
}

export type Baseline = Partial<Sizes> & { desired: number; isRefreshed: boolean };

/** Every state that the engine may hold, given the flags and the desired size that the engine shows a policy. */
export function baselines(situation: Situation): Baseline[] {
  const { plan, stored } = situation;
  const runs = withEachRefresh(situation);
  const outputs = baselineOf(runs.unrefreshed);
  const reported = baselineOf(runs.refreshed) as Sizes;

  const showsOldInput = plan.ignored.desired && plan.ignoredFrom === "stored-output";
  const oldInput = showsOldInput ? known(plan.sizes.desired) : undefined;
  const shown = plan.plannedDesired ?? oldInput;
  const desired = shown ?? reported.desired;
  if (!stored) return [{ ...reported, desired, isRefreshed: false }];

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
