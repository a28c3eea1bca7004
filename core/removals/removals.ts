// Finds the groups that the stored state has and that this run deletes with no replacement.
import { kinds } from "../catalog";
import { readGeneration, readGenerations } from "../match/generations";
import { deletedGroupsOf, type ProgramGroup, type StoredGroup } from "../match/groups";
import { decrypted } from "../match/in-state";
import type { Live } from "../model/live";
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
  code: "removed" | "swapped" | "twinned" | "deleted";
  group: StoredGroup;
  /** The change of the resource that held the group, if that resource stays. */
  droppedBy?: Change;
}

export interface Removal extends Loss {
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
  const deletions: Promise<Loss[]>[] = [];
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
  if (!kind.ownsGroups || run.cli.flags().leavesOut(resource.urn, dependenciesOf(resource, state))) return [];
  const readable = kind.needsDecrypting(resource.outputs, run.memo) ? await decrypted(run, resource) : resource;
  return deletedGroupsOf(run, [readable, ...readable.leftovers]).map((group): Loss => ({ code, group }));
}

function lossesThrough(run: Run, change: Change): Loss[] {
  if (run.cli.flags().leavesOut(change.resource.urn)) return [];
  return change.dropped.map((group) => ({ code: "removed", group, droppedBy: change }));
}

async function measure(run: Run, state: State, losses: Loss[], changes: Change[], shown: Shown): Promise<Removal[]> {
  const newResources = changes.filter(({ resource, planned }) => {
    return planned.status !== "in-place" && !storedSelf(state, resource);
  });

  const providers = [...shown.providers.values()];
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
    const { carrier } = await readGenerations(run, await readGeneration(run, group, providers), providers);
    const { place, live } = carrier;
    const removal = { ...loss, place, live };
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
  return Promise.all(deleted.map(removalOf));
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
