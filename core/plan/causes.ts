// Works out what replaces a resource, which the engine never tells a policy.
import type { Kind } from "../kinds/kind";
import type { Match } from "../match/in-state";
import { regionAndAccount, storedProviderOf } from "../match/place";
import { type Diff, diffOf, mayDiffer } from "../model/diff";
import { protects } from "../model/ignore-changes";
import type { Cause, EngineReason } from "../model/plan";
import { isDotted, rootOf } from "../model/property-path";
import { isDefaultProvider, type Provider, type Resource, type State, type StoredResource } from "../model/resource";
import { at, hasUnknown, mappedEnv, type Props, textOf } from "../model/values";
import type { Run } from "../run";

export interface Causes {
  /** Such as --replace or a taint. The engine then skips the provider's diff, and shows the program's own values. */
  forced: EngineReason[];
  /** The paths of the changed inputs for which the provider replaces it. */
  byProvider: string[];
  /** Those of `byProvider` that the program leaves out, and for which a refresh has stored a value. */
  drifted: string[];
  byEngine: EngineReason[];
  /** The inputs for which the provider may replace it. */
  doubtfulInputs: Cause[];
  /** The options by which the engine may replace it, in ways that the state does not show. */
  doubtfulOptions: EngineReason[];
  /** The paths of the inputs that a preview does not know, if all the certain causes hang on them. */
  unknownInputs: string[];
}

export const noCauses = (): Causes => ({
  forced: [],
  byProvider: [],
  drifted: [],
  byEngine: [],
  doubtfulInputs: [],
  doubtfulOptions: [],
  unknownInputs: [],
});

const ofEngine = (reason: EngineReason): Cause => ({ reason });

export function certainCauses({ forced, byProvider, drifted, byEngine }: Causes): Cause[] {
  if (forced.length > 0) return forced.map(ofEngine);
  const inputs = byProvider.map((path): Cause => ({ reason: "input", path, isDrifted: drifted.includes(path) }));
  return [...inputs, ...byEngine.map(ofEngine)];
}

export const possibleCauses = ({ doubtfulInputs, doubtfulOptions }: Causes): Cause[] => [
  ...doubtfulInputs,
  ...doubtfulOptions.map(ofEngine),
];

export const hasAnyCause = (causes: Causes): boolean =>
  certainCauses(causes).length > 0 || possibleCauses(causes).length > 0;

export function causesOf(run: Run, { kind, resource, stored }: Omit<Match, "planned">, state?: State): Causes {
  const causes = noCauses();
  if (run.cli.flags().replaces(resource.urn)) causes.forced.push("flag");
  // Without a state to compare with, a preview's replacement may be owed to any input that it does not know.
  if (!state) causes.unknownInputs = unknownKeysOf(kind.identity(resource.props));
  if (!stored) return causes;
  if (stored.tainted) causes.forced.push("taint");
  if (stored.isLeftover) causes.forced.push("leftover");

  const identity = diffOfIdentity(kind, resource, stored);
  const versioned = kind.versionedCauses?.(resource.props, stored, versionOf(resource.provider));
  const isHeeded = (path: string) => !protects(resource.ignoreChanges, path);
  causes.byProvider.push(...identity.changed, ...(versioned?.certain.filter(isHeeded) ?? []));
  for (const path of identity.hidden) causes.doubtfulInputs.push({ reason: "secret-input", path });
  for (const path of versioned?.possible.filter(isHeeded) ?? []) {
    causes.doubtfulInputs.push({ reason: "versioned-input", path });
  }
  causes.drifted = causes.byProvider.filter(
    (path) => isLeftOut(resource.props, path) && isLeftOut(stored.inputs, path),
  );

  const storedRegion = regionAndAccount(stored.outputs).region;
  const providerRegion = providerRegionOf(run, resource.provider, state);
  // From aws v7 on, the region is an input of each resource. Before that, only the provider has one.
  const ownRegion = resource.props.region;
  if (storedRegion !== undefined && (ownRegion ?? providerRegion ?? storedRegion) !== storedRegion) {
    if (ownRegion === undefined) causes.byEngine.push("region");
    else causes.byProvider.push("region");
  }
  // Before CLI 3.151, a move to or from an explicit provider replaces a resource, whatever the provider's settings.
  if (movesExplicitProvider(resource, stored)) {
    if (run.cli.isBefore(151)) causes.byEngine.push("provider");
    else if ((ownRegion ?? providerRegion) === undefined) causes.doubtfulOptions.push("provider-of-unknown-region");
  }

  const watched = diffOfWatchedPaths(resource.props, stored);
  if (watched.plain.changed.length > 0) causes.byEngine.push("watched-input");
  if (watched.plain.hidden.length > 0 || mayDiffer(watched.patterns)) causes.doubtfulOptions.push("watched-input");
  if (stored.hasTrigger) causes.doubtfulOptions.push("trigger");
  if (stored.replacedWith.length > 0) causes.doubtfulOptions.push("other-resource");

  const changedPaths = [...causes.byProvider, ...watched.plain.changed];
  const isOnlyByInputs = causes.forced.length === 0 && causes.byEngine.every((cause) => cause === "watched-input");
  const areAllUnknown = changedPaths.every((path) => hasUnknown(at(resource.props, path)));
  if (isOnlyByInputs && areAllUnknown) causes.unknownInputs = [...new Set(changedPaths)];
  return causes;
}

const unknownKeysOf = (props: Props) => Object.keys(props).filter((key) => hasUnknown(props[key]));

const isLeftOut = (props: Props, path: string) => at(props, path) === undefined;

function diffOfIdentity(kind: Kind, { props, ignoreChanges }: Resource, { inputs, outputs }: StoredResource): Diff {
  const planned = kind.identity(props);
  const diff = diffOf(planned, kind.identity(inputs), kind.identity(outputs));
  if (kind.comparesWith === "inputs") return diff;

  // A refresh rewrites only the inputs that are present, so one that both programs leave out can still differ.
  const isStillLeftOut = (path: string) => isLeftOut(props, path) && isLeftOut(inputs, path);
  const fromOutputs = diffOf(planned, kind.identity(outputs)).changed;
  const drifted = fromOutputs.filter((path) => isStillLeftOut(path) && !protects(ignoreChanges, path));
  return { ...diff, changed: [...new Set([...diff.changed, ...drifted])] };
}

export function providerRegionOf(
  { env: shell }: Run,
  provider: Provider | undefined,
  state: State | undefined,
): unknown {
  const env = mappedEnv(shell, storedProviderOf(provider, state)?.envMappings);
  return provider?.props.region ?? textOf(env.AWS_REGION) ?? textOf(env.AWS_DEFAULT_REGION);
}

/** A default provider's name ends in its version, such as `default_6_83_0`. */
function versionOf(provider: Provider | undefined): string | undefined {
  const inName = /::default_(\d+_\d+_\d+)[^:]*$/.exec(provider?.urn ?? "")?.[1];
  return textOf(provider?.props.version) ?? inName?.replaceAll("_", ".");
}

function movesExplicitProvider({ provider }: Resource, { providerUrn = "" }: StoredResource): boolean {
  if (!provider) return false;
  const isSame = provider.urn === providerUrn || provider.aliases?.includes(providerUrn);
  const areBothDefault = isDefaultProvider(provider.urn) && isDefaultProvider(providerUrn);
  return !isSame && !areBothDefault;
}

/** Compares what `replaceOnChanges` watches. Of a path with brackets or a star, only the input that it lies in can be. */
function diffOfWatchedPaths(props: Props, stored: StoredResource): Record<"plain" | "patterns", Diff> {
  const { inputs, outputs, replaceOnChanges } = stored;
  const paths = replaceOnChanges.flatMap((path) => (path === "*" ? Object.keys({ ...inputs, ...props }) : path));

  function diffAt(compared: string[]): Diff {
    const valueAt = (side: Props, path: string) => (path === "*" ? side : (at(side, path) ?? null));
    const valuesIn = (side: Props) => Object.fromEntries(compared.map((path) => [path, valueAt(side, path)]));
    return diffOf(valuesIn(props), valuesIn(inputs), valuesIn(outputs));
  }
  const patterns = paths.filter((path) => !isDotted(path));
  return { plain: diffAt(paths.filter(isDotted)), patterns: diffAt(patterns.map(rootOf)) };
}
