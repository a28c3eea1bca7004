// The end of a preview, where the engine shows the planned outputs of the whole stack.
import type { Overview } from "../check";
import { planOnBridge } from "../kinds/kind";
import { isForeignState, type PlannedResource, type Sighting, sightingsInPreview } from "../match/foreign-state";
import { type Resource, type State, storedSelf } from "../model/resource";
import type { Successors } from "../plan/cascade";
import { type Change, changeOf } from "../plan/change";
import type { Run } from "../run";

export interface Preview extends Overview {
  /** Everything that the stack hook was given, with the planned outputs as props. */
  resources: Resource[];
  /** One change for each resource of the program that has a group or could lose one. */
  changes: Change[];
}

/** `inputs` has each resource that can hold groups, by its URN, as the resource hook saw it. */
export async function survey(run: Run, resources: Resource[], inputs: Map<string, Resource>): Promise<Preview> {
  const state = await run.state.get();
  const program = resources.flatMap((shown) => declaredIn(shown, inputs, state) ?? []);
  const { sightings, successors } = compareIds(resources, state);
  if (state && (await isForeignState(sightingsInPreview(run, state, program, sightings)))) run.state.discard();

  const changes = await Promise.all(program.map(({ resource, outputs }) => changeOf(run, resource, outputs)));
  return {
    resources,
    changes: changes.filter((change) => change !== undefined),
    isStateConfirmed: sightings.some(({ agrees }) => agrees),
    successors,
  };
}

/** Undefined for a resource that the program has dropped. The stack hook is still shown one after a refresh or under --target. */
function declaredIn(
  shown: Resource,
  inputs: Map<string, Resource>,
  state: State | undefined,
): PlannedResource | undefined {
  const resource = inputs.get(shown.urn);
  if (resource)
    return { resource: { ...resource, parent: shown.parent, freshInputs: shown.freshInputs }, outputs: shown.props };
  if (!state || !shown.type.startsWith("aws:")) return undefined;
  // Before CLI 3.174 an import skips the resource hook, and then its outputs have to stand in for its inputs.
  const isImport = storedSelf(state, shown)?.id !== planOnBridge(shown.props).id;
  return isImport ? { resource: shown, outputs: shown.props } : undefined;
}

function compareIds(
  resources: Resource[],
  state: State | undefined,
): { sightings: Sighting[]; successors: Successors } {
  const sightings: Sighting[] = [];
  const successors: Successors = new Map();
  for (const resource of resources) {
    const stored = storedSelf(state, resource);
    if (!stored?.id || resource.type.startsWith("pulumi:")) continue;
    const planned = planOnBridge(resource.props);
    successors.set(stored.urn, resource);
    const agrees = planned.id === stored.id;
    // Under another provider, an output named id need not be the resource's id.
    const hasId = planned.id !== undefined && resource.type.startsWith("aws:");
    if (agrees || hasId) sightings.push({ agrees });
  }
  return { sightings, successors };
}
