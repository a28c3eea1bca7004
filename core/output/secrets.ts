// The values of a resource that must not be printed: those that the state or this run marks as secret.
import { kinds } from "../catalog";
import type { Group, Kind } from "../kinds/kind";
import type { Locator } from "../model/locator";
import { type Resource, storedSelf } from "../model/resource";
import { secretPathsOf, withSecretsHidden } from "../model/secret-paths";
import { type SizeName, SIZES } from "../model/sizes";
import { at, isObject, type Props, structured, textOf } from "../model/values";
import type { Run } from "../run";

export interface Secrets {
  texts: string[];
  sizes: number[];
}

type SomeSizes = Partial<Record<SizeName, unknown>> | undefined;

/** A shorter label would blot out the words of a message. Names are concealed at any length. */
const SHORTEST_LABEL = 5;

/** `sizesInMessages` has every set of sizes that a message may draw on, and `locator` every name. */
export async function secretsOf(
  run: Run,
  resource: Pick<Resource, "urn" | "type" | "aliases" | "props" | "provider" | "secretPaths">,
  sizesInMessages: SomeSizes[],
  locator?: Locator,
): Promise<Secrets> {
  const state = await run.state.get();
  const stored = storedSelf(state, resource);
  const providerUrns = [resource.provider?.urn, stored?.providerUrn];
  const storedProvider = providerUrns.map((urn) => state?.resources.get(urn ?? "")).find(Boolean);
  const paths = secretPathsOf(resource, stored);

  const settings = textsAt(resource.provider?.props, secretPathsOf(resource.provider, storedProvider));
  const labels = textsAt(resource.props, paths).filter((text) => text.length >= SHORTEST_LABEL);
  const texts = [...settings, ...labels].flatMap(withItsAccount);
  const kind = kinds.get(resource.type);
  if (!kind || paths.length === 0) return { texts, sizes: [] };

  const names = secretNames(kind, paths, resource.props, [locator, stored && kind.locate(stored.outputs)]);
  const sides = [stored?.inputs, stored?.outputs, resource.props].filter((props) => props !== undefined);
  // A removed resource has no props.
  const present = sides.filter((props) => Object.keys(props).length > 0);
  const groups = present.flatMap((props) => kind.groups(withSecretsHidden(props, paths), run.memo));
  const secretSizes = SIZES.filter((name) => groups.some((group) => isSecretSize(group, name)));
  const sizes = secretSizes.flatMap((name) => sizesInMessages.map((some) => some?.[name]));
  return { texts: [...texts, ...names], sizes: sizes.filter((size) => typeof size === "number") };
}

const textsAt = (props: Props | undefined, paths: string[]) => paths.flatMap((path) => textsIn(at(props, path)));

function textsIn(value: unknown): string[] {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(textsIn);
  if (typeof value !== "string" || value === "") return [];
  const looksLikeJson = /^[[{]/.test(value);
  return looksLikeJson ? textsIn(structured(value)) : [value];
}

/** An ARN gives its account away. */
function withItsAccount(text: string): string[] {
  const account = /^arn:[^:]*:[^:]*:[^:]*:(\d+)/.exec(text)?.[1];
  return account ? [text, account] : [text];
}

/** The names in the program, and those in AWS, which the stored id holds in plain text. */
function secretNames(kind: Kind, paths: string[], props: Props, locators: (Locator | undefined)[]): string[] {
  const isSecret = (key: string) => paths.includes(key);
  const secretKeys = [kind.nameKey, kind.scopeKey ?? ""].filter(isSecret);
  if (secretKeys.length === 0 && !kind.otherNamingKeys?.some(isSecret)) return [];

  const inProgram = secretKeys.map((key) => props[key]);
  const inAws = locators.flatMap((located) =>
    ["name", "clusterName", "nodegroupName", "serviceName"].map((key) => at(located, key)),
  );
  return [...inProgram, ...inAws].flatMap((name) => textOf(name) ?? []);
}

/** In a template a size can also be unknown for a cause that is no secret, and then its doubt names a problem. */
function isSecretSize({ sizes, doubts }: Group, name: SizeName): boolean {
  if (sizes[name] !== "unknown") return false;
  return !doubts || doubts.some(({ problem }) => !problem);
}
