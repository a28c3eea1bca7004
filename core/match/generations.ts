// Reads what is at stake when a stored group is deleted: the group itself, and any that failed replacements have left.
import type { Age } from "../aws/reader";
import { type Found, goneIfDeleted, type Live } from "../model/live";
import { carrierOf, isEmpty, isTakenOver, mayNotHaveJoined, runningInPlaceOf } from "../model/load";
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
  /** Here and in `carrier`, a group that has nothing to lose is given a size of 0. */
  older: Generation[];
  /** The one that carries the load. */
  carrier: Generation;
}

/** An old group that an update deletes while the new one runs less. */
export interface Shortfall extends Generations {
  /** The older group that would be lost, or a group that cannot be read. The `carrier` can differ, as it may be the newest. */
  old: Generation;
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
  const [newest, ...leftovers] = await Promise.all([
    withRunning(run, own),
    ...leftoversOf(run, own.group).map(readLeftover),
  ]);
  const older = leftovers.map((leftover) => emptyIfNothingToLose(run, leftover));
  return { newest, older, carrier: carrierOf(emptyIfNothingToLose(run, newest), older) };
}

async function withRunning(run: Run, generation: Generation): Promise<Generation> {
  const { group, place } = generation;
  const { failed, outputs, leftovers, isLeftover } = group.resource;
  if (!place) return generation;
  const inService = await run.aws.withInService(place, generation.live);
  const mayHaveFailed = failed || isLeftover || leftovers.length > 0 || mayNotHaveJoined(outputs.status);
  const live = mayHaveFailed ? await run.aws.withStatus(place, inService) : inService;
  return { group, place, live: live.status === "found" ? { ...live, isLeftover } : live };
}

function emptyIfNothingToLose(run: Run, generation: Generation): Generation {
  const { group, live } = generation;
  if (live.status !== "found") return generation;
  const hasNothingToLose = live.eksStatus === "DELETING" || hasNeverStarted(run, group, live);
  if (!hasNothingToLose) return generation;
  return { ...generation, live: { ...live, running: 0, sizes: { ...live.sizes, desired: 0 } } };
}

/** A group may also run nothing because its only instance or task is being replaced, or an autoscaler has just woken it. */
function hasNeverStarted(run: Run, group: StoredGroup, live: Found): boolean {
  if (live.running !== 0 || live.desiredInAws !== undefined) return false;
  if (group.resource.failed || live.eksStatus === "CREATE_FAILED") return true;
  const { min, desired = min } = asLastDeclared(run, group).sizes;
  return desired === live.sizes.desired && !live.hasUnready;
}

/** For an update that creates no new group. Undefined if it loses nothing by deleting the older ones. */
export function shortfallOf(generations: Generations): Shortfall | undefined {
  const { newest, older } = generations;
  const [first, ...others] = older.filter(({ live }) => !isEmpty(live) && !isTakenOver(live, newest.live));
  if (!first) return undefined;
  const isNewestRead = newest.live.status === "found" || newest.live.status === "missing";
  const old = isNewestRead ? carrierOf(first, others) : newest;
  return { ...generations, old, left: runningInPlaceOf(old.live, newest.live) };
}
