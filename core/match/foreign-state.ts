// The export can come from another backend than the run's, and is then some other stack's state. One rule tells that.
// A preview, an update and the transform differ only in what the engine shows them.
import type { Planned } from "../kinds/kind";
import { isNotShown } from "../model/live";
import { type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import { type Props, textOf } from "../model/values";
import type { Run } from "../run";
import { declaredGroups, kindOf, type UnmatchedGroup } from "./groups";
import { placeAt, placeOf } from "./place";

/** A resource that the engine shows to exist, compared with the export. */
export interface Sighting {
  agrees: boolean;
  /** Whether an import or a replacement would explain that it does not agree. This may read AWS. */
  isExplained?: () => Promise<boolean>;
}

/** One resource that agrees proves the state to be this stack's. Otherwise one unexplained difference disproves it. */
export async function isForeignState(sightings: Sighting[]): Promise<boolean> {
  if (sightings.some(({ agrees }) => agrees)) return false;
  const explained = await Promise.all(sightings.map(async ({ isExplained }) => (await isExplained?.()) ?? false));
  return explained.includes(false);
}

/** A resource of the program, with its planned outputs. */
export interface PlannedResource {
  resource: Resource;
  outputs: Props;
}

/** A preview plans the id of each resource that exists. The `others`, of any type, count where no group exists. */
export function sightingsInPreview(run: Run, state: State, program: PlannedResource[], others: Sighting[]): Sighting[] {
  const isConfirmed = others.some(({ agrees }) => agrees);

  async function mayBeImport(group: UnmatchedGroup, planned: Planned): Promise<boolean> {
    const { kind, rules, resource } = group;
    const stored = storedSelf(state, resource);
    const place = placeOf(group, stored?.outputs ?? planned.outputs, resource.provider, state);
    if (!place) return true;
    const live = await run.aws.read(place);
    // The group that an import takes the place of is still in AWS.
    if (stored) return !isNotShown(live);
    if (isConfirmed || live.status !== "found") return true;
    // An import has just read the size that it plans with.
    const isIgnored = rules.ignoredSizes(resource.ignoreChanges).desired;
    return !isIgnored || live.sizes.desired === kind.plannedSizes(planned)?.desired;
  }

  const groups = program.flatMap(({ resource, outputs }) =>
    declaredGroups(run, resource).flatMap((group) => {
      const planned = group.kind.readPlan(outputs);
      if (planned.status !== "in-place") return [];
      return { agrees: planned.id === storedSelf(state, resource)?.id, isExplained: () => mayBeImport(group, planned) };
    }),
  );
  return groups.length > 0 ? groups : others;
}

/** An update shows no id, only a name. A replacement explains a new name, unless AWS has a group by that name alone. */
export function sightingsInUpdate(run: Run, state: State, resource: Resource, stored: StoredResource): Sighting[] {
  const kind = kindOf(run, resource);
  const name = kind && textOf(resource.props[kind.nameKey]);
  const storedName = kind && textOf(stored.outputs[kind.nameKey]);
  if (!kind?.ownsGroups || name === undefined || storedName === undefined) return [];

  const placeIn = (props: Props) => {
    const locator = kind.locate(props);
    return locator && placeAt(locator, props, resource.provider, state);
  };
  async function mayBeReplacement(): Promise<boolean> {
    const storedPlace = placeIn(stored.outputs);
    const newPlace = placeIn(resource.props);
    if (!storedPlace || !newPlace || !isNotShown(await run.aws.read(storedPlace))) return true;
    const byNewName = await run.aws.read({ ...newPlace, presumedNew: { comesAlone: false, isAutoNamed: false } });
    return byNewName.status !== "found";
  }
  return [{ agrees: name === storedName, isExplained: mayBeReplacement }];
}

/** The transform can ask the engine for its own stored groups. */
export function sightingsByEngine(groups: StoredResource[], exported: State): Sighting[] {
  const lookedUp = new Map(exported.lookedUp.map((resource) => [resource.urn, resource]));
  return groups.map(({ urn, outputs }) => {
    const stored = exported.resources.get(urn) ?? lookedUp.get(urn);
    return { agrees: stored !== undefined && stored.outputs.id === outputs.id };
  });
}
