// The stack's stored state: exported at most once a run, and dropped if it proves to be some other stack's.
import { type Resource, textOf } from "../resource";
import { settings, stackName, warn } from "../run";
import { type State, type StoredResource, toState } from "./deployment";
import { exportStack } from "./export";

export type { State, StoredResource };

let state: Promise<State | undefined> | undefined;
let confirmed: Promise<boolean> | undefined;

/** Undefined when there is none to be had. Never rejects. */
export function storedState(): Promise<State | undefined> {
  const stack = stackName();
  if (!settings.readState || stack === undefined) return Promise.resolve(undefined);
  return (state ??= exportStack(stack, settings.timeoutSeconds)
    .then((exported) => toState(exported, stack))
    .catch((error: Error) => fallBack(error.message)));
}

function fallBack(reason: string): undefined {
  warn(
    `The stored state could not be used: ${reason}. Judging by the plan and AWS alone, which cannot see a renamed ` +
      "or removed group or a dropped subnet tag, nor a replacement in an update without a preview.",
  );
}

export function discardState(): void {
  state = Promise.resolve(fallBack("it does not match what the engine shows, so it may come from another backend"));
}

/** The engine reports, as the one alias, the old URN under which it found the resource. */
export const storedTwin = (state: State | undefined, resource: Resource): StoredResource | undefined =>
  [resource.urn, ...resource.aliases].map((urn) => state?.resources.get(urn)).find(Boolean);

/**
 * Compares ids with those of a preview's resources, and discards a state that disagrees. Returns whether one agreed:
 * an empty state from the wrong backend contradicts nothing.
 */
export const confirmState = (resources: Resource[]): Promise<boolean> => (confirmed ??= compareIds(resources));

async function compareIds(resources: Resource[]): Promise<boolean> {
  const state = await storedState();
  const agreement = resources.flatMap((resource) => {
    const storedId = resource.type.startsWith("aws:") ? textOf(storedTwin(state, resource)?.outputs.id) : undefined;
    const id = storedId && textOf(resource.props.id);
    return id ? [id === storedId] : [];
  });
  if (agreement.includes(false)) discardState();
  return agreement.length > 0 && !agreement.includes(false);
}
