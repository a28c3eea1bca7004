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

/** A group of the program without the state, which has to tell its secrecy too. */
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

/** The groups with a size that the resource's own props give, without the state and without parsing a large template. */
export function declaredGroups(run: Run, resource: Resource): UnmatchedGroup[] {
  const kind = kindOf(run, resource);
  if (!kind) return [];
  const groups = kind.quickGroups(resource.props, run.memo).filter((group) => !group.hasNoSize);
  return groups.map((group) => ({ ...group, kind, resource }));
}

export function storedGroups(run: Run, resource: StoredResource): StoredGroup[] {
  return storedGroupsBy("groups", run, resource);
}

/** The same without parsing a large template, for which one group may stand. */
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

/** The group as the program of the last update had it. */
export function asLastDeclared(run: Run, stored: StoredGroup): StoredGroup {
  const { kind, resource } = stored;
  const props = kind.lastProgram(resource);
  if (props === resource.outputs) return stored;
  return { ...stored, ...sameGroupIn(kind.groups(props, run.memo), stored) };
}
