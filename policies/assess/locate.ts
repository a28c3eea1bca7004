// Matches a group in the program to its live self.
import type { Live } from "../forecast/types";
import { readLive, type Target, warmUp } from "../live";
import { type Provider, textOf, UNKNOWN } from "../resource";
import { type State, storedState, storedTwin } from "../state";
import type { Subject, Twin } from "./plan";
import { storedTargets, targetOf } from "./targets";

const prefetched = new Set<Provider | undefined>();

/** Starts the export, and then the reads that it calls for, while the engine carries on. */
export function prefetch(provider: Provider | undefined): void {
  if (prefetched.has(provider)) return;
  prefetched.add(provider);
  storedState()
    .then((state) => storedTargets(state, provider).forEach((target) => void readLive(target)))
    // Whatever goes wrong here happens again when the group is judged, and is reported then.
    .catch(() => undefined);
  warmUp();
}

/** A name that differs from the stored one is a replacement's, unless AWS already has a group by that name. */
export async function belongsElsewhere({ resource, type, group, planned }: Subject, twin: Twin): Promise<boolean> {
  const [name, storedName] = [resource.props, twin.resource.outputs].map((props) => textOf(props[type.nameKey]));
  if (!name || !storedName || name === storedName || textOf(planned?.id)) return false;
  const target = targetOf(type, resource.props, group.part, resource.provider);
  return target !== undefined && (await readLive({ ...target, presumedNew: true })).kind === "found";
}

export async function locate(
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
  const existsUnstored = kept && !storedTwin(state, resource);
  if (state && !twin && !existsUnstored) {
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
