// Finds a fix by trying steps out. Nothing is advised unless the forecast, with it applied, ends where the advice says.
import { type Forecast, OUTCOMES } from "../codes";
import { forecast } from "../forecast";
import { known } from "../sizes";
import { type Candidate, candidatesFor } from "./candidates";
import { type Scene, type Step, withSteps } from "./steps";

const REFRESH: Step = { action: "refresh" };

/** The cheapest steps that keep the live size. No steps at all means that running again is enough. */
export function findFix(scene: Scene, canIgnore: boolean): Step[] | undefined {
  // Only keepLiveSize() gives the same program another outcome in the next run. For any other group, a forecast that
  // is safe with no step has lost sight of the harm, and would pass any step at all.
  if (!scene.plan.isManagedByTransform && keepsSize(scene, [])) return undefined;
  const fixes = cheapestFirst(candidatesFor(scene, canIgnore));
  // Another group's fix may call for a refresh, so one that holds with it and without it is better.
  const holdsEitherWay = (steps: Step[]) => keepsSize(scene, steps) && keepsSize(scene, [...steps, REFRESH]);
  return fixes.find(holdsEitherWay) ?? fixes.find((steps) => keepsSize(scene, steps));
}

/** Whether keepLiveSize() would keep the live size, with no other step. */
export const isCuredByTransform = (scene: Scene): boolean => keepsSize(scene, [{ action: "call-transform" }]);

/** The way to the program's max, for a group above it whose update would not end there by itself. */
export function findScaleDown(scene: Scene): { size: number; steps: Step[] } | undefined {
  const { plan, live } = scene;
  const size = known(plan.sizes.max) ?? Infinity;
  if (plan.action === "replace" || plan.ignored.max || size >= live.sizes.desired) return undefined;
  const steps: Step[] = [{ action: "resize-in-aws", size }, REFRESH];
  const result = forecastWith(scene, steps);
  return result.code === "keeps" && result.size === size ? { size, steps } : undefined;
}

/** What a refresh would do to a group that the run without one does not harm in that way. */
export function harmByRefresh(scene: Scene): Forecast | undefined {
  const isHarmed = ({ code }: Forecast) => OUTCOMES[code] === "shrinks" || OUTCOMES[code] === "refused";
  const refreshed = forecastWith(scene, [REFRESH]);
  return isHarmed(refreshed) && !isHarmed(forecastWith(scene, [])) ? refreshed : undefined;
}

function forecastWith(scene: Scene, steps: Step[]): Forecast {
  const { plan, stored, live } = withSteps(scene, steps);
  return forecast(plan, stored, live);
}

function keepsSize(scene: Scene, steps: Step[]): boolean {
  const result = forecastWith(scene, steps);
  // What this preview does not know is a finding of its own, and is enforced by the update.
  if (result.code === "unverified") return result.problem.isKnownInUpdate === true;
  const { code, size = Infinity } = result;
  const passes = OUTCOMES[code] === "safe" || code === "deferred";
  return passes && size >= scene.live.sizes.desired;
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
