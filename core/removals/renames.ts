// Pairs removed groups with the new ones that they have become, and finds the alias that joins the two.
import type { ProgramGroup, StoredGroup } from "../match/groups";
import { componentOf } from "../model/components";
import { type About, type Resource, type State, type StoredResource, storedSelf, typeChain } from "../model/resource";
import { known } from "../model/sizes";
import { hasUnknown, type Props, remember, textOf } from "../model/values";
import { inputsKey } from "./twins";

/** Names a resource's former self in every stack. What is left out is as it is now. */
export interface Alias {
  name?: string;
  /** The types of its former parents and its own, as a URN chains them. */
  type?: string;
  noParent?: true;
}

/** The alias, and the new group or the component of it that has to be given the alias. */
export interface AliasFix {
  /** It has no name where it is one of several. */
  on: Omit<About, "name"> & { name?: string; parent?: string };
  alias: Alias;
}

export interface Rename extends AliasFix {
  group: ProgramGroup;
  /** The new group has the old one's name in AWS, so that it cannot be created beside it. */
  takesItsName: boolean;
}

/** The size at which a new group starts, where that is known. */
export const startOf = ({ sizes }: ProgramGroup): number | undefined => known(sizes.desired ?? sizes.min);

export const areOfOneType = (one: StoredGroup, other: ProgramGroup): boolean =>
  one.kind === other.kind && one.rules.paths.desired === other.rules.paths.desired;

/** What two groups share if they are the same one. Undefined for a group that does not have it. */
type Trait = (group: ProgramGroup | StoredGroup, inputs: Props) => string | undefined;

/**
 * Pairs two groups only if they alone share a trait, and tries the most telling traits first. A group that two others
 * fit equally well stays unpaired, since a wrong alias would give it the other one's inputs.
 */
export function pairRenames(removed: StoredGroup[], added: ProgramGroup[]): Map<StoredGroup, ProgramGroup> {
  const allInputs = [...removed.map(({ resource }) => resource.inputs), ...added.map(({ resource }) => resource.props)];
  const unknown = [
    ...new Set(allInputs.flatMap((inputs) => Object.keys(inputs).filter((key) => hasUnknown(inputs[key])))),
  ];
  const inputsBut =
    (...leftOut: string[]): Trait =>
    ({ kind, rules }, inputs) =>
      inputsKey(inputs, [kind.nameKey, `${kind.nameKey}Prefix`, rules.paths.desired, ...unknown, ...leftOut]);
  const traits: Trait[] = [
    nameInAws,
    ({ resource }) => resource.name,
    inputsBut("tagsAll"),
    inputsBut("tags", "tagsAll"),
    () => "",
  ];

  const pairs = new Map<StoredGroup, ProgramGroup>();
  const taken = new Set<ProgramGroup>();
  for (const trait of traits) {
    const olds = byTrait(
      removed.filter((group) => !pairs.has(group)),
      trait,
    );
    const news = byTrait(
      added.filter((group) => !taken.has(group)),
      trait,
    );
    for (const [shared, [old, ...rivals]] of olds) {
      const [next, ...others] = news.get(shared) ?? [];
      if (!old || !next || rivals.length + others.length > 0) continue;
      pairs.set(old, next);
      taken.add(next);
    }
  }
  return pairs;
}

const inputsOf = ({ resource }: ProgramGroup | StoredGroup): Props =>
  "props" in resource ? resource.props : resource.inputs;

function byTrait<G extends ProgramGroup | StoredGroup>(groups: G[], trait: Trait): Map<string, G[]> {
  const shelves = new Map<string, G[]>();
  for (const group of groups) {
    const value = trait(group, inputsOf(group));
    if (value !== undefined)
      remember(shelves, `${group.kind.type} ${group.rules.paths.desired} ${value}`, () => []).push(group);
  }
  return shelves;
}

const nameInAws: Trait = ({ kind }, inputs) => {
  const name = textOf(inputs[kind.nameKey]);
  return name && JSON.stringify([name, inputs[kind.scopeKey ?? ""], inputs.region]);
};

/** `shown` is the whole stack, by URN. */
export function renameOf(old: StoredGroup, group: ProgramGroup, state: State, shown: Map<string, Resource>): Rename {
  const name = nameInAws(group, inputsOf(group));
  const isSameResource = storedSelf(state, group.resource)?.urn === old.resource.urn;
  const takesItsName = !isSameResource && name !== undefined && name === nameInAws(old, inputsOf(old));
  const [former, on] = outermostRenamed(old.resource, group.resource, state, shown);
  return { group, takesItsName, on, alias: aliasFrom(former, [on]) };
}

/** For a group that may have become any of these: one alias for each type of resource that would have to carry it. */
export function possibleAliasesOf(
  old: StoredGroup,
  candidates: ProgramGroup[],
  state: State,
  shown: Map<string, Resource>,
): AliasFix[] {
  const byType = new Map<string, { former: StoredResource; first: AliasFix["on"]; all: About[] }>();
  for (const { resource } of candidates) {
    const [former, on] = outermostRenamed(old.resource, resource, state, shown);
    const key = JSON.stringify([former.urn, on.type, componentOf(on)]);
    remember(byType, key, () => ({ former, first: on, all: [] })).all.push(on);
  }
  return [...byType.values()].map(({ former, first: { urn, type, parent }, all }) => ({
    on: { urn, type, parent },
    alias: aliasFrom(former, all),
  }));
}

/** The alias that gives any one of these resources the URN of the stored one. */
function aliasFrom(former: About, candidates: About[]): Alias {
  const chainOf = ({ urn }: About) => typeChain(urn).reverse().join("$");
  const name = candidates.every((next) => next.name === former.name) ? undefined : former.name;
  if (candidates.every((next) => chainOf(next) === chainOf(former))) return { name };
  // The former parent may be gone from the program, and a URN holds nothing of it but its type.
  return { name, type: chainOf(former) === former.type ? undefined : chainOf(former), noParent: true };
}

/** A component's children inherit its alias, so the alias goes on the outermost resource that was renamed or moved. */
function outermostRenamed(
  old: StoredResource,
  next: About,
  state: State,
  shown: Map<string, Resource>,
): [StoredResource, About] {
  const oldParent = state.resources.get(old.parent ?? "");
  const nextParent = shown.get(shown.get(next.urn)?.parent ?? "");
  if (!oldParent || oldParent.type !== nextParent?.type) return [old, next];

  const isParentNew = !storedSelf(state, nextParent);
  // A child's name that starts with its parent's is taken to have changed with it.
  const inheritedName = next.name.startsWith(nextParent.name)
    ? oldParent.name + next.name.slice(nextParent.name.length)
    : next.name;
  return isParentNew && inheritedName === old.name
    ? outermostRenamed(oldParent, nextParent, state, shown)
    : [old, next];
}
