// Works out what replaces a resource, which the engine never tells a policy.
import type { Match } from "../match/in-state";
import { regionAndAccount } from "../match/place";
import { type Diff, diffOf, mayDiffer } from "../model/diff";
import { isDefaultProvider, type Resource, type StoredResource } from "../model/resource";
import { at, type Props } from "../model/values";
import type { Run } from "../run";

/** Each cause is spelt as a message names it. */
export interface Causes {
  /** --replace or a taint. The engine then skips the provider's diff, and shows the program's own values. */
  forced: string[];
  byProvider: string[];
  byEngine: string[];
  /** The inputs for which the provider would replace it, but which the state holds as secrets. */
  secretInputs: string[];
  /** The options by which the engine may replace it, in ways that the state does not show. */
  doubtfulOptions: string[];
}

export const noCauses = (): Causes => ({
  forced: [],
  byProvider: [],
  byEngine: [],
  secretInputs: [],
  doubtfulOptions: [],
});

export const certainCauses = ({ forced, byProvider, byEngine }: Causes): string[] =>
  forced.length > 0 ? forced : [...byProvider, ...byEngine];

export const possibleCauses = (causes: Causes): string[] => [...causes.secretInputs, ...causes.doubtfulOptions];

export const hasAnyCause = (causes: Causes): boolean =>
  certainCauses(causes).length > 0 || possibleCauses(causes).length > 0;

export function causesOf(run: Run, { kind, resource, stored }: Omit<Match, "planned">): Causes {
  const causes = noCauses();
  if (run.cli.flags().replaces(resource.urn)) causes.forced.push("--replace");
  if (!stored) return causes;
  if (stored.tainted) causes.forced.push("taint");

  const identity = diffOf(kind.identity(resource.props), kind.identity(stored.inputs), kind.identity(stored.outputs));
  causes.byProvider.push(...identity.changed);
  causes.secretInputs.push(...identity.hidden.map((key) => `a secret ${key}`));

  if (movesRegion(run, resource, stored)) {
    // From aws v7 on, the region is an input of each resource. Before that, only the provider has one.
    if (resource.props.region === undefined) causes.byEngine.push("region");
    else causes.byProvider.push("region");
  }
  // Before CLI 3.151, a move to or from an explicit provider replaces a resource, whatever the provider's settings.
  if (movesExplicitProvider(resource, stored) && run.cli.isBefore(151)) causes.byEngine.push("provider");

  const watched = diffOfWatchedPaths(resource.props, stored);
  if (watched.plain.changed.length > 0) causes.byEngine.push("replaceOnChanges");
  if (watched.plain.hidden.length > 0 || mayDiffer(watched.patterns)) causes.doubtfulOptions.push("replaceOnChanges");
  if (stored.hasTrigger) causes.doubtfulOptions.push("replacementTrigger");
  if (stored.replacedWith.length > 0) causes.doubtfulOptions.push("replaceWith or deletedWith");
  return causes;
}

function movesRegion({ env }: Run, { props, provider }: Resource, stored: StoredResource): boolean {
  const shellRegion = env.AWS_REGION || env.AWS_DEFAULT_REGION;
  const region = props.region ?? provider?.props.region ?? shellRegion;
  const storedRegion = regionAndAccount(stored.outputs).region;
  return region !== undefined && storedRegion !== undefined && region !== storedRegion;
}

function movesExplicitProvider({ provider }: Resource, { providerUrn = "" }: StoredResource): boolean {
  if (!provider) return false;
  const isSame = provider.urn === providerUrn || provider.aliases?.includes(providerUrn);
  const areBothDefault = isDefaultProvider(provider.urn) && isDefaultProvider(providerUrn);
  return !isSame && !areBothDefault;
}

/** Compares what `replaceOnChanges` watches. Of a path with brackets or a star, only the part before them can be. */
function diffOfWatchedPaths(props: Props, stored: StoredResource): Record<"plain" | "patterns", Diff> {
  const { inputs, outputs, replaceOnChanges } = stored;
  const paths = replaceOnChanges.flatMap((path) => (path === "*" ? Object.keys({ ...inputs, ...props }) : path));
  const isPlain = (path: string) => /^[\w.]+$/.test(path);
  const plainPartOf = (pattern: string) => pattern.split(/\.?[[*]/)[0] ?? "";

  function diffAt(compared: string[]): Diff {
    const valueAt = (side: Props, path: string) => (path === "" ? side : (at(side, path) ?? null));
    const valuesIn = (side: Props) => Object.fromEntries(compared.map((path) => [path, valueAt(side, path)]));
    return diffOf(valuesIn(props), valuesIn(inputs), valuesIn(outputs));
  }
  const patterns = paths.filter((path) => !isPlain(path));
  return { plain: diffAt(paths.filter(isPlain)), patterns: diffAt(patterns.map(plainPartOf)) };
}
