// Finds the groups that the stored state has and that this run deletes with no replacement.
import { kinds } from "../kinds";
import { type ProgramGroup, type StoredGroup, storedGroups } from "../match/groups";
import { decrypted } from "../match/in-state";
import { placeOf } from "../match/place";
import { type Live, MISSING } from "../model/live";
import type { AwsPlace } from "../model/locator";
import { type Provider, type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import { known } from "../model/sizes";
import type { PolicyName } from "../model/waivers";
import type { Change } from "../plan/change";
import type { Run } from "../run";
import type { Preview } from "./survey";

/** A stored group that goes. */
interface Loss {
  code: "removed" | "swapped" | "awaits-deletion";
  group: StoredGroup;
  /** The change of the resource that held the group, if that resource stays. */
  droppedBy?: Change;
}

export interface Removal extends Loss {
  provider?: Provider;
  place?: AwsPlace;
  live: Live;
  /** A new, smaller group of the same type, which suggests a rename. */
  renamedTo?: { group: ProgramGroup; start: number };
}

const NAMELESS = { cause: "its name is a secret in the state", remedy: "check by hand that it is drained" };

/** `program` has each resource of the program that can hold groups, whether or not it holds any. */
export async function removalsOf(
  run: Run,
  preview: Preview,
  program: Resource[],
  policy: PolicyName,
): Promise<Removal[]> {
  const state = await run.state.get();
  if (!state) return [];
  const changes = preview.changes.filter(({ kind }) => kind.policy === policy);
  const declared = [...program, ...changes.map(({ resource }) => resource)];
  const staying = new Set(declared.map((resource) => storedSelf(state, resource)));
  const swapped = new Set(changes.map((change) => swappedOutBy(change, state)));

  const lossesOf = (resource: StoredResource, code: Loss["code"]) => lossesIn(run, state, resource, code, policy);
  const deletions = state.awaitingDeletion.map((resource) => lossesOf(resource, "awaits-deletion"));
  for (const resource of state.resources.values()) {
    if (swapped.has(resource)) deletions.push(lossesOf(resource, "swapped"));
    else if (!staying.has(resource)) deletions.push(lossesOf(resource, "removed"));
  }
  const deleted = (await Promise.all(deletions)).flat();
  const dropped = changes.flatMap((change) => lossesThrough(run, change));
  return measure(run, state, [...deleted, ...dropped], changes, preview.resources);
}

/** The groups that leave the template of a resource that stays, which `up` too can see in time. */
export async function removalsFrom(run: Run, change: Change): Promise<Removal[]> {
  const state = await run.state.get();
  return state ? measure(run, state, lossesThrough(run, change), [change], [change.resource]) : [];
}

/** The stored resource in whose place an import puts another. */
function swappedOutBy({ resource, planned }: Change, state: State): StoredResource | undefined {
  const self = storedSelf(state, resource);
  return planned.status === "in-place" && planned.id !== self?.id ? self : undefined;
}

async function lossesIn(run: Run, state: State, resource: StoredResource, code: Loss["code"], policy: PolicyName) {
  const kind = kinds.get(resource.type);
  if (kind?.policy !== policy) return [];
  const isLeftInAws = !kind.ownsGroups || resource.retainOnDelete;
  if (isLeftInAws || run.cli.flags().leavesOut(resource.urn, dependenciesOf(resource, state))) return [];
  const readable = kind.needsDecrypting(resource.outputs, run.memo) ? await decrypted(run, resource) : resource;
  return storedGroups(run, readable).map((group): Loss => ({ code, group }));
}

function lossesThrough(run: Run, change: Change): Loss[] {
  if (run.cli.flags().leavesOut(change.resource.urn)) return [];
  return change.dropped.map((group) => ({ code: "removed", group, droppedBy: change }));
}

function measure(run: Run, state: State, losses: Loss[], changes: Change[], shown: Resource[]): Promise<Removal[]> {
  const newResources = changes.filter(({ resource, planned }) => {
    return planned.status !== "in-place" && !storedSelf(state, resource);
  });

  async function removalOf(loss: Loss): Promise<Removal> {
    const { code, group, droppedBy } = loss;
    const provider = providerOf(group.resource, state, shown);
    const place = placeOf(group, group.resource.outputs, provider, state);
    const live = await readRemoved(run, group, place);
    const removal = { ...loss, provider, place, live };
    if (code !== "removed" || live.status !== "found") return removal;
    // A resource that stays can only have renamed a group inside itself, and one that goes only to a new resource.
    return {
      ...removal,
      renamedTo: smallerNewGroup(group, live.sizes.desired, droppedBy ? [droppedBy] : newResources),
    };
  }
  const deleted = losses.filter(({ group }) => !group.inTemplate?.outlivesRemoval && !group.hasNoSize);
  return Promise.all(deleted.map(removalOf));
}

async function readRemoved(run: Run, group: StoredGroup, place: AwsPlace | undefined): Promise<Live> {
  if (!place) return { status: "unreadable", ...(group.rules.wording.nameless ?? NAMELESS) };
  return group.resource.awaitsReplacement ? MISSING : run.aws.read(place);
}

function smallerNewGroup(old: StoredGroup, liveSize: number, changes: Change[]): Removal["renamedTo"] {
  for (const { group, stored } of changes.flatMap(({ pairs }) => pairs)) {
    const isSameType = group.kind === old.kind && group.rules.paths === old.rules.paths;
    if (stored || !isSameType) continue;
    const start = known(group.sizes.desired ?? group.sizes.min);
    if (start !== undefined && start < liveSize) return { group, start };
  }
  return undefined;
}

function dependenciesOf(resource: StoredResource, state: State): string[] {
  const all = new Set(resource.dependencies);
  // A set's iterator also visits what is added along the way.
  for (const urn of all) state.resources.get(urn)?.dependencies.forEach((next) => all.add(next));
  return [...all];
}

/** A provider goes with its last resource, and then only the state still has its settings. */
function providerOf({ providerUrn = "" }: StoredResource, state: State, shown: Resource[]): Provider | undefined {
  const current = shown.find(({ provider }) => provider?.urn === providerUrn)?.provider;
  const stored = state.resources.get(providerUrn);
  return current ?? (stored && { urn: providerUrn, props: stored.inputs });
}
