// Where in a resource's props the secrets are.
import { isObject, type Props, SECRET_KEY, UNKNOWN } from "./values";

/** Whether the value is a secret, as a state or a call of the engine wraps one. */
export const isSecret = (value: unknown): boolean =>
  isObject(value) && value[SECRET_KEY] === "1b47061264138c4ac30d75fd1eb44270";

/** The dotted path of each secret in a value that still has its wrappers. */
export function secretPathsIn(value: unknown, path: string[] = []): string[] {
  if (typeof value !== "object" || value === null) return [];
  if (isSecret(value)) return [path.join(".")];
  return Object.entries(value).flatMap(([key, item]) => secretPathsIn(item, [...path, key]));
}

/** The props as an encrypted state would give them, with an unknown value at each of these paths. */
export function withSecretsHidden(props: Props, secretPaths: string[], prefix = ""): Props {
  function hidden(value: unknown, path: string): unknown {
    if (secretPaths.includes(path)) return UNKNOWN;
    if (Array.isArray(value)) return value.map((item, index) => hidden(item, `${path}.${index}`));
    return isObject(value) ? withSecretsHidden(value, secretPaths, `${path}.`) : value;
  }
  return Object.fromEntries(Object.entries(props).map(([key, value]) => [key, hidden(value, prefix + key)]));
}

/** Whether the value at a path is a secret, lies inside one, or has one inside it. */
export const holdsSecret = (secretPaths: string[], path: string): boolean =>
  secretPaths.some((secret) => `${secret}.`.startsWith(`${path}.`) || path.startsWith(`${secret}.`));

/** What is secret in any of these forms of one resource, such as the program's and the stored one. */
export const secretPathsOf = (...forms: ({ secretPaths?: string[] } | undefined)[]): string[] =>
  forms.flatMap((form) => form?.secretPaths ?? []);
