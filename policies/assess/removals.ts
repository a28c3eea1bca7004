// Finds the groups that the stored state has and the program no longer does.
import { commandLine } from "../command-line";
import type { Live } from "../forecast/types";
import { groupTypes } from "../groups";
import type { Group, GroupType } from "../groups/group";
import { readLive } from "../live";
import type { Props, Resource } from "../resource";
import { type State, type StoredResource, storedTwin } from "../state";
import { targetOf } from "./targets";

export interface Removal {
  stored: StoredResource;
  type: GroupType;
  part?: string;
  live: Live;
  /** A new, smaller group of the same type, which suggests a rename. */
  heir?: { resource: Resource; part?: string; size: number };
}

export const groupsOf = ({ type, props }: { type: string; props: Props }): Group[] =>
  groupTypes.get(type)?.groups(props) ?? [];

export async function removalsOf(state: State, resources: Resource[]): Promise<Removal[]> {
  const successors = new Map(resources.map((resource) => [storedTwin(state, resource), resource]));
  const removed = [...state.resources.values()].flatMap((stored) => {
    const type = groupTypes.get(stored.type);
    if (!type || commandLine()?.leavesOut(stored.urn)) return [];
    return lostGroups(stored, type, successors.get(stored)).map(({ part }) => ({ stored, type, part }));
  });
  if (removed.length === 0) return [];

  const newcomers = resources.flatMap((resource) => {
    const before = storedTwin(state, resource)?.outputs;
    const parts = before ? groupsOf({ type: resource.type, props: before }).map(({ part }) => part) : [];
    const fresh = groupsOf(resource).filter(({ part }) => !parts.includes(part));
    return fresh.map(({ part, sizes }) => ({ resource, part, size: Number(sizes.desired ?? sizes.min) }));
  });
  return Promise.all(
    removed.map(async ({ stored, type, part }) => {
      const target = targetOf(type, stored.outputs, part, providerOf(stored, state, resources));
      const live = target ? await readLive(target) : NAMELESS;
      const size = live.kind === "found" ? live.sizes.desired : 0;
      const heir = newcomers.find((newcomer) => newcomer.resource.type === stored.type && newcomer.size < size);
      return { stored, type, part, live, heir };
    }),
  );
}

const NAMELESS: Live = {
  kind: "unreadable",
  cause: "its name is a secret in the state",
  remedy: "check by hand that it is drained",
};

function lostGroups(stored: StoredResource, type: GroupType, successor: Resource | undefined): Group[] {
  if (!successor) return stored.retainOnDelete ? [] : type.groups(stored.outputs);
  // Only a CloudFormation stack can stay and yet lose a group.
  if (type.kind !== "CloudFormation") return [];
  const kept = groupsOf(successor).map(({ part }) => part);
  return kept.includes(undefined) ? [] : type.groups(stored.outputs).filter(({ part }) => part && !kept.includes(part));
}

/** A provider goes with its last resource, and then only the state still has its settings. */
function providerOf({ providerUrn = "" }: StoredResource, state: State, resources: Resource[]) {
  const stored = state.resources.get(providerUrn);
  const current = resources.find(({ provider }) => provider?.urn === providerUrn)?.provider;
  return current ?? (stored && { urn: providerUrn, props: stored.inputs });
}
