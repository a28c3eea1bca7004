// Finds the groups that the stored state has and that this run deletes with no replacement.
import { kinds } from "../catalog";
import { type ProgramGroup, sameGroupIn, type StoredGroup, storedGroups } from "../match/groups";
import { decrypted } from "../match/in-state";
import { placeOf } from "../match/place";
import { goneIfDeleted, type Live } from "../model/live";
import type { AwsPlace } from "../model/locator";
import type { PolicyName } from "../model/policy-names";
import {
  dependenciesOf,
  type Provider,
  type Resource,
  type State,
  type StoredResource,
  storedSelf,
} from "../model/resource";
import { hasUnknown, once } from "../model/values";
import type { Change } from "../plan/change";
import type { Run } from "../run";
import { type AliasFix, areOfOneType, pairRenames, possibleAliasesOf, type Rename, renameOf } from "./renames";

/**
 * A stored group that goes. In an update, a "twinned" one has not been declared so far and looks like a new one, and a
 * "deleted" one has gone already.
 */
interface Loss {
  code: "removed" | "swapped" | "awaits-deletion" | "twinned" | "deleted";
  group: StoredGroup;
  /** The change of the resource that held the group, if that resource stays. */
  droppedBy?: Change;
}

export interface Removal extends Loss {
  provider?: Provider;
  place?: AwsPlace;
  live: Live;
  rename?: Rename;
  /** For a group that may have become one of several new ones: the alias to give the right one, for each type of them. */
  possibleAliases?: AliasFix[];
  /** For a twinned group: why the update's own preview does not count. */
  changesSincePreview?: string[];
  /** The program may still declare it, inside an apply() that a preview skips for an unknown value. */
  mayBeInApply?: boolean;
}

/** What the engine has shown of the program, by URN. */
export interface Shown {
  resources: Map<string, Resource>;
  providers: Map<string | undefined, Provider | undefined>;
}

const indexed = (resources: Resource[]): Shown => ({
  resources: new Map(resources.map((resource) => [resource.urn, resource])),
  providers: new Map(resources.map(({ provider }) => [provider?.urn, provider])),
});

const NAMELESS = { cause: "its name is a secret in the state", remedy: "check by hand that it is drained" };

/** `program` has each resource of the program that can hold groups, whether or not it holds any. */
export async function removalsOf(
  run: Run,
  preview: { changes: Change[]; resources: Resource[] },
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
  return measure(run, state, [...deleted, ...dropped], changes, indexed(preview.resources));
}

/** The groups that are dropped from a CloudFormation template. An update sees these before they are deleted. */
export async function removalsFrom(run: Run, change: Change): Promise<Removal[]> {
  const state = await run.state.get();
  return state ? measure(run, state, lossesThrough(run, change), [change], indexed([change.resource])) : [];
}

/** The groups that go if these `twins` are gone from the program. One of the `changes` may take a twin's place. */
export async function removalsOfTwins(
  run: Run,
  state: State,
  twins: StoredResource[],
  changes: Change[],
  shown: Shown,
  policy: PolicyName,
): Promise<Removal[]> {
  const losses = await Promise.all(twins.map((twin) => lossesIn(run, state, twin, "twinned", policy)));
  return measure(run, state, losses.flat(), changes, shown);
}

/** The stored resource that an import replaces with another group from AWS. */
function swappedOutBy({ resource, planned }: Change, state: State): StoredResource | undefined {
  const self = storedSelf(state, resource);
  return planned.status === "in-place" && planned.id !== self?.id ? self : undefined;
}

/** The groups that go if the program has dropped this resource. */
export async function lossesIn(
  run: Run,
  state: State,
  resource: StoredResource,
  code: Loss["code"],
  policy: PolicyName,
) {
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

async function measure(run: Run, state: State, losses: Loss[], changes: Change[], shown: Shown): Promise<Removal[]> {
  const newResources = changes.filter(({ resource, planned }) => {
    return planned.status !== "in-place" && !storedSelf(state, resource);
  });

  const { providers } = shown;
  const applySources = once(() => deployedWithUnknownOutputs(state, shown));

  const deleted = losses.filter(({ group }) => !group.outlivesRemoval);
  const successors = new Map<StoredGroup, ProgramGroup>();
  const unpaired = new Map<Change | undefined, ProgramGroup[]>();
  // A group in a template that stays can only be renamed within that template. Any other can only become a new resource.
  for (const holder of new Set(deleted.map(({ droppedBy }) => droppedBy))) {
    const removed = deleted.filter(({ code, droppedBy }) => droppedBy === holder && mayBeRenamed(code));
    const added = (holder ? [holder] : newResources).flatMap(newGroupsIn);
    const pairs = pairRenames(
      removed.map(({ group }) => group),
      added,
    );
    for (const [old, next] of pairs) successors.set(old, next);
    const paired = new Set(pairs.values());
    unpaired.set(
      holder,
      added.filter((group) => !paired.has(group)),
    );
  }

  async function removalOf(loss: Loss): Promise<Removal> {
    const { code, group, droppedBy } = loss;
    const provider = currentOrStoredProvider(group.resource, state, providers);
    const place = placeOf(group, group.resource.outputs, provider, state);
    const live = await readRemoved(run, group, place);
    const removal = { ...loss, provider, place, live };
    if (!mayBeRenamed(code)) return removal;

    const successor = successors.get(group);
    const rename = successor && renameOf(group, successor, state, shown.resources);
    if (code === "twinned" || live.status !== "found") return { ...removal, rename };
    const candidates =
      rename || droppedBy ? [] : (unpaired.get(undefined) ?? []).filter((next) => areOfOneType(group, next));
    const possibleAliases = possibleAliasesOf(group, candidates, state, shown.resources);
    // What depends on the group cannot have declared it.
    const mayHaveDeclaredIt = ({ dependencies }: StoredResource) => !dependencies.includes(group.resource.urn);
    return { ...removal, rename, possibleAliases, mayBeInApply: !droppedBy && applySources().some(mayHaveDeclaredIt) };
  }
  const removals = await Promise.all(deleted.map(removalOf));
  const areSucceeded = await Promise.all(removals.map((removal) => isSucceeded(run, state, removal, providers)));
  return removals.filter((_, index) => !areSucceeded[index]);
}

/**
 * A preview skips the apply() of an unknown value. The last update ran every apply() that declared a group, so its value
 * came from a resource that is deployed. The stack and a component only pass on the unknown values of others.
 */
function deployedWithUnknownOutputs(state: State, shown: Shown): StoredResource[] {
  const withUnknowns = [...shown.resources.values()].filter(({ provider, props }) => provider && hasUnknown(props));
  return withUnknowns.flatMap((resource) => storedSelf(state, resource) ?? []);
}

const mayBeRenamed = (code: Loss["code"]) => code === "removed" || code === "twinned";

const newGroupsIn = ({ pairs }: Change): ProgramGroup[] =>
  pairs.filter(({ stored }) => !stored).map(({ group }) => group);

/** Whether this is the old group of an unfinished replacement, and the new group is already as large. */
async function isSucceeded(run: Run, state: State, removal: Removal, providers: Shown["providers"]): Promise<boolean> {
  const { code, group, live } = removal;
  const resource = state.resources.get(group.resource.urn);
  if (code !== "awaits-deletion" || live.status !== "found" || !resource || resource.failed) return false;
  const successor = sameGroupIn(storedGroups(run, resource), group);
  const place =
    successor && placeOf(successor, resource.outputs, currentOrStoredProvider(resource, state, providers), state);
  const successorLive = place && (await run.aws.read(place));
  return successorLive?.status === "found" && successorLive.sizes.desired >= live.sizes.desired;
}

async function readRemoved(run: Run, group: StoredGroup, place: AwsPlace | undefined): Promise<Live> {
  const nameless: Live = { status: "unreadable", ...(group.rules.nameless ?? NAMELESS) };
  const live = place ? await run.aws.withInService(place, await run.aws.read(place)) : nameless;
  return goneIfDeleted(live, group.resource.awaitsReplacement);
}

/** A program drops a provider together with its last resource. Then only the state has the provider's settings. */
function currentOrStoredProvider(
  { providerUrn = "" }: StoredResource,
  state: State,
  shown: Shown["providers"],
): Provider | undefined {
  const current = shown.get(providerUrn);
  const stored = state.resources.get(providerUrn);
  return current ?? (stored && { urn: providerUrn, props: stored.inputs });
}
