// The export can come from another backend than the run's. Its ids then disagree with the engine's, but so do those of an
// import, and AWS tells the two apart.
import type { Planned } from "../kinds/kind";
import { declaredGroups, type UnmatchedGroup } from "../match/groups";
import { placeOf } from "../match/place";
import { isNotShown } from "../model/live";
import { type Resource, type State, storedSelf } from "../model/resource";
import type { Props } from "../model/values";
import type { Run } from "../run";

/** A resource of the program, with its planned outputs. */
export interface PlannedResource {
  resource: Resource;
  outputs: Props;
}

/** Whether any resource, of any type, is planned with its stored id, and whether any is with another. */
export interface IdEvidence {
  confirms: boolean;
  contradicts: boolean;
}

interface Existing {
  group: UnmatchedGroup;
  planned: Planned;
}

export async function isForeignState(
  run: Run,
  state: State,
  program: PlannedResource[],
  ids: IdEvidence,
): Promise<boolean> {
  const existing: Existing[] = [];
  for (const { resource, outputs } of program) {
    for (const group of declaredGroups(run, resource)) {
      const planned = group.kind.readPlan(outputs);
      if (planned.status !== "in-place") continue;
      if (planned.id === storedSelf(state, resource)?.id) return false;
      existing.push({ group, planned });
    }
  }
  if (existing.length === 0) return ids.contradicts && !ids.confirms;
  const signs = await Promise.all(existing.map((it) => cannotBeImport(run, state, it, ids)));
  return signs.includes(true);
}

async function cannotBeImport(run: Run, state: State, { group, planned }: Existing, ids: IdEvidence): Promise<boolean> {
  const { kind, rules, resource } = group;
  const stored = storedSelf(state, resource);
  const place = placeOf(group, stored?.outputs ?? planned.outputs, resource.provider, state);
  if (!place) return false;
  const live = await run.aws.read(place);
  // The group that an import takes the place of is still in AWS.
  if (stored) return isNotShown(live);
  if (ids.confirms || live.status !== "found") return false;
  // An import has just read the size that it plans with.
  const isIgnored = rules.ignoredSizes(resource.ignoreChanges).desired;
  return isIgnored && live.sizes.desired !== kind.plannedSizes(planned)?.desired;
}
