// All that the model knows of one group's run. The transform decides on it, and the search tries fixes out on it.
import type { Found, Live } from "./live";
import type { Plan, StoredSizes } from "./plan";
import type { Said } from "./program-record";
import type { PlannedSize, SizeName } from "./sizes";

export interface Situation<L extends Live = Found> {
  plan: Plan;
  stored?: StoredSizes;
  live: L;
  /** What the program said at the last update, by the record of keepLiveSize(). Without it, no size counts as edited. */
  said?: Said;
  /** Before CLI 3.249, a new group starts at the old input of a nested size that is ignored. */
  startsAtOldInput?: boolean;
}

export function withPlan<L extends Live>(situation: Situation<L>, changes: Partial<Plan>): Situation<L> {
  return { ...situation, plan: { ...situation.plan, ...changes } };
}

export function withReplacement<L extends Live>(situation: Situation<L>, changes: Partial<Plan["replacement"]>) {
  return withPlan(situation, { replacement: { ...situation.plan.replacement, ...changes } });
}

export function withTransform<L extends Live>(situation: Situation<L>, changes: Partial<Plan["transform"]>) {
  return withPlan(situation, { transform: { ...situation.plan.transform, ...changes } });
}

/** Changes where a replacement starts, and nothing that an update in place sends. */
export function withStart<L extends Live>(situation: Situation<L>, name: SizeName, value: PlannedSize) {
  return withPlan(situation, { program: { ...situation.plan.program, [name]: value } });
}

/** The program states this size, and does not ignore it. */
export function withSize<L extends Live>(situation: Situation<L>, name: SizeName, value: PlannedSize) {
  const { sizes, ignored, action } = situation.plan;
  return withPlan(withStart(situation, name, value), {
    sizes: { ...sizes, [name]: value },
    ignored: { ...ignored, [name]: false },
    action: action === "idle" ? "update" : action,
  });
}

export function withIgnored<L extends Live>(situation: Situation<L>, name: SizeName) {
  const { plan, stored } = situation;
  const shown = plan.ignoredFrom === "old-input" ? (stored?.inputs ?? plan.sizes)[name] : undefined;
  return withPlan(situation, { sizes: { ...plan.sizes, [name]: shown }, ignored: { ...plan.ignored, [name]: true } });
}
