// The end of a preview, where the engine shows the planned outputs of the whole stack.
import type { Overview } from "../check";
import { planOnBridge } from "../kinds/kind";
import { type Resource, type State, storedSelf } from "../model/resource";
import type { Successors } from "../plan/cascade";
import { type Change, changeOf } from "../plan/change";
import type { Run } from "../run";
import { type PlannedResource, type IdEvidence, isForeignState } from "./foreign-state";

export interface Preview extends Overview {
  /** Everything that the stack hook was given, with the planned outputs as props. */
  resources: Resource[];
  /** One for each resource of the program in which a group is at stake. */
  changes: Change[];
}

/** `inputs` has each resource that can hold groups, by its URN, as the resource hook saw it. */
export async function survey(run: Run, resources: Resource[], inputs: Map<string, Resource>): Promise<Preview> {
  const state = await run.state.get();
  const program = resources.flatMap((shown) => declaredIn(shown, inputs, state) ?? []);
  const { evidence, successors } = compareIds(resources, state);
  if (state && (await isForeignState(run, state, program, evidence))) run.state.discard();

  const changes = await Promise.all(program.map(({ resource, outputs }) => changeOf(run, resource, outputs)));
  return {
    resources,
    changes: changes.filter((change) => change !== undefined),
    isStateConfirmed: evidence.confirms,
    successors,
  };
}

/** The stack hook also gets what a refresh has read or --target leaves out, though the program no longer has it. */
function declaredIn(
  shown: Resource,
  inputs: Map<string, Resource>,
  state: State | undefined,
): PlannedResource | undefined {
  const resource = inputs.get(shown.urn);
  if (resource) return { resource: { ...resource, freshInputs: shown.freshInputs }, outputs: shown.props };
  if (!state || !shown.type.startsWith("aws:")) return undefined;
  // Before CLI 3.174 an import skips the resource hook, and then its outputs have to stand in for its inputs.
  const isImport = storedSelf(state, shown)?.id !== planOnBridge(shown.props).id;
  return isImport ? { resource: shown, outputs: shown.props } : undefined;
}

function compareIds(resources: Resource[], state: State | undefined): { evidence: IdEvidence; successors: Successors } {
  const evidence = { confirms: false, contradicts: false };
  const successors: Successors = new Map();
  for (const resource of resources) {
    const stored = storedSelf(state, resource);
    if (!stored?.id || resource.type.startsWith("pulumi:")) continue;
    const planned = planOnBridge(resource.props);
    successors.set(stored.urn, resource);
    if (planned.id === stored.id) evidence.confirms = true;
    // Under another provider, an output named id need not be the resource's id.
    else if (planned.id !== undefined && resource.type.startsWith("aws:")) evidence.contradicts = true;
  }
  return { evidence, successors };
}
