// A fix is a list of steps. This file says what each step does to the next run, so that the forecast can try it out.
import type { Cascade, Cause } from "../plan";
import {
  type Situation,
  withIgnored,
  withPlan,
  withReplacement,
  withSize,
  withStart,
  withTransform,
} from "../situation";
import type { SizeName } from "../sizes";

export type Step =
  | { action: "refresh" }
  | { action: "untaint" }
  | { action: "ignore"; names: SizeName[] }
  | {
      action: "set";
      name: "desired" | "max";
      value: number;
      /** The min is raised to this along with the max. */
      min?: number;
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
  | { action: "await-start" }
  | { action: "stop-on-error" }
  | { action: "blue-green" }
  | { action: "keep-unit" }
  | { action: "hold-upgrade" }
  | { action: "skip-wait" }
  | { action: "call-transform" };

/** Whether the step sets or ignores the desired size, which the transform does by itself. */
export const isAboutDesiredSize = (step: Step): boolean =>
  (step.action === "set" && step.name === "desired") || (step.action === "ignore" && step.names.includes("desired"));

export const withSteps = (situation: Situation, steps: Step[]): Situation => steps.reduce(withStep, situation);

function withStep(situation: Situation, step: Step): Situation {
  const { plan, live, startsAtOldInput } = situation;
  switch (step.action) {
    case "refresh": {
      const refreshed = withPlan(situation, { refresh: "yes" });
      const movesStart = startsAtOldInput && !plan.transform.manages;
      return movesStart ? withStart(refreshed, "desired", live.sizes.desired) : refreshed;
    }
    case "untaint":
      return withReplacement(situation, { isForced: false });
    case "ignore":
      return step.names.reduce(withIgnored, situation);
    case "set": {
      const { name, value, min, unignores } = step;
      if (min !== undefined) return withStep(withSize(situation, "min", min), { ...step, min: undefined });
      if (unignores || !plan.ignored[name]) return withSize(situation, name, value);
      const keepsOldStart = startsAtOldInput && name === "desired";
      return keepsOldStart ? situation : withStart(situation, name, value);
    }
    case "resize-in-aws": {
      const { min, max } = live.sizes;
      const sizes = { min: Math.min(min, step.size), max: Math.max(max, step.size), desired: step.size };
      return { ...situation, live: { ...live, sizes, reported: undefined, desiredInAws: undefined } };
    }
    case "ignore-inputs":
      return withoutCauses(situation, step.inputs);
    case "break-cascade": {
      const { input = "", isOnlyAwaited } = step.cascade;
      const spared = withReplacement(situation, { cascade: undefined });
      return isOnlyAwaited ? withoutCauses(spared, [input]) : spared;
    }
    case "create-first":
      return withReplacement(situation, { order: "create-first" });
    case "await-start":
      return withReplacement(situation, { startsEmpty: false });
    case "stop-on-error":
      return withReplacement(situation, { continuesOnError: false });
    case "blue-green":
      return withPlan(situation, { action: "left-out" });
    case "keep-unit":
      return withPlan(situation, { counting: { ...plan.counting, unit: live.unit, weights: live.weights } });
    case "hold-upgrade":
      return withPlan(situation, { upgradesFirst: false });
    case "skip-wait":
      return withPlan(situation, { wait: undefined });
    case "call-transform":
      return withTransform(situation, { manages: true });
  }
}

/** The group is updated in place, unless something else replaces it too. */
function withoutCauses(situation: Situation, gone: string[]): Situation {
  const { causes, cascade } = situation.plan.replacement;
  const isGone = (cause: Cause) => cause.reason === "input" && gone.includes(cause.path);
  const isStillReplaced = cascade !== undefined || !causes.every(isGone);
  return isStillReplaced ? situation : withPlan(situation, { action: "update" });
}
