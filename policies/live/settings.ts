// Reads single settings of a provider. One that is unknown or malformed throws: the pack never guesses at the account.
import { userPath } from "../command-line";
import { hasUnknown, isObject, listOf, type Props, structured, textOf } from "../resource";
import { Fault } from "./faults";

export type Env = Record<string, string | undefined>;

export const cannotHonour = (key: string, problem: string, remedy: string) =>
  new Fault(`the provider's ${key} ${problem}, and the pack never guesses at the account`, remedy);

export function reader(props: Props) {
  const checked = (key: string, value: unknown, fits: (value: unknown) => boolean) => {
    if (hasUnknown(value)) {
      const remedy = `give ${key} a value that a preview can know, or deploy what it depends on first with --target`;
      throw cannotHonour(key, "is unknown or unreadable", remedy);
    }
    if (value === undefined || value === null) return undefined;
    if (!fits(value)) throw cannotHonour(key, "has a form that the pack does not understand", `correct ${key}`);
    return value;
  };
  const json = (key: string, fits: (value: unknown) => boolean) => checked(key, structured(props[key]), fits);
  const each = (fits: (value: unknown) => boolean) => (value: unknown) => [value].flat().every(fits);
  const isText = (value: unknown) => typeof value === "string";
  return {
    text: (key: string) => textOf(checked(key, props[key], isText)),
    flag: (key: string) => json(key, (value) => typeof value === "boolean") as boolean | undefined,
    texts: (key: string) => listOf(json(key, (value) => Array.isArray(value) && each(isText)(value))) as string[],
    objects: (key: string) => [json(key, each(isObject)) ?? []].flat() as Props[],
  };
}

export function path(key: string, value: string): string {
  const resolved = userPath(value);
  if (!resolved) throw cannotHonour(key, "is a relative path", `make ${key} an absolute path`);
  return resolved;
}
