// Gathers a group's plan, stored state and live size, and hands them to the forecast. Every hook comes through here.
import { forecast } from "../forecast";
import type { Live, Outcome, Plan, Stored } from "../forecast/types";
import { groupTypes } from "../groups";
import type { Group } from "../groups/group";
import { type Target, withEksFigures } from "../live";
import type { Props, Resource } from "../resource";
import { isPreview } from "../run";
import { discardState, type State, storedState, storedTwin } from "../state";
import { belongsElsewhere, locate } from "./locate";
import { planOf, type Planning, storedSizes, type Subject, type Twin } from "./plan";

export interface Assessment extends Subject, Planning {
  target?: Target;
  stored?: Stored;
  /** Whether the stored state has the group. */
  inState: boolean;
  live: Live;
  outcome: Outcome;
}

export function subjectsOf(resource: Resource, planned?: Props): Subject[] {
  const type = groupTypes.get(resource.type);
  if (!type) return [];
  // A change to the provider's default tags updates a resource, and may show in its planned outputs alone.
  const groups = type.groups({ tagsAll: planned?.tagsAll, ...resource.props });
  return groups.map((group) => ({ resource, type, group, planned: type.measured ? planned : undefined }));
}

/** `confirmed` says that the stored state is known to be this stack's, so that what it lacks is new. */
export async function assess(subject: Subject, confirmed = false): Promise<Assessment> {
  let state = await storedState();
  let twin = twinOf(subject, state);
  if (twin && (await belongsElsewhere(subject, twin))) {
    discardState();
    state = twin = undefined;
  }

  const planning = planOf(subject, twin);
  const { plan } = planning;
  const stored = twin && storedSizes(twin, subject.type);
  const { target, live: found } = await locate(subject, state, twin, confirmed);

  // EKS changes the bounds of a node group's Auto Scaling group during an upgrade, but a refresh stores its own.
  const drifted =
    found.kind === "found" &&
    stored &&
    (found.sizes.min !== stored.outputs.min || found.sizes.max !== stored.outputs.max);
  const live = drifted && target && plan.refresh !== false ? await withEksFigures(target, found) : found;

  const outcome = unlessUnreadable(forecast(plan, stored, live), subject.group, plan, live);
  return { ...subject, ...planning, target, stored, inState: twin !== undefined, live, outcome };
}

/** A size that `up` will not know either is unverified, not deferred. */
function unlessUnreadable(outcome: Outcome, { problem }: Group, plan: Plan, live: Live): Outcome {
  const refused = problem?.refusal && plan.action !== "none";
  const hopeless = outcome.kind === "deferred" && (problem !== undefined || !isPreview());
  if (!refused && !hopeless) return outcome;
  if (!refused && live.kind === "found" && live.sizes.desired === 0) return { kind: "safe" };
  const { cause, remedy } = problem ?? { cause: "a size is not a number", remedy: "give whole numbers" };
  return { kind: "unverified", size: 0, cause, remedy };
}

function twinOf({ resource, type, group }: Subject, state: State | undefined): Twin | undefined {
  const stored = storedTwin(state, resource);
  if (!stored) return undefined;
  // A group without a part stands for any of the resource's groups.
  const find = (props: Props) => type.groups(props).find(({ part }) => !part || !group.part || part === group.part);
  const outputs = find(stored.outputs);
  return outputs && { resource: stored, inputs: find(stored.inputs), outputs, cliVersion: state?.cliVersion };
}
