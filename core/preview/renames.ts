// Finds the new group that a removed one has probably become, and the resource on which an alias joins the two.
import type { ProgramGroup, StoredGroup } from "../match/groups";
import { diffOf } from "../model/diff";
import { type About, type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import { known } from "../model/sizes";
import { type Props, remember } from "../model/values";
import type { Change } from "../plan/change";
import { inputsKey, namesAndTags } from "./twins";

export interface Rename {
  group: ProgramGroup;
  /** The size at which it starts, where that is known. */
  start?: number;
  /** The new group or one of its components, and the URN that this had. */
  alias: { on: About; formerUrn: string };
}

/** A removed group is compared with this many of its namesakes, of its twins, and of the other new groups of its type. */
const MOST_COMPARED = 20;

/** `changes` are those in which a new group can be. `shown` is the whole stack, by URN. */
export function renameFinder(changes: Change[], state: State, shown: Map<string, Resource>) {
  const newGroups = new Map<string, ProgramGroup[]>();
  for (const { group, stored } of changes.flatMap(({ pairs }) => pairs)) {
    if (stored) continue;
    for (const key of keysOf(group, group.resource.props)) remember(newGroups, key, () => []).push(group);
  }

  return (old: StoredGroup, liveSize: number): Rename | undefined => {
    const alike = keysOf(old, old.resource.inputs).flatMap((key) => newGroups.get(key)?.slice(0, MOST_COMPARED) ?? []);
    const candidates = alike.map((group) => ({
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
  };
}

/** The keys that a group shares with its namesakes, with its twins, and with all of its type. */
function keysOf({ kind, rules, resource }: ProgramGroup | StoredGroup, inputs: Props): string[] {
  const type = `${kind.type} ${rules.paths.desired}`;
  return [`${type} named ${resource.name}`, `${type} with ${inputsKey(inputs, namesAndTags(kind))}`, type];
}

/** How many inputs differ, apart from the name in AWS. A namesake under another parent is closest of all. */
function distanceOf(old: StoredGroup, { kind, resource }: ProgramGroup): number {
  if (resource.name === old.resource.name) return -1;
  const { changed } = diffOf(resource.props, old.resource.inputs, old.resource.outputs);
  return changed.filter((key) => key !== kind.nameKey).length;
}

/** The outermost resource that was renamed or moved, since a component's children inherit its alias. */
function aliasFor(old: StoredResource, next: About, state: State, shown: Map<string, Resource>): Rename["alias"] {
  const oldParent = state.resources.get(old.parent ?? "");
  const nextParent = shown.get(shown.get(next.urn)?.parent ?? "");
  const own = { on: next, formerUrn: old.urn };
  if (!oldParent || oldParent.type !== nextParent?.type) return own;

  const isParentNew = !storedSelf(state, nextParent);
  // A child's name that starts with its parent's is taken to have changed with it.
  const inheritedName = next.name.startsWith(nextParent.name)
    ? oldParent.name + next.name.slice(nextParent.name.length)
    : next.name;
  return isParentNew && inheritedName === old.name ? aliasFor(oldParent, nextParent, state, shown) : own;
}
