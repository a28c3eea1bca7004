// AWS knows a scalable target by its service alone. So a target that is renamed or moved without an alias is registered
// again, and the deletion of the old one then leaves the service with none.
import { type StoredGroup, storedGroups } from "../match/groups";
import { dependenciesOf, type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import type { Change } from "../plan/change";
import type { Run } from "../run";
import { type Rename, renameOf } from "./renames";

export interface MovedTarget {
  old: StoredGroup;
  rename: Rename;
}

/** The stored target for the same service as a new one. `declared` has those that stay, and `shown` the stack by URN. */
export function movedTargetOf(
  run: Run,
  state: State,
  { kind, resource, pairs }: Change,
  declared: Set<StoredResource | undefined>,
  shown: Map<string, Resource>,
): MovedTarget | undefined {
  const [pair] = pairs;
  if (kind.ownsGroups || !pair || storedSelf(state, resource)) return undefined;
  const { resourceId, region } = resource.props;
  const isForSameService = ({ id, outputs }: StoredResource) =>
    id === resourceId && (region === undefined || (outputs.region ?? region) === region);
  const isDeleted = (stored: StoredResource) =>
    !declared.has(stored) &&
    !stored.retainOnDelete &&
    !run.cli.flags().leavesOut(stored.urn, dependenciesOf(stored, state));

  const former = state.byType.get(kind.type)?.filter(isForSameService).find(isDeleted);
  const [old] = former ? storedGroups(run, former) : [];
  return old && { old, rename: renameOf(old, pair.group, state, shown) };
}
