// Gathers all that the decision about one group rests on.
import { declaredGroups, type ProgramGroup, type StoredGroup, storedGroups } from "../core/match/groups";
import type { SingleGroupKind } from "../core/kinds/single-group";
import { latestSelf } from "../core/match/in-state";
import { goneIfDeleted, type Live } from "../core/model/live";
import type { Action, Plan, StoredSizes } from "../core/model/plan";
import type { Situation } from "../core/model/situation";
import { known, mapSizes } from "../core/model/sizes";
import { lastApplied, readRecord } from "../core/model/program-record";
import { type About, isDefaultProvider, type Provider, type StoredResource } from "../core/model/resource";
import { at, type Props, textOf } from "../core/model/values";
import type { Run } from "../core/run";
import type { Handover } from "../core/stack/handover";
import type { Options } from "./engine/protocol";
import { covers } from "../core/model/property-path";
import type { ReadLiveSize } from "./live-size";
import type { LoweringOf } from "./lowering";
import { type Certainty, certaintyOf } from "./certainty";
import type { StateSources } from "./state-sources";

/** A group of the program. Its props have no wrappers. */
export interface DeclaredGroup extends About {
  kind: SingleGroupKind;
  props: Props;
  options: Options;
}

export interface Sources {
  run: Run;
  state: StateSources;
  readLiveSize: ReadLiveSize;
  loweringOf: LoweringOf;
  /** The last known sizes of groups that are gone, by URN. An update's refresh drops those from the state. */
  lastSizes: Handover<number>;
  /** The props of the program's explicit providers, by URN. */
  providers: Map<string, Props>;
}

const ACTIONS: Record<Certainty, Action> = {
  forced: "replace",
  certain: "replace",
  possible: "update-or-replace",
  none: "update",
};

/** Undefined where there is no live size to keep: for a daemon, and for a group that an import puts another in the place of. */
export async function situationOf(
  sources: Sources,
  declared: DeclaredGroup,
  self: StoredResource,
): Promise<Situation<Live> | undefined> {
  const { run, state } = sources;
  const { kind, urn, name, type, props, options } = declared;
  const { ignoreChanges } = options;
  const provider = await providerOf(sources, options, self);
  const [group] = declaredGroups(run, { urn, name, type, props, ignoreChanges, aliases: [], provider });
  const [stored] = storedGroups(run, await state.decrypted(self));
  if (!group || !stored) return undefined;
  if (await isImported(sources, group, stored, options)) return undefined;

  const { live, outputs } = await readingOf(sources, stored, options);
  const plan = planOf(run, group, stored, options, live);
  return {
    plan,
    stored: { inputs: kind.groups(self.inputs, run.memo)[0]?.sizes, outputs, unit: stored.unit },
    live,
    said: lastApplied(readRecord(self.ignoreChanges), self.failed),
    waiver: sources.loweringOf(declared, kind.policy, known(plan.sizes.desired), live).waiver,
  };
}

/** What the engine would do with the program's own sizes. */
function planOf(run: Run, group: ProgramGroup, stored: StoredGroup, options: Options, live: Live): Plan {
  const { paths } = group.rules;
  const isOmitted = at(group.resource.props, paths.desired) === undefined;
  const sizes = isOmitted ? { ...group.sizes, desired: undefined } : group.sizes;
  const certainty = certaintyOf(run, group, stored, options);
  // If the engine does not replace a gone group after all, a size that is sent makes an update that fails. From CLI
  // 3.249 on, an ignored size starts the replacement just as well.
  const isRiskyToSend = live.status === "missing" && certainty === "certain" && !run.cli.isBefore(249);
  return {
    ...group.rules,
    action: ACTIONS[isRiskyToSend ? "possible" : certainty],
    replacement: {
      causes: [],
      isForced: certainty === "forced",
      order: options.deleteBeforeReplace ? "delete-first" : "create-first",
      start: sizes,
    },
    sizes,
    ignored: mapSizes((name) => covers(options.ignoreChanges, paths[name])),
    canUseTransform: true,
    isManagedByTransform: true,
    isSizeWatched: covers(options.replaceOnChanges, paths.desired),
    isFrozen: covers(options.ignoreChanges, "*"),
    waitsForSize: group.waitsForSize,
    upgradesFirst: group.kind.upgradesFirst?.(group.resource, stored.resource),
    unit: group.unit,
    refresh: run.cli.flags().refresh,
    canDefer: run.mode === "preview",
  };
}

/** The settings of the default provider are not shown to a transform. */
async function providerOf({ state, providers }: Sources, options: Options, self: StoredResource): Promise<Provider> {
  const { providerUrn = "default" } = self;
  if (!options.provider)
    return { urn: isDefaultProvider(providerUrn) ? providerUrn : "::default", props: { version: options.version } };

  const separator = options.provider.lastIndexOf("::");
  const urn = options.provider.slice(0, separator);
  const id = options.provider.slice(separator + 2);
  // A provider that was renamed with an alias keeps its id.
  const isSame = (await state.get())?.resources.get(providerUrn)?.id === id;
  return {
    urn: isSame ? providerUrn : urn,
    props: { region: textOf(providers.get(urn)?.region), version: options.version },
  };
}

async function isImported(sources: Sources, group: ProgramGroup, stored: StoredGroup, options: Options) {
  const { kind, resource } = group;
  const { id, importId = id, outputs } = stored.resource;
  if (options.importId) return options.importId !== importId;

  // Before CLI 3.199 a transform is not shown the option. There a new name that AWS already has gives an import away.
  const name = textOf(resource.props[kind.nameKey]);
  const isRenamed = name !== undefined && name !== outputs[kind.nameKey];
  if (!isRenamed || !sources.run.cli.isBefore(199)) return false;
  return (await sources.readLiveSize(kind, resource.props, options)).status === "found";
}

/** The live size, and the latest sizes that the state has. */
async function readingOf(
  { run, readLiveSize }: Sources,
  { kind, resource, sizes }: StoredGroup,
  options: Options,
): Promise<{ live: Live; outputs: StoredSizes["outputs"] }> {
  const live = await readLiveSize(kind, resource.outputs, options);
  // This update may have deleted the group ahead of a resource that it depends on, and refreshed its size before that.
  const hasDependencies = Object.values(resource.propertyDependencies).flat().length > 0;
  const self = live.status !== "found" && hasDependencies ? await latestSelf(run, resource) : resource;
  if (live.status === "found" || !self.awaitsReplacement) return { live, outputs: sizes };
  const desired = known(storedGroups(run, self)[0]?.sizes.desired) ?? sizes.desired;
  return { live: goneIfDeleted(live, self.awaitsReplacement), outputs: { ...sizes, desired } };
}
