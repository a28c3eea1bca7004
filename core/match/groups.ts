// A group together with the resource that holds it: in the program, or in the stored state.
import { kinds } from "../catalog";
import type { Group, Kind } from "../kinds/kind";
import { type About, aboutOf, type Resource, type StoredResource } from "../model/resource";
import type { Run } from "../run";
import { type Secrecy, secrecyOf } from "./secrecy";

export interface ProgramGroup extends Group {
  /** With the checked inputs as its props. */
  resource: Resource;
  kind: Kind;
  secrecy: Secrecy;
}

/** A group that has not been matched to the state, so that its secrecy is not known yet. */
export type UnmatchedGroup = Omit<ProgramGroup, "secrecy">;

export interface StoredGroup extends Group {
  resource: StoredResource;
  kind: Kind;
  secrecy: Secrecy;
}

export const aboutGroup = ({ resource, logicalId }: ProgramGroup | StoredGroup): About => aboutOf(resource, logicalId);

/** Undefined for a resource of another type, and for one that the program only looks up. */
export function kindOf(run: Run, { type, props }: Resource): Kind | undefined {
  const kind = kinds.get(type);
  // Only `pulumi policy analyze` shows a policy what the program merely looks up.
  if (!kind || run.mode !== "analyze") return kind;
  const required = kind.required.length > 0 ? kind.required : [kind.nameKey];
  return required.some((key) => props[key] !== undefined) ? kind : undefined;
}

/** A quick look at a resource's groups, from its own props alone. It leaves out daemons, and parses no large template. */
export function declaredGroups(run: Run, resource: Resource): UnmatchedGroup[] {
  const kind = kindOf(run, resource);
  if (!kind) return [];
  const groups = kind.quickGroups(resource.props, run.memo).filter((group) => !group.hasNoSize);
  return groups.map((group) => ({ ...group, kind, resource }));
}

export function storedGroups(run: Run, resource: StoredResource): StoredGroup[] {
  return storedGroupsBy("groups", run, resource);
}

/** Like `storedGroups`, but a large template is not parsed. One stand-in group then represents all of its groups. */
export function quickStoredGroups(run: Run, resource: StoredResource): StoredGroup[] {
  return storedGroupsBy("quickGroups", run, resource);
}

function storedGroupsBy(reader: "groups" | "quickGroups", { memo }: Run, resource: StoredResource): StoredGroup[] {
  const kind = kinds.get(resource.type);
  if (!kind) return [];
  const secrecy = secrecyOf(kind, memo, undefined, resource);
  return kind[reader](resource.outputs, memo).map((group) => ({ ...group, kind, resource, secrecy }));
}

/** Finds a group among those of one resource. A group without a logical id stands for any of them. */
export function sameGroupIn<T extends Group>(groups: T[], group: Group): T | undefined {
  const namesake = groups.find(({ logicalId }) => logicalId === group.logicalId);
  return namesake ?? groups.find(({ logicalId }) => !logicalId || !group.logicalId);
}

/** Each group of these resources of one URN that is deleted with its resource. A group that several hold is given once. */
export function deletedGroupsOf(run: Run, newestFirst: StoredResource[]): StoredGroup[] {
  const deleted: StoredGroup[] = [];
  for (const resource of newestFirst.filter(({ retainOnDelete }) => !retainOnDelete)) {
    const groups = storedGroups(run, resource).filter((group) => !group.outlivesRemoval);
    deleted.push(...groups.filter((group) => !sameGroupIn(deleted, group)));
  }
  return deleted;
}

/** The older forms of a group, which the next update deletes. */
export function leftoversOf(run: Run, group: StoredGroup): StoredGroup[] {
  return group.resource.leftovers.flatMap((resource) => sameGroupIn(deletedGroupsOf(run, [resource]), group) ?? []);
}

/** The group as the program of the last update had it. */
export function asLastDeclared(run: Run, stored: StoredGroup): StoredGroup {
  const { kind, resource } = stored;
  const props = kind.lastProgram(resource);
  if (props === resource.outputs) return stored;
  return { ...stored, ...sameGroupIn(kind.groups(props, run.memo), stored) };
}
