// A resource as the rest of the pack sees it: plain data, in which reading an unknown value cannot throw.
import type { PolicyResource, ResourceValidationArgs } from "@pulumi/policy";

/** A value that a preview does not know yet, or that the stored state holds only as ciphertext. */
export const UNKNOWN = Symbol("unknown");

export type Props = Record<string, unknown>;

export interface Provider {
  urn: string;
  props: Props;
  aliases?: string[];
}

export interface Resource {
  urn: string;
  name: string;
  type: string;
  props: Props;
  ignoreChanges: string[];
  aliases: string[];
  deleteBeforeReplace?: boolean;
  provider?: Provider;
}

const providers = new Map<string, Provider>();
const providerAliases = new Map<string, string[]>();

/** Props are copied on first use, because most resources are dismissed by their type alone. */
export function toResource(args: ResourceValidationArgs | PolicyResource): Resource {
  const { urn, name, type, opts, provider } = args;
  // A provider's aliases show only when it is analysed itself, which happens before any of its resources are.
  if (type.startsWith("pulumi:providers:aws")) providerAliases.set(urn, opts.aliases);
  let props: Props | undefined;
  return {
    urn,
    name,
    type,
    ignoreChanges: opts.ignoreChanges,
    aliases: opts.aliases,
    deleteBeforeReplace: opts.deleteBeforeReplace,
    get props() {
      return (props ??= copy(args.props) as Props);
    },
    provider:
      provider &&
      remember(providers, provider.urn, () => ({
        urn: provider.urn,
        props: copy(provider.props) as Props,
        aliases: providerAliases.get(provider.urn),
      })),
  };
}

/** The policy SDK's proxies throw on an unknown value, and an uncaught throw demotes a policy to advisory. */
function copy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const plain = (Array.isArray(value) ? [] : {}) as Props;
  for (const key of Object.keys(value)) {
    try {
      plain[key] = copy((value as Props)[key]);
    } catch {
      plain[key] = UNKNOWN;
    }
  }
  return plain;
}

export function remember<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as V;
}

export const isObject = (value: unknown): value is Props =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The value if it is a string with something in it. Providers store "" for a property that was left out. */
export const textOf = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

/** The value at a dotted path. Everything inside an unknown value is unknown. */
export function at(value: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce((inner, key) => (inner === UNKNOWN ? inner : ((inner as Props | undefined)?.[key] ?? undefined)), value);
}

export const hasUnknown = (value: unknown): boolean =>
  value === UNKNOWN || (typeof value === "object" && value !== null && Object.values(value).some(hasUnknown));

/** A provider's booleans, lists and objects usually arrive as JSON text. Text that is not JSON is unknown. */
export function structured(value: unknown): unknown {
  try {
    return typeof value === "string" ? (value ? JSON.parse(value) : undefined) : value;
  } catch {
    return UNKNOWN;
  }
}

/** The chain of types in a URN, from the resource's own outward to its furthest parent. */
export const typeChain = (urn: string): string[] => (urn.split("::")[2] ?? "").split("$").reverse();

export const logicalName = (urn: string): string => urn.split("::").slice(3).join("::");
