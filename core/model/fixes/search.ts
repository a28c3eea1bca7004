// Finds a fix by trying steps out. Nothing is advised unless the forecast, with it applied, ends where the advice says.
import { isSafeAtRest } from "../at-rest";
import { type Forecast, OUTCOMES } from "../codes";
import { forecast } from "../forecast";
import { afterTransform } from "../keep/after-transform";
import { isFixedService } from "../keep/program-edit";
import { hasAutoscaler } from "../plan";
import type { Situation } from "../situation";
import { BOUNDS, known } from "../sizes";
import {
  type Candidate,
  candidatesFor,
  forWait,
  growthCandidatesFor,
  lastingCandidatesFor,
  leastSizeOf,
  wereBoundsRaised,
} from "./candidates";
import { isAboutDesiredSize, type Step, withSteps } from "./steps";

const REFRESH: Step = { action: "refresh" };

/** The cheapest steps that keep the live size. No steps at all means that running again is enough. */
export function findFix(situation: Situation): Step[] | undefined {
  // Only keepLiveSize() gives the same program another outcome in the next run. For any other group, a forecast that
  // is safe with no step has lost sight of the harm, and would pass any step at all.
  if (!situation.plan.transform.manages && keepsSize(situation, [])) return undefined;
  const holds = (steps: Step[]) => keepsSize(situation, steps) && !fightsAutoscaler(situation, steps);
  // Another group's fix may call for a refresh, so one that holds with it and without it is better.
  const holdsEitherWay = (steps: Step[]) => holds(steps) && holds([...steps, REFRESH]);
  return search(candidatesFor(situation), [holdsEitherWay, holds]);
}

/** A count that is copied into the program and not ignored is sent again by a later release, wherever the autoscaler is then. */
function fightsAutoscaler(situation: Situation, steps: Step[]): boolean {
  const setsSize = steps.some((step) => step.action === "set" && step.name === "desired");
  return hasAutoscaler(situation.plan) && setsSize && !withSteps(situation, steps).plan.ignored.desired;
}

/** The fix for a group whose bounds have been raised in AWS, if a schedule has done that. Nothing shows whether one has. */
export function findFixIfScheduled(situation: Situation): Step[] | undefined {
  const { action, ignored, rules } = situation.plan;
  const canIgnoreBounds = rules.hasSizeInputs && action !== "replace" && !ignored.max;
  if (!canIgnoreBounds || !wereBoundsRaised(situation)) return undefined;
  const ignoring: Step = { action: "ignore", names: BOUNDS };
  const others = keepsSize(situation, [ignoring]) ? [] : findFix(withSteps(situation, [ignoring]));
  return others && [ignoring, ...others];
}

/** The cheapest steps that take a group at rest out of its risk, and if possible still do once it has grown. */
export function findCure(situation: Situation): Step[] | undefined {
  const holds = (steps: Step[]) => isSafeAtRest(withSteps(situation, steps));
  return search(lastingCandidatesFor(situation), [(steps) => holds(steps) && isLasting(situation, steps), holds]);
}

export const isLasting = (situation: Situation, steps: Step[]): boolean =>
  isSafeAtRest(grown(withSteps(situation, steps)));

/** The group at its max in AWS. A service has none of its own, and grows by one. */
function grown(situation: Situation): Situation {
  const { sizes } = situation.live;
  const desired = Number.isFinite(sizes.max) ? sizes.max : sizes.desired + 1;
  return { ...situation, live: { ...situation.live, sizes: { ...sizes, desired }, reported: undefined } };
}

/** The same fix with keepLiveSize() in the place of its steps for the desired size, if that keeps the live size too. */
export function findFixWithTransform(situation: Situation, fix: Step[]): Step[] | undefined {
  const { canManage, manages } = situation.plan.transform;
  // The transform reads no scalable target, and would take this service for one that its program sizes.
  const isMistaken = hasAutoscaler(situation.plan) && isFixedService(situation);
  if (!canManage || manages || isMistaken) return undefined;
  const call: Step = { action: "call-transform" };
  const others = fix.filter((step) => !isAboutDesiredSize(step));
  // A call that takes the place of no step would only be more to do.
  const candidates = others.length < fix.length ? [[call], [call, ...others]] : [[call]];
  return candidates.find((steps) => keepsSize(situation, steps));
}

/** The desired size that would keep the live one, with no other step. */
export function findRaise(situation: Situation): number | undefined {
  const value = leastSizeOf(situation);
  return keepsSize(situation, [{ action: "set", name: "desired", value }]) ? value : undefined;
}

/** The cheapest steps after which the group runs that many nodes. */
export function findGrowth(situation: Situation, size: number): Step[] | undefined {
  const reaches = (steps: Step[]) => {
    const result = forecastWith(situation, steps);
    return result.code === "keeps" && !result.mayHang && (result.size ?? 0) >= size;
  };
  return search(growthCandidatesFor(situation, size), [reaches]);
}

/** The way to the program's max, for a group above it whose update would not end there by itself. */
export function findScaleDown(situation: Situation): { size: number; steps: Step[] } | undefined {
  const { plan, live } = situation;
  const size = known(plan.sizes.max) ?? Infinity;
  if (plan.action === "replace" || plan.ignored.max || size >= live.sizes.desired) return undefined;
  const inAws: Step[] = [{ action: "resize-in-aws", size }, REFRESH];
  const endsThere = (more: Step[]) => {
    const result = forecastWith(situation, [...more, ...inAws]);
    return result.code === "keeps" && !result.mayHang && result.size === size;
  };
  const more = search(forWait(situation), [endsThere]);
  return more && { size, steps: [...more, ...inAws] };
}

/** What a refresh would do to a group that the run without one does not harm in that way. */
export function harmByRefresh(situation: Situation): Forecast | undefined {
  const isHarmed = ({ code }: Forecast) => OUTCOMES[code] === "shrinks" || OUTCOMES[code] === "refused";
  const refreshed = forecastWith(situation, [REFRESH]);
  return isHarmed(refreshed) && !isHarmed(forecastWith(situation, [])) ? refreshed : undefined;
}

function forecastWith(situation: Situation, steps: Step[]): Forecast {
  const { plan, stored, live } = afterTransform(withSteps(situation, steps));
  return forecast(plan, stored, live);
}

function keepsSize(situation: Situation, steps: Step[]): boolean {
  const result = forecastWith(situation, steps);
  // What this preview does not know is a finding of its own, and is enforced by the update.
  if (result.code === "unverified") return result.problem.isKnownInUpdate === true;
  if (result.code === "keeps" && result.mayHang) return false;
  const { code, size = Infinity } = result;
  const passes = OUTCOMES[code] === "safe" || code === "deferred";
  return passes && size >= situation.live.sizes.desired;
}

/** The cheapest steps that meet the first goal that any can meet. */
function search(candidates: Candidate[], goals: ((steps: Step[]) => boolean)[]): Step[] | undefined {
  const fixes = cheapestFirst(candidates);
  for (const goal of goals) {
    const fix = fixes.find(goal);
    if (fix) return fix;
  }
  return undefined;
}

/** Every combination of the candidates, each in their order. */
function cheapestFirst(candidates: Candidate[]): Step[][] {
  let combinations = [{ steps: [] as Step[], cost: 0 }];
  for (const { step, cost } of candidates) {
    const extended = combinations.map((shorter) => ({ steps: [...shorter.steps, step], cost: shorter.cost + cost }));
    combinations = [...combinations, ...extended];
  }
  return combinations.sort((one, other) => one.cost - other.cost).map(({ steps }) => steps);
}
