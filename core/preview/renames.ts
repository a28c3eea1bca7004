// Finds the new group that a removed one has probably become, and the resource on which an alias joins the two.
import type { ProgramGroup, StoredGroup } from "../match/groups";
import { diffOf } from "../model/diff";
import { type About, type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import { known } from "../model/sizes";
import type { Change } from "../plan/change";

export interface Rename {
  group: ProgramGroup;
  /** The size at which it starts, where that is known. */
  start?: number;
  /** The new group or one of its components, and the URN that this had. */
  alias: { on: About; formerUrn: string };
}

/** `changes` are those in which a new group can be. `shown` is the whole stack. */
export function renameOf(
  old: StoredGroup,
  liveSize: number,
  changes: Change[],
  state: State,
  shown: Resource[],
): Rename | undefined {
  const newGroups = changes.flatMap(({ pairs }) => pairs).flatMap(({ group, stored }) => (stored ? [] : group));
  const candidates = newGroups
    .filter((group) => group.kind === old.kind && group.rules.paths === old.rules.paths)
    .map((group) => ({
      group,
      start: known(group.sizes.desired ?? group.sizes.min),
      distance: distanceOf(old, group),
    }));
  // A new group that is large enough and differs in much is more likely the green half of a planned move.
  const likely = candidates.filter(({ start = Infinity, distance }) => start < liveSize || distance <= 1);
  const [closest] = likely.sort((one, other) => one.distance - other.distance);
  if (!closest) return undefined;
  const { group, start } = closest;
  return { group, start, alias: aliasFor(old.resource, group.resource, state, shown) };
}

/** How many inputs differ, apart from the name in AWS. A namesake under another parent is closest of all. */
function distanceOf(old: StoredGroup, { kind, resource }: ProgramGroup): number {
  if (resource.name === old.resource.name) return -1;
  const { changed } = diffOf(resource.props, old.resource.inputs, old.resource.outputs);
  return changed.filter((key) => key !== kind.nameKey).length;
}

/** The outermost resource that was renamed or moved, since a component's children inherit its alias. */
function aliasFor(old: StoredResource, next: About, state: State, shown: Resource[]): Rename["alias"] {
  const find = (urn?: string) => shown.find((resource) => resource.urn === urn);
  const oldParent = state.resources.get(old.parent ?? "");
  const nextParent = find(find(next.urn)?.parent);
  const own = { on: next, formerUrn: old.urn };
  if (!oldParent || oldParent.type !== nextParent?.type) return own;

  const isParentNew = !storedSelf(state, nextParent);
  // A child's name that starts with its parent's is taken to have changed with it.
  const inheritedName = next.name.startsWith(nextParent.name)
    ? oldParent.name + next.name.slice(nextParent.name.length)
    : next.name;
  return isParentNew && inheritedName === old.name ? aliasFor(oldParent, nextParent, state, shown) : own;
}
