// Reads single settings of a provider. One that is unknown or malformed throws: the pack never guesses at the account.
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { type Env, hasUnknown, isObject, listOf, type Props, structured, textOf } from "../model/values";
import { Fault } from "./faults";

export type ProviderSettings = ReturnType<typeof settingsOf>;

export const cannotHonour = (key: string, problem: string, remedy: string) =>
  new Fault(`the provider's ${key} ${problem}, and the pack never guesses at the account`, remedy);

/** A path as its author meant it: the pack runs in its own folder, not the project's. Undefined if it cannot tell. */
export function userPath(path: string, project: string | undefined): string | undefined {
  if (path.startsWith("~/")) return join(homedir(), path.slice(2));
  return isAbsolute(path) ? path : project && join(project, path);
}

export function settingsOf(props: Props, env: Env, project?: string) {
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
    env,
    text: (key: string) => textOf(checked(key, props[key], isText)),
    flag: (key: string) => json(key, (value) => typeof value === "boolean") as boolean | undefined,
    texts: (key: string) => listOf(json(key, (value) => Array.isArray(value) && each(isText)(value))) as string[],
    objects: (key: string) => [json(key, each(isObject)) ?? []].flat() as Props[],
    path(key: string, value: string): string {
      const resolved = userPath(value, project);
      if (!resolved) throw cannotHonour(key, "is a relative path", `make ${key} an absolute path`);
      return resolved;
    },
  };
}
