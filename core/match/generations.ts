// Reads what is at stake when a stored group is deleted: the group itself, and any that failed replacements have left.
import type { Age } from "../aws/reader";
import { goneIfDeleted, type Live } from "../model/live";
import { carrierOf, areNodesInCluster, isEmpty, runningInPlaceOf } from "../model/load";
import type { AwsPlace } from "../model/locator";
import type { Provider } from "../model/resource";
import type { Run } from "../run";
import { asLastDeclared, leftoversOf, type StoredGroup } from "./groups";
import { placeOf, providerOfStored } from "./place";

/** One of the groups that a resource has in AWS. */
export interface Generation {
  group: StoredGroup;
  place?: AwsPlace;
  live: Live;
}

export interface Generations {
  newest: Generation;
  older: Generation[];
  /** The one that carries the load. If it has never started, its size is given as 0. */
  carrier: Generation;
}

/** An old group that an update deletes while the new one runs less. */
export interface Shortfall extends Generations {
  /** What the new group runs. */
  left: number;
}

const NAMELESS = { cause: "its name is a secret in the state", remedy: "check by hand that it is drained" };

/** `providers` are those that the engine has shown. */
export async function readGeneration(
  run: Run,
  group: StoredGroup,
  providers: (Provider | undefined)[],
  age?: Age,
): Promise<Generation> {
  const state = await run.state.get();
  const { resource, rules } = group;
  const place = placeOf(group, resource.outputs, providerOfStored(resource, state, providers), state);
  const live: Live = place ? await run.aws.read(place, age) : { status: "unreadable", ...(rules.nameless ?? NAMELESS) };
  return { group, place, live: goneIfDeleted(live, resource.awaitsReplacement) };
}

/** `own` is the reading of the newest group, without what it runs. */
export async function readGenerations(
  run: Run,
  own: Generation,
  providers: (Provider | undefined)[],
  age?: Age,
): Promise<Generations> {
  const readLeftover = async (group: StoredGroup) => withRunning(run, await readGeneration(run, group, providers, age));
  const [newest, ...older] = await Promise.all([
    withRunning(run, own),
    ...leftoversOf(run, own.group).map(readLeftover),
  ]);
  return { newest, older, carrier: emptyIfNeverStarted(run, carrierOf(newest, older)) };
}

async function withRunning(run: Run, generation: Generation): Promise<Generation> {
  const { group, place } = generation;
  const { failed, outputs, leftovers, isLeftover } = group.resource;
  if (!place) return generation;
  const inService = await run.aws.withInService(place, generation.live);
  const mayHaveFailed = failed || isLeftover || leftovers.length > 0 || !areNodesInCluster(outputs.status);
  const live = mayHaveFailed ? await run.aws.withStatus(place, inService) : inService;
  return { group, place, live: live.status === "found" ? { ...live, isLeftover } : live };
}

/** A group that runs nothing has nothing to lose, unless an autoscaler has asked for its size and it is about to start. */
function emptyIfNeverStarted(run: Run, generation: Generation): Generation {
  const { group, live } = generation;
  if (live.status !== "found" || live.running !== 0 || live.desiredInAws !== undefined) return generation;
  const { min, desired = min } = asLastDeclared(run, group).sizes;
  const hasNeverStarted = group.resource.failed || live.hasFailed || desired === live.sizes.desired;
  return hasNeverStarted ? { ...generation, live: { ...live, sizes: { ...live.sizes, desired: 0 } } } : generation;
}

/** For an update that creates no new group. Undefined if it loses nothing by deleting the older ones. */
export function shortfallOf(generations: Generations): Shortfall | undefined {
  const { newest, older, carrier } = generations;
  const hasNothingToLose = older.every(({ live }) => isEmpty(live)) || isEmpty(carrier.live);
  if (hasNothingToLose) return undefined;
  const left = runningInPlaceOf(carrier.live, newest.live);
  const isTakenOver = carrier.live.status === "found" && (carrier === newest || left >= carrier.live.sizes.desired);
  return isTakenOver ? undefined : { ...generations, left };
}
