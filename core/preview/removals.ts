// Finds the groups that the stored state has and that this run deletes with no replacement.
import { allStoredGroups, placeOf, type PlannedGroup, sameGroupIn, type StoredGroup, storedGroups } from "../match/groups";
import { kinds } from "../kinds";
import { onlyBounds } from "../kinds/kind";
import type { AwsPlace } from "../model/locator";
import { known, type Live } from "../model/plan";
import { type Provider, type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import type { PolicyName } from "../model/waivers";
import type { Preview } from "./survey";
import { revealed, revisionOf } from "../plan/change";
import type { Run } from "../run";

export interface Removal {
  code: "removed" | "swapped" | "awaits-deletion";
  group: StoredGroup;
  provider?: Provider;
  place?: AwsPlace;
  live: Live;
  /** A new, smaller group of the same type, which suggests a rename. */
  heir?: PlannedGroup & { start: number };
}

const NAMELESS = {
  kind: "unreadable" as const,
  cause: "its name is a secret in the state",
  remedy: "check by hand that it is drained",
};

/** `program` has each resource of the program that can hold groups, whether or not it holds any. */
export async function removalsOf(
  run: Run,
  preview: Preview,
  program: Resource[],
  policy: PolicyName,
): Promise<Removal[]> {
  const state = await run.state.get();
  if (!state) return [];
  const successors = new Map(program.map((resource) => [storedSelf(state, resource), [] as PlannedGroup[]]));
  for (const group of preview.groups) {
    const self = storedSelf(state, group.resource);
    successors.set(self, [...(successors.get(self) ?? []), group]);
  }
  const deleted = [...state.resources.values(), ...state.awaitingDeletion].map(async (resource) => {
    const kind = kinds.get(resource.type);
    if (kind?.policy !== policy || onlyBounds(kind)) return [];
    const kept = successors.get(resource);
    const isSwapped = kept?.some(({ planned }) => planned.fate === "kept" && planned.id !== resource.id);
    if ((kept && !isSwapped) || resource.retainOnDelete || storedGroups(run, resource).length === 0) return [];
    if (run.cli.flags().leavesOut(resource.urn, dependenciesOf(resource, state))) return [];
    const code = isSwapped ? "swapped" : state.awaitingDeletion.includes(resource) ? "awaits-deletion" : "removed";
    return allStoredGroups(run, await revealed(run, resource)).map((group) => ({ code, group }) as const);
  });
  const isMeant = ({ kind, resource }: StoredGroup) =>
    kind.policy === policy && !run.cli.flags().leavesOut(resource.urn);
  const staying = new Set([...successors.keys()].map((self) => self?.urn));
  const lost = [...(await Promise.all(deleted)).flat(), ...preview.dropped.filter(isMeant).map(removed)];
  return measured(run, state, lost, preview, staying);
}

/** The groups that leave the template of a resource that stays, which `up` too can see in time. */
export async function removalsFrom(run: Run, resource: Resource): Promise<Removal[]> {
  const { groups, dropped } = await revisionOf(run, resource);
  const state = dropped.length > 0 ? await run.state.get() : undefined;
  if (!state || run.cli.flags().leavesOut(resource.urn)) return [];
  return measured(
    run,
    state,
    dropped.map(removed),
    { groups, resources: [resource] },
    new Set([dropped[0]?.resource.urn]),
  );
}

const removed = (group: StoredGroup) => ({ code: "removed" as const, group });

function measured(
  run: Run,
  state: State,
  lost: Pick<Removal, "code" | "group">[],
  { groups, resources }: Pick<Preview, "groups" | "resources">,
  staying: Set<string | undefined>,
): Promise<Removal[]> {
  const newcomers = groups.flatMap((group) => {
    const [self, start] = [storedSelf(state, group.resource), known(group.sizes.desired ?? group.sizes.min)];
    const isNew = self ? !sameGroupIn(storedGroups(run, self), group) : group.planned.fate !== "kept";
    return isNew && start !== undefined ? { ...group, start, storedUrn: self?.urn } : [];
  });
  const measure = async ({ code, group }: (typeof lost)[number]) => {
    const provider = providerOf(group.resource, state, resources);
    const place = placeOf(group, group.resource.outputs, provider, state);
    const live = place ? await run.aws.read(place) : { ...NAMELESS, ...group.kind.nameless };
    const size = live.kind === "found" && code === "removed" ? live.sizes.desired : 0;
    // A resource that stays can only have renamed a group inside itself, and one that goes only to a new resource.
    const successor = staying.has(group.resource.urn) ? group.resource.urn : undefined;
    const heir = newcomers.find(
      (it) =>
        it.kind.paths === group.kind.paths &&
        it.kind.type === group.kind.type &&
        it.start < size &&
        it.storedUrn === successor,
    );
    return { code, group, provider, place, live, heir };
  };
  return Promise.all(lost.filter(({ group }) => !group.isRetained && !group.hasNoSize).map(measure));
}

function dependenciesOf(resource: StoredResource, state: State): string[] {
  const all = new Set(resource.dependencies);
  for (const urn of all) state.resources.get(urn)?.dependencies.forEach((next) => all.add(next));
  return [...all];
}

/** A provider goes with its last resource, and then only the state still has its settings. */
function providerOf({ providerUrn = "" }: StoredResource, state: State, resources: Resource[]) {
  const stored = state.resources.get(providerUrn);
  const current = resources.find(({ provider }) => provider?.urn === providerUrn)?.provider;
  return current ?? (stored && { urn: providerUrn, props: stored.inputs });
}
