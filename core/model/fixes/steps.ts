// A fix is a list of steps. This file says what each step does to the next run, so that the forecast can try it out.
import { baselines } from "../baselines";
import type { Found } from "../live";
import type { Cascade, Plan, Refresh, StoredSizes } from "../plan";
import { clamp, known, type SizeName } from "../sizes";

export type Step =
  | { action: "refresh" }
  | { action: "ignore"; names: SizeName[] }
  | {
      action: "set";
      name: "desired" | "max";
      value: number;
      /** The size is also taken out of ignoreChanges. */
      unignores?: boolean;
      /** It is where a replacement starts. With `leavesRoom`, that is above the live size. */
      isForStart?: boolean;
      leavesRoom?: boolean;
    }
  | { action: "resize-in-aws"; size: number }
  | { action: "ignore-inputs"; inputs: string[] }
  | { action: "break-cascade"; cascade: Cascade }
  | { action: "create-first" }
  | { action: "keep-unit" }
  | { action: "call-transform" }
  /** Under keepLiveSize(), this sets a lowered size back to what the program said before. */
  | { action: "undo-lowering"; value: number };

/** All that the forecast takes for a group's next run. */
export interface Scene {
  plan: Plan;
  stored?: StoredSizes;
  live: Found;
  /** Before CLI 3.249, a new group starts at the old input of a nested size that is ignored. */
  startsAtOldInput?: boolean;
  /** What the program said before, if keepLiveSize() sends a size because the program has lowered it. */
  loweredFrom?: number;
}

/** The same program, run again. What this run's engine showed of its own state no longer counts. */
export function nextRunOf(scene: Scene): Scene {
  const { plan, stored, live } = scene;
  const isFromState = plan.ignoredFrom === "stored-output";
  const states = baselines(plan, stored, live);
  const refreshes = new Set(states.map(({ isRefreshed }): Refresh => (isRefreshed ? "yes" : "no")));
  const [onlyRefresh = "unknown"] = refreshes.size === 1 ? refreshes : [];
  const next: Plan = {
    ...plan,
    // A provider on the bridge compares with the outputs in every run.
    action: plan.action === "idle" && isFromState ? "update" : plan.action,
    sizes: plan.ignored.desired && isFromState ? { ...plan.sizes, desired: undefined } : plan.sizes,
    plannedDesired: undefined,
    refresh: onlyRefresh,
    // A doubt is about the sizes as they are now. If one outlasts the fix, the next run reports it.
    doubts: undefined,
  };

  // EKS can lag its Auto Scaling group for long, so the next refresh may read the size that this one has read.
  const refreshed = plan.ignored.desired && isFromState ? states.find(({ isRefreshed }) => isRefreshed) : undefined;
  const reported = refreshed ? { ...(live.reported ?? live.sizes), desired: refreshed.desired } : live.reported;
  return { ...scene, plan: next, live: { ...live, reported } };
}

export function withSteps(scene: Scene, steps: Step[]): Scene {
  const edited = steps.reduce(withStep, scene);
  const isCalled = steps.some(({ action }) => action === "call-transform");
  const isMaxRaised = steps.some((step) => step.action === "set" && step.name === "max");
  // Where keepLiveSize() has chosen to ignore the size, only a higher max changes its mind.
  const decidesAnew = scene.plan.isManagedByTransform && (!scene.plan.ignored.desired || isMaxRaised);
  const sendsLiveSize = isCalled || (decidesAnew && edited.loweredFrom === undefined);
  return sendsLiveSize ? withLiveSize(edited) : edited;
}

function withStep(scene: Scene, step: Step): Scene {
  const { plan, stored, live } = scene;
  switch (step.action) {
    case "refresh": {
      const refreshed = withPlan(scene, { refresh: "yes" });
      return scene.startsAtOldInput ? withStart(refreshed, "desired", live.sizes.desired) : refreshed;
    }
    case "ignore": {
      const ignored = { ...plan.ignored };
      const sizes = { ...plan.sizes };
      for (const name of step.names) {
        ignored[name] = true;
        sizes[name] = plan.ignoredFrom === "old-input" ? (stored?.inputs ?? sizes)[name] : undefined;
      }
      return withPlan(scene, { ignored, sizes });
    }
    case "set": {
      const keepsOldStart = scene.startsAtOldInput && step.name === "desired";
      const started = keepsOldStart ? scene : withStart(scene, step.name, step.value);
      return plan.ignored[step.name] && !step.unignores ? started : withSize(started, step.name, step.value);
    }
    case "resize-in-aws": {
      const { min, max } = live.sizes;
      const sizes = { min: Math.min(min, step.size), max: Math.max(max, step.size), desired: step.size };
      return { ...scene, live: { ...live, sizes, reported: undefined } };
    }
    case "ignore-inputs":
      return withoutCauses(scene, step.inputs);
    case "break-cascade": {
      const { input = "", isOnlyAwaited } = step.cascade;
      const spared = withPlan(scene, { replacement: { ...plan.replacement, cascade: undefined } });
      return isOnlyAwaited ? withoutCauses(spared, [input]) : spared;
    }
    case "create-first":
      return withPlan(scene, { replacement: { ...plan.replacement, order: "create-first" } });
    case "keep-unit":
      return withPlan(scene, { unit: live.unit, weights: live.weights });
    case "undo-lowering":
      return { ...scene, loweredFrom: undefined };
    case "call-transform":
      return withPlan(scene, { isManagedByTransform: true });
  }
}

/** The group is updated in place, unless something else replaces it too. */
function withoutCauses(scene: Scene, gone: string[]): Scene {
  const { causes, cascade } = scene.plan.replacement;
  const isStillReplaced = cascade !== undefined || causes.some((cause) => !gone.includes(cause));
  return isStillReplaced ? scene : withPlan(scene, { action: "update" });
}

/** As keepLiveSize() puts it in, held to the program's bounds. */
function withLiveSize(scene: Scene): Scene {
  const { plan, live } = scene;
  const { min, max } = plan.action === "replace" ? plan.replacement.start : boundsInPlace(plan);
  const size = clamp(live.sizes.desired, known(min) ?? 0, known(max) ?? Infinity);
  return withStart(withSize(scene, "desired", size), "desired", size);
}

const boundsInPlace = ({ sizes, ignored }: Plan) => ({
  min: ignored.min ? undefined : sizes.min,
  max: ignored.max ? undefined : sizes.max,
});

const withPlan = (scene: Scene, changes: Partial<Plan>): Scene => ({ ...scene, plan: { ...scene.plan, ...changes } });

function withSize(scene: Scene, name: SizeName, value: number): Scene {
  const { sizes, ignored, action } = scene.plan;
  return withPlan(scene, {
    sizes: { ...sizes, [name]: value },
    ignored: { ...ignored, [name]: false },
    action: action === "idle" ? "update" : action,
  });
}

function withStart(scene: Scene, name: SizeName, value: number): Scene {
  const { replacement } = scene.plan;
  return withPlan(scene, { replacement: { ...replacement, start: { ...replacement.start, [name]: value } } });
}
