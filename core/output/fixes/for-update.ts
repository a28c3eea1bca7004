// The steps for a group that is updated in place.
import type { Verdict } from "../../check";
import type { Harm } from "../../model/codes";
import { known, mapSizes, type Sizes } from "../../model/sizes";
import { resizeCommand } from "../aws-command";
import { raiseMax, REFRESH, RUN_AGAIN, sizeFix, undoLowering } from "./steps";

export function updateSteps(verdict: Verdict & Harm, live: Sizes): string[] {
  const { plan, group } = verdict;
  const {
    min = 0,
    max = Infinity,
    desired,
  } = mapSizes((name) => (plan.ignored[name] ? undefined : known(plan.sizes[name])));
  const least = Math.max(live.desired, min);
  const isMaxTooLow = max < least;
  const isDesiredTooLow = desired !== undefined && desired < least;
  const isDesiredTooHigh = desired !== undefined && desired > max && !isMaxTooLow;
  const isDesiredWrong = isDesiredTooLow || isDesiredTooHigh;

  const stepsIf = (applies: boolean, step: string) => (applies ? [step] : []);
  const maxStep = stepsIf(isMaxTooLow, raiseMax(verdict, least));
  const sizeStep = stepsIf(isDesiredWrong, sizeFix(verdict, least));
  if (plan.sends !== "all-if-any") return [...sizeStep, ...maxStep];

  // All three sizes go out together here, so an ignored size has to be both fresh and inside the new bounds.
  const setDesired = `set ${group.rules.paths.desired} to ${least}`;
  const hasToGrow = least > live.desired;
  if (desired !== undefined && hasToGrow) return [...stepsIf(isDesiredWrong, setDesired), ...maxStep];

  // A refresh cannot be relied on to rewrite the old input that such a provider sends.
  if (plan.ignoredFrom === "old-input") {
    if (!plan.ignored.desired) return [...stepsIf(isDesiredWrong, setDesired), ...maxStep];
    const unignore = `take it out of ignoreChanges for this one update, and waive ${group.kind.ignorePolicy} if it objects`;
    return [`${setDesired}, ${unignore}`, ...maxStep];
  }

  const isEksLagging = verdict.code === "sends-stale" && verdict.isRefreshed === true;
  const resizeStep = stepsIf(isEksLagging || hasToGrow, resizeInAws(verdict, live, least));
  const refreshStep = stepsIf(verdict.areBoundsEdited === true || plan.ignored.desired, REFRESH);
  return [...sizeStep, ...maxStep, ...resizeStep, ...refreshStep];
}

function resizeInAws(verdict: Verdict, live: Sizes, size: number): string {
  const command = resizeCommand(verdict, live, size);
  const step = `set the group's desired size to ${size} in AWS`;
  return command ? `${step} with ${command}` : step;
}

/** For a group that keepLiveSize() manages. */
export function managedSteps(verdict: Verdict & Harm, live: Sizes): string[] {
  const { code, plan } = verdict;
  const steps: string[] = [];
  const undo = undoLowering(verdict);
  if (undo) steps.push(undo);
  if ((known(plan.sizes.max) ?? Infinity) < live.desired) steps.push(raiseMax(verdict, live.desired));
  if (steps.length > 0 || code === "out-of-bounds") return steps;
  return [plan.ignored.desired ? REFRESH : RUN_AGAIN];
}

/** For a group that the program holds down only by its max, as a scalable target does. */
export function maxSteps(verdict: Verdict & Harm, live: Sizes): string[] {
  const { plan, group, request, size, isRefreshed } = verdict;
  const least = Math.max(live.desired, request?.min ?? 0);
  const sendsStoredMax = plan.ignored.max && plan.action !== "replace";
  if (!sendsStoredMax) return (request?.max ?? size) < least ? [sizeFix(verdict, least)] : [];
  if (!isRefreshed && live.max >= least) return [REFRESH];
  return [`take ${group.rules.paths.max} out of ignoreChanges, and set it to at least ${least}`];
}
