// AWS knows a scalable target by its service alone. So a target that is replaced, or is renamed or moved without an
// alias, is registered again. The deletion of the old one then leaves the service with none.
import { type ProgramGroup, type StoredGroup, storedGroups } from "../match/groups";
import { placeOf, regionAndAccount } from "../match/place";
import { isSameService, serviceIn, storedService } from "../match/targets";
import { mayBeReplaced, type Plan } from "../model/plan";
import { dependenciesOf, type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import { textOf } from "../model/values";
import { providerRegionOf } from "../plan/causes";
import type { Change } from "../plan/change";
import type { Run } from "../run";
import { type Rename, renameOf } from "./renames";

export interface MovedTarget {
  old: StoredGroup;
  rename: Rename;
}

/** Whether a replacement, if there is one, registers the target for the same service again before it deletes the old one. */
export function isRegisteredTwice(change: Change, plan: Plan): boolean {
  const { kind, resource, stored, causes } = change;
  if (kind.ownsGroups || !stored || !mayBeReplaced(plan)) return false;
  if (isRegisteredBesideLeftover(change)) return true;
  const changesRegion = causes.byProvider.includes("region") || causes.byEngine.includes("region");
  const isForSameService = isSameService(serviceIn(resource), storedService(stored)) && !changesRegion;
  const isOldOneGoneByThen = resource.deleteBeforeReplace || stored.awaitsReplacement || plan.replacement.cascade;
  return isForSameService && !isOldOneGoneByThen && !stored.retainOnDelete;
}

/** A failed update has left the old target in the state, and a revert registers a new one for the old service. */
export function isRegisteredBesideLeftover({ resource, stored }: Change): boolean {
  const service = { ...serviceIn(resource), region: textOf(resource.props.region ?? resource.provider?.props.region) };
  const leftovers = stored ? [stored, ...stored.leftovers].filter(({ isLeftover }) => isLeftover) : [];
  return leftovers.some((old) => isSameService(service, storedService(old)) && !old.retainOnDelete);
}

/** The stored target for the same service as a new one. `declared` has those that stay, and `shown` the stack by URN. */
export async function movedTargetOf(
  run: Run,
  state: State,
  { kind, resource, pairs }: Change,
  declared: Set<StoredResource | undefined>,
  shown: Map<string, Resource>,
): Promise<MovedTarget | undefined> {
  const [pair] = pairs;
  if (kind.ownsGroups || !pair || storedSelf(state, resource)) return undefined;
  const region = textOf(resource.props.region ?? providerRegionOf(run, resource.provider, state));
  const service = { ...serviceIn(resource), region };
  const isForSameService = (stored: StoredResource) => isSameService(service, storedService(stored));
  const isDeleted = (stored: StoredResource) =>
    !declared.has(stored) &&
    !stored.retainOnDelete &&
    !run.cli.flags().leavesOut(stored.urn, dependenciesOf(stored, state));

  for (const former of state.byType.get(kind.type)?.filter(isForSameService).filter(isDeleted) ?? []) {
    const [old] = storedGroups(run, former);
    const isNamesake = await isInOtherAccount(run, pair.group, former, state);
    if (old && !isNamesake) return { old, rename: renameOf(old, pair.group, state, shown) };
  }
  return undefined;
}

/** Only AWS can tell which account the new target's provider reaches. If it cannot be read, that may be the same one. */
async function isInOtherAccount(run: Run, next: ProgramGroup, former: StoredResource, state: State): Promise<boolean> {
  const { props, provider } = next.resource;
  const place = placeOf(next, props, provider, state);
  const { account } = regionAndAccount(former.outputs);
  return place !== undefined && (await run.aws.read({ ...place, account })).status === "other-account";
}
