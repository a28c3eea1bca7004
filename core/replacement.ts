// Works out what replaces a group and in which order, which the engine never tells a policy.
import { type PlannedGroup, regionAndAccount, type StoredGroup } from "./groups";
import { changesOf } from "./model/changes";
import type { Replacement } from "./model/plan";
import type { Resource, State, StoredResource } from "./model/resource";
import { at, textOf } from "./model/values";
import type { Run } from "./run";

export interface Causes {
  /** --replace or a taint. The engine then skips the provider's diff, and shows the program's own values. */
  forced: string[];
  byProvider: string[];
  byEngine: string[];
  /** What may replace it, but cannot be judged from the state: a secret input, or an option. */
  hidden: string[];
  doubtful: string[];
}

export function causesOf(run: Run, group: PlannedGroup, stored?: StoredGroup, storedInputs?: StoredGroup): Causes {
  const { urn, props, provider } = group.resource;
  const only = (...causes: unknown[]) => causes.filter((cause) => typeof cause === "string");
  const forced = only(run.cli.flags().replaces(urn) && "--replace", stored?.resource.tainted && "taint");
  if (!stored) return { forced, byProvider: [], byEngine: [], hidden: [], doubtful: [] };

  const { inputs, outputs, providerUrn = "", replaceOnChanges, replacedWith, hasTrigger } = stored.resource;
  const identity = changesOf(group.identity, storedInputs?.identity, stored.identity);
  const region = props.region ?? provider?.props.region ?? (run.env.AWS_REGION || run.env.AWS_DEFAULT_REGION);
  const moved = region !== undefined && region !== (regionAndAccount(outputs).region ?? region) && "region";
  // Before CLI 3.151, a move to or from an explicit provider replaces a resource, whatever the provider's settings.
  const switched = provider && providerUrn !== provider.urn && !provider.aliases?.includes(providerUrn);
  const explicit = switched && [providerUrn, provider.urn].some((it) => !/::default(_[^:]*)?$/.test(it));

  // Of a path with brackets or a star, only the plain part before them can be compared.
  const watched = (exact: boolean) => {
    const paths = replaceOnChanges.flatMap((path) => (path === "*" ? Object.keys({ ...inputs, ...props }) : path));
    const plain = paths.filter((path) => /^[\w.]+$/.test(path) === exact).map((path) => path.split(/\.?[[*]/)[0] ?? "");
    const values = (of: unknown) => Object.fromEntries(plain.map((path) => [path, (path ? at(of, path) : of) ?? null]));
    return changesOf(values(props), values(inputs), values(outputs));
  };
  const [exact, rough] = [watched(true), watched(false)];
  return {
    forced,
    byProvider: only(...identity.changed, props.region !== undefined && moved),
    byEngine: only(
      props.region === undefined && moved,
      explicit && run.cli.isBefore(151) && "provider",
      exact.changed.length > 0 && "replaceOnChanges",
    ),
    hidden: identity.hidden.map((key) => `a secret ${key}`),
    doubtful: only(
      [...exact.hidden, ...rough.changed, ...rough.hidden].length > 0 && "replaceOnChanges",
      hasTrigger && "replacementTrigger",
      replacedWith.length > 0 && "replaceWith or deletedWith",
    ),
  };
}

const isAutoName = (name: unknown, owner: Resource) =>
  /^-[0-9a-f]{7}$/.test(textOf(name)?.replace(owner.name, "") ?? "");

/** `cascades` says that the state's dependencies show it being deleted ahead of another resource. */
export function orderOf(
  run: Run,
  group: PlannedGroup,
  stored: StoredGroup | undefined,
  causes: Causes,
  cascades: boolean,
) {
  const { resource, kind, planned } = group;
  const [given, name] = [resource.props[kind.nameKey], textOf(resource.props[kind.nameKey])];
  const oldName = stored ? textOf(stored.resource.outputs[kind.nameKey]) : name;
  const looksAuto = (text: unknown) => isAutoName(text, resource);
  // A remediation strips the list that marks an auto-name, and leaves only its shape.
  const wasAuto = stored?.resource.defaults?.includes(kind.nameKey) ?? looksAuto(oldName);
  // The inputs hold an old auto-name until the engine checks them again, which a preview's plan shows.
  const isFresh = name !== oldName && looksAuto(name) && (wasAuto || !looksAuto(oldName));
  const isOldAuto = planned.fate === "created" ? planned.props[kind.nameKey] !== given : name === oldName && wasAuto;
  const explicit = given !== undefined && !isFresh && !isOldAuto && (stored !== undefined || !looksAuto(name));

  const isForced = causes.forced.length > 0;
  const moves = [...causes.byProvider, ...causes.byEngine].some((cause) => ["region", kind.scopeKey].includes(cause));
  const created = explicit && name === oldName && !moves ? "name-taken" : "create-first";
  // Only --replace, a taint and an earlier deletion give a new auto-name before the provider's diff.
  const recreated = cascades || (isFresh && wasAuto && !isForced && run.cli.flags().command !== "unknown");
  // A replacement with no known cause is taken for the provider's, which is the graver case.
  const diffed =
    !isForced &&
    (causes.byProvider.length + causes.hidden.length > 0 || causes.byEngine.length + causes.doubtful.length === 0);
  const order = (): Replacement["order"] => {
    if (stored?.resource.retainOnDelete) return created === "name-taken" ? created : "retained";
    if (recreated) return "deleted-with-dependency";
    // The bridge deletes first for any explicit name, even a changed one.
    return (resource.deleteBeforeReplace ?? (!kind.bridged || (explicit && diffed))) ? "delete-first" : created;
  };
  return order();
}

/** The resources that a preview replaces, with their planned outputs, by their stored URN. */
export type Replaced = Map<string, Resource>;

/** Whether the engine deletes it ahead of a resource that it depends on through `keys`, or through any property. */
export function cascades(stored: StoredResource, state: State, replaced: Replaced, keys?: string[]): boolean {
  const through = Object.entries(stored.propertyDependencies).flatMap(([key, urns]) =>
    !keys || keys.includes(key) ? urns : [],
  );
  return [...through, ...stored.replacedWith].some((urn) => {
    const [old, next] = [state.resources.get(urn), replaced.get(urn)];
    if (!old || !next) return false;
    // Most types call their name `name`.
    const wasExplicit = old.inputs.name !== undefined && old.defaults?.includes("name") === false;
    const isExplicit = !isAutoName(next.props.name, next) && (wasExplicit || isAutoName(old.inputs.name, next));
    return (next.deleteBeforeReplace ?? isExplicit) || cascades(old, state, replaced);
  });
}
