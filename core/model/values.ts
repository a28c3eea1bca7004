// Reads the loosely typed values that Pulumi hands over.

/** A value that a preview does not know yet, or that the stored state holds only as ciphertext. */
export const UNKNOWN = Symbol("unknown");

/** The key that marks a secret, or another special value, in a state or a call. */
export const SECRET_KEY = "4dabf18193072939515e22adb298388d";

export type Props = Record<string, unknown>;
export type Env = Record<string, string | undefined>;

export const isObject = (value: unknown): value is Props =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The value if it is a string with something in it. Providers store "" for a property that was left out. */
export const textOf = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

/** The value at a dotted path. Everything inside an unknown value is unknown. */
export const at = (value: unknown, path: string): unknown =>
  path.split(".").reduce((inner, key) => (inner === UNKNOWN ? inner : ((inner as Props)?.[key] ?? undefined)), value);

export const hasUnknown = (value: unknown): boolean =>
  value === UNKNOWN || (typeof value === "object" && value !== null && Object.values(value).some(hasUnknown));

/** A provider's booleans, lists and objects usually arrive as JSON text. Text that is not JSON is unknown. */
export function structured(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value ? attempt(() => JSON.parse(value) as unknown, UNKNOWN) : undefined;
}

export function attempt<T, F = undefined>(read: () => T, otherwise?: F): T | F {
  try {
    return read();
  } catch {
    return otherwise as F;
  }
}

export function remember<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as V;
}

export function once<T>(make: () => T): () => T {
  const cache = new Map<0, T>();
  return () => remember(cache, 0, make);
}

/** The environment that a provider sees. Its `envVarMappings` go from a variable that is set to the one that it reads. */
export function mappedEnv(shell: Env, mappings?: Record<string, string>): Env {
  // A copy of process.env is slow, and this is asked for each group.
  if (!mappings) return shell;
  const env = { ...shell };
  for (const [source, target] of Object.entries(mappings)) env[target] = shell[source] ?? env[target];
  return env;
}
