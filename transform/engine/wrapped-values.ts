// Reads and changes props as the engine sends them, where a value can be wrapped as a secret or as an output.
import { at, isObject, listOf, type Props, SECRET_KEY, UNKNOWN } from "../../core/model/values";

const SECRET = "1b47061264138c4ac30d75fd1eb44270";
const OUTPUT = "d0e6a833031e9bbcd3f4e8bde6ca49a4";
const UNKNOWN_TEXT = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** The engine has one of these for an unknown value of each type. */
const UNKNOWNS = new Set<unknown>([
  UNKNOWN_TEXT,
  "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
  "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
  "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
  "030794c1-ac77-496b-92df-f27374a8bd58",
  "e48ece36-62e2-4504-bad9-02848725956a",
  "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
]);

const isWrapper = (value: unknown) => isObject(value) && (value[SECRET_KEY] === SECRET || value[SECRET_KEY] === OUTPUT);

const wrapsSecret = (wrapper: Props) => wrapper[SECRET_KEY] === SECRET || wrapper.secret === true;

/** The value without any wrapper. */
export function unwrapped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unwrapped);
  if (!isObject(value)) return UNKNOWNS.has(value) ? UNKNOWN : value;
  if (isWrapper(value)) return "value" in value ? unwrapped(value.value) : UNKNOWN;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unwrapped(item)]));
}

/** The dotted path of each secret. */
export function wrappedSecretPaths(value: unknown, path: string[] = []): string[] {
  if (typeof value !== "object" || value === null) return [];
  if (!isObject(value) || !isWrapper(value)) {
    return Object.entries(value).flatMap(([key, item]) => wrappedSecretPaths(item, [...path, key]));
  }
  return wrapsSecret(value) ? [path.join(".")] : wrappedSecretPaths(value.value, path);
}

/** The URNs of the resources from which an input comes. */
export const sourcesOfValue = (value: unknown): string[] => listOf(at(value, "dependencies")).map(String);

export function wrapped(value: unknown, isSecret: boolean): unknown {
  const sent = value === UNKNOWN ? UNKNOWN_TEXT : value;
  return isSecret ? { [SECRET_KEY]: SECRET, value: sent } : sent;
}

/** A copy with another value at a path. The wrappers on the way stay, and an unknown block is left as it is. */
export function withValueAt(holder: unknown, path: string[], value: unknown): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  if (!isObject(holder)) return holder;
  if (isWrapper(holder)) return { ...holder, value: withValueAt(holder.value, path, value) };
  return { ...holder, [key]: withValueAt(holder[key], rest, value) };
}
