// Gathers a group's plan, stored state and live size, and hands them to the forecast. Every hook comes through here.
import { forecast } from "../forecast";
import type { Live, Outcome, Stored } from "../forecast/types";
import { groupTypes } from "../groups";
import { readLive, type Target, warmUp, withEksFigures } from "../live";
import { type Props, type Provider, type Resource, textOf, UNKNOWN } from "../resource";
import { isPreview } from "../run";
import { discardState, type State, storedState, storedTwin } from "../state";
import { planOf, type Reading, storedSizes, type Subject, type Twin } from "./plan";
import { storedTargets, targetOf } from "./targets";

export interface Assessment extends Subject, Reading {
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

const prefetched = new Set<Provider | undefined>();

/** Starts the export, and then the reads that it calls for, while the engine carries on. */
export async function prefetch(provider: Provider | undefined): Promise<void> {
  if (prefetched.has(provider)) return;
  prefetched.add(provider);
  const state = storedState();
  warmUp();
  for (const target of storedTargets(await state, provider)) void readLive(target);
}

/** `confirmed` says that the stored state is known to be this stack's, so that what it lacks is new. */
export async function assess(subject: Subject, confirmed = false): Promise<Assessment> {
  const { type, group } = subject;
  let state = await storedState();
  let twin = twinOf(subject, state);
  if (twin && (await belongsElsewhere(subject, twin))) {
    discardState();
    state = twin = undefined;
  }

  const reading = planOf(subject, twin);
  const stored = twin && storedSizes(twin, type);
  const { target, live: found } = await locate(subject, state, twin, confirmed);
  let live = found;

  // EKS changes the bounds of a node group's Auto Scaling group during an upgrade, but a refresh stores its own.
  const drifted = (name: "min" | "max") => found.kind === "found" && found.sizes[name] !== stored?.outputs[name];
  if (
    target &&
    stored &&
    found.kind === "found" &&
    reading.plan.refresh !== false &&
    (drifted("min") || drifted("max"))
  ) {
    live = await withEksFigures(target, found);
  }

  let outcome = forecast(reading.plan, stored, live);
  // A size that `up` will not know either is unverified, not deferred. An empty group has nothing to lose.
  const empty = live.kind === "found" && live.sizes.desired === 0;
  if (group.problem?.refusal || (outcome.kind === "deferred" && (group.problem || !isPreview()))) {
    const { cause, remedy } = group.problem ?? { cause: "a size is not a number", remedy: "give whole numbers" };
    outcome = empty && !group.problem?.refusal ? { kind: "safe" } : { kind: "unverified", size: 0, cause, remedy };
  }
  return { ...subject, ...reading, target, stored, inState: twin !== undefined, live, outcome };
}

function twinOf({ resource, type, group }: Subject, state: State | undefined): Twin | undefined {
  const stored = storedTwin(state, resource);
  if (!stored) return undefined;
  // A group without a part stands for any of the resource's groups.
  const find = (props: Props) => type.groups(props).find(({ part }) => !part || !group.part || part === group.part);
  const outputs = find(stored.outputs);
  return outputs && { resource: stored, inputs: find(stored.inputs), outputs, cliVersion: state?.cliVersion };
}

/** A name that differs from the stored one is a replacement's, unless AWS already has a group by that name. */
async function belongsElsewhere({ resource, type, group, planned }: Subject, twin: Twin): Promise<boolean> {
  const [name, storedName] = [resource.props, twin.resource.outputs].map((props) => textOf(props[type.nameKey]));
  if (!name || !storedName || name === storedName || textOf(planned?.id)) return false;
  const target = targetOf(type, resource.props, group.part, resource.provider);
  return target !== undefined && (await readLive({ ...target, presumedNew: true })).kind === "found";
}

async function locate(
  { resource, type, group, planned }: Subject,
  state: State | undefined,
  twin: Twin | undefined,
  confirmed: boolean,
): Promise<{ target?: Target; live: Live }> {
  const kept = textOf(planned?.id) ? planned : undefined;
  const props = twin?.resource.outputs ?? kept ?? resource.props;
  const target = props.region === UNKNOWN && !twin ? undefined : targetOf(type, props, group.part, resource.provider);
  const missing = { live: { kind: "missing" } } as const;

  if (twin && target) return { target, live: await readLive(target, () => storedTargets(state, resource.provider)) };
  if (state && !twin && !(kept && !storedTwin(state, resource))) {
    // The state says that it is new. It may yet be an import, so look, but a failed look is no reason to block.
    if (!target || (confirmed && planned?.id === "")) return missing;
    const live = await readLive({ ...target, presumedNew: true });
    return live.kind === "found" ? { target, live } : missing;
  }
  if (target) return { target, live: await readLive(target) };
  if (planned?.id === "") return missing;
  const cause = "its name in AWS is in neither its inputs nor a readable stored state";
  return { live: { kind: "unreadable", cause, remedy: "let the pack read the state (readState), or name the group" } };
}
