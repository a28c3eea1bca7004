// Finds the groups that the stored state has and that this run deletes with no replacement.
import { isSameGroup, placeOf, type PlannedGroup, type StoredGroup, storedGroups } from "./groups";
import { known, type Live } from "./model/plan";
import { type Provider, type Resource, type State, type StoredResource, storedSelf } from "./model/resource";
import type { Preview } from "./preview";
import type { Run } from "./run";

export interface Removal {
  code: "removed" | "swapped" | "awaits-deletion";
  group: StoredGroup;
  provider?: Provider;
  live: Live;
  /** A new, smaller group of the same type, which suggests a rename. */
  heir?: PlannedGroup & { start: number };
}

const NAMELESS: Live = {
  kind: "unreadable",
  cause: "its name is a secret in the state",
  remedy: "check by hand that it is drained",
};

/** `program` has each resource of the program that can hold groups, whether or not it holds any. */
export async function removalsOf(run: Run, preview: Preview, program: Resource[]): Promise<Removal[]> {
  const state = await run.state.get();
  if (!state) return [];
  const successors = new Map(program.map((resource) => [storedSelf(state, resource), [] as PlannedGroup[]]));
  for (const group of preview.groups) {
    const self = storedSelf(state, group.resource);
    successors.set(self, [...(successors.get(self) ?? []), group]);
  }
  const newcomers = preview.groups.flatMap((group) => {
    const [self, start] = [storedSelf(state, group.resource), known(group.sizes.desired ?? group.sizes.min)];
    const isNew = self
      ? !storedGroups(run, self).some((old) => isSameGroup(old, group))
      : group.planned.fate !== "kept";
    return isNew && start !== undefined ? { ...group, start } : [];
  });

  const lost = [...state.resources.values(), ...state.awaitingDeletion].flatMap((resource) => {
    const groups = storedGroups(run, resource);
    if (groups.length === 0) return [];
    const kept = successors.get(resource);
    const isSwapped = kept?.some(({ planned }) => planned.fate === "kept" && planned.id !== resource.id);
    // A CloudFormation stack can stay and yet lose a group.
    if (kept && !isSwapped) {
      const dropped = groups.filter((group) => group.part && !kept.some((other) => isSameGroup(other, group)));
      return dropped.map((group) => ({ code: "removed" as const, group }));
    }
    if (resource.retainOnDelete || run.cli.flags().leavesOut(resource.urn, dependenciesOf(resource, state))) return [];
    const code = isSwapped ? "swapped" : state.awaitingDeletion.includes(resource) ? "awaits-deletion" : "removed";
    return groups.map((group) => ({ code, group }) as const);
  });
  return Promise.all(
    lost.map(async ({ code, group }) => {
      const provider = providerOf(group.resource, state, preview.resources);
      const place = placeOf(group, group.resource.outputs, provider, state);
      const live = place ? await run.aws.read(place) : NAMELESS;
      const size = live.kind === "found" && code === "removed" ? live.sizes.desired : 0;
      // A resource that stays can only have renamed a group inside itself, and one that goes only to a new resource.
      const successor = successors.has(group.resource) ? group.resource : undefined;
      const heir = newcomers.find(
        (it) => it.kind === group.kind && it.start < size && storedSelf(state, it.resource) === successor,
      );
      return { code, group, provider, live, heir };
    }),
  );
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
