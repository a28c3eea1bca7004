// A refresh covers the whole stack, so before one is advised for a group, every other group is asked what it would do.
import { type ProgramGroup, quickStoredGroups } from "../match/groups";
import { placeOf, providerOfStored } from "../match/place";
import { OUTCOMES } from "../model/codes";
import { findFix, harmByRefresh } from "../model/fixes/search";
import { type Step, withSteps } from "../model/fixes/steps";
import type { Found } from "../model/live";
import type { AwsPlace } from "../model/locator";
import type { Plan } from "../model/plan";
import type { Provider, State } from "../model/resource";
import { known } from "../model/sizes";
import { type Change, type Pair, unchanged } from "../plan/change";
import { planOf } from "../plan/group-plan";
import type { Run } from "../run";
import { nextRunOf } from "./next-run";

/** A group that a refresh would harm. */
export interface RefreshHarm extends Pair {
  plan: Plan;
  place: AwsPlace;
  /** Undefined if the group could not be read in its own account, and then the harm is only possible. */
  live?: Found;
  /** What the refresh would leave. Undefined if AWS would refuse the group's update. */
  size?: number;
  /** What keeps it safe. */
  steps?: Step[];
}

export async function refreshHarmsIn(run: Run, changes: Change[]): Promise<RefreshHarm[]> {
  const state = await run.state.get();
  const pairs = changes.flatMap((change) => change.pairs.map((pair) => harmTo(run, state, change, pair)));
  const harms = (await Promise.all(pairs)).filter((harm) => harm !== undefined);
  // The engine shows resources in any order, and a message names only the first few.
  return harms.sort((one, other) => one.group.resource.urn.localeCompare(other.group.resource.urn));
}

/** `up` is shown one resource at a time, so there the state has to stand in for the rest of the program. */
export async function changesInState(run: Run, shownProviders: Provider[]): Promise<Change[]> {
  const state = await run.state.get();
  const changes: Change[] = [];
  for (const resource of state?.resources.values() ?? []) {
    const provider = providerOfStored(resource, state, shownProviders);
    const groups = quickStoredGroups(run, resource).filter((group) => !group.hasNoSize);
    changes.push(...groups.map((group) => unchanged(run, group, provider, state).change));
  }
  return changes;
}

async function harmTo(
  run: Run,
  state: State | undefined,
  change: Change,
  pair: Pair,
): Promise<RefreshHarm | undefined> {
  const { group, stored } = pair;
  const place = stored && placeOf(group, stored.resource.outputs, group.resource.provider, state);
  // A refresh sends nothing to an untouched template.
  if (!place || (change.effect === "untouched" && group.rules.atRest === "none")) return undefined;
  const plan = planOf(run, change, pair);
  const live = await run.aws.withReported(place, await run.aws.read(place, "any"), stored.sizes);
  if (live.status === "missing") return undefined;
  if (live.status !== "found") return possibleHarm(group, plan, place);

  const situation = nextRunOf(run, { ...pair, plan }, live);
  const harm = harmByRefresh(situation);
  if (!harm) return undefined;
  const steps = findFix(withSteps(situation, [{ action: "refresh" }]));
  return { ...pair, plan, place, live, steps, size: OUTCOMES[harm.code] === "shrinks" ? harm.size : undefined };
}

/** Any group that states its size and does not ignore it goes back to that size, if it has grown. */
function possibleHarm(group: ProgramGroup, plan: Plan, place: AwsPlace): RefreshHarm | undefined {
  const size = known(plan.sizes.desired);
  const isLeftAlone = plan.action === "left-out" || plan.ignored.desired || plan.transform.manages;
  if (size === undefined || isLeftAlone || !group.rules.hasSizeInputs) return undefined;
  return { group, plan, place, size, steps: [{ action: "ignore", names: ["desired"] }] };
}
