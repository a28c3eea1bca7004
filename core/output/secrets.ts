// The values of a resource that must not be printed. The engine shows a policy plain text, and only the state marks
// which of it is secret.
import { storedGroups } from "../match/groups";
import { kinds } from "../kinds";
import type { Locator } from "../model/locator";
import type { SizeName } from "../model/plan";
import { type Resource, type StoredResource, storedSelf } from "../model/resource";
import { at, isObject, type Props, structured, textOf } from "../model/values";
import type { Run } from "../run";

export interface Secrets {
  texts: string[];
  sizes: number[];
}

/** A short label would blot out the words of a message. Names are taken at any length. */
const isLong = (text: string) => text.length >= 5;

/** `seen` has every set of sizes that a message may draw on. */
export async function secretsOf(
  run: Run,
  resource: Pick<Resource, "urn" | "aliases" | "props" | "provider">,
  seen: (Partial<Record<SizeName, unknown>> | undefined)[],
  locator?: Locator,
): Promise<Secrets> {
  const state = await run.state.get();
  const stored = storedSelf(state, resource);
  const provider = [resource.provider?.urn, stored?.providerUrn]
    .map((urn) => state?.resources.get(urn ?? ""))
    .find(Boolean);
  const texts = [...leaves(provider, resource.provider?.props), ...leaves(stored, resource.props).filter(isLong)]
    // An ARN gives its account away.
    .flatMap((text) => [text, /^arn:[^:]*:[^:]*:[^:]*:(\d+)/.exec(text)?.[1] ?? ""])
    .filter(Boolean);
  const kind = stored && kinds.get(stored.type);
  if (!stored?.secretPaths.length || !kind) return { texts, sizes: [] };

  // The id holds the old names in plain text.
  const names = [kind.nameKey, kind.scopeKey ?? ""].filter((key) => stored.secretPaths.includes(key));
  const isNamed = names.length > 0 || (kind.revise && kind.required.some((key) => stored.secretPaths.includes(key)));
  const place = isNamed ? (locator ?? kind.locate(stored.outputs)) : undefined;
  const located = ["name", "clusterName", "nodegroupName", "serviceName"].map((key) => at(place, key));
  const groups = [...storedGroups(run, stored, "inputs"), ...storedGroups(run, stored)];
  const hidden = (["min", "max", "desired"] as const).filter((size) =>
    groups.some((it) => (it.doubts?.some(({ problem }) => !problem) ?? true) && it.sizes[size] === "unknown"),
  );
  return {
    texts: [...texts, ...[...names.map((key) => resource.props[key]), ...located].flatMap((it) => textOf(it) ?? [])],
    sizes: hidden.flatMap((size) => seen.map((sizes) => sizes?.[size])).filter((it) => typeof it === "number"),
  };
}

function leaves(stored: StoredResource | undefined, props: Props | undefined): string[] {
  const within = (value: unknown): string[] => {
    if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(within);
    if (typeof value !== "string") return [];
    return /^[[{]/.test(value) ? within(structured(value)) : [value];
  };
  return (stored?.secretPaths ?? []).flatMap((path) => within(at(props, path)));
}
