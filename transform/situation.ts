// Gathers all that the decision about one group rests on.
import { declaredGroups, type ProgramGroup, type StoredGroup, storedGroups } from "../core/match/groups";
import type { SingleGroupKind } from "../core/kinds/single-group";
import { known, type PlannedSizes } from "../core/model/sizes";
import { lastApplied, readRecord } from "../core/model/program-record";
import { type About, isDefaultProvider, type Provider, type StoredResource } from "../core/model/resource";
import { at, type Props, textOf } from "../core/model/values";
import type { Run } from "../core/run";
import type { Handover } from "../core/stack/handover";
import type { Reading, Situation } from "./decide";
import type { Options } from "./engine/protocol";
import { covers } from "../core/model/property-path";
import type { ReadLiveSize } from "./live-size";
import type { LoweringOf } from "./lowering";
import { replacementOf } from "./certainty";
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

const NO_SIZES: PlannedSizes = { min: undefined, max: undefined, desired: undefined };

/** Undefined where there is no live size to keep: for a daemon, and for a group that an import puts another in the place of. */
export async function situationOf(
  sources: Sources,
  declared: DeclaredGroup,
  self: StoredResource,
): Promise<Situation | undefined> {
  const { run, state } = sources;
  const { kind, urn, name, type, props, options } = declared;
  const { ignoreChanges, replaceOnChanges } = options;
  const provider = await providerOf(sources, options, self);
  const [group] = declaredGroups(run, { urn, name, type, props, ignoreChanges, aliases: [], provider });
  const [stored] = storedGroups(run, await state.decrypted(self));
  if (!group || !stored) return undefined;
  if (await isImported(sources, group, stored, options)) return undefined;

  const { live, storedOutputs } = await readingOf(sources, stored, options);
  const isOmitted = at(props, kind.rules.paths.desired) === undefined;
  const program = isOmitted ? { ...group.sizes, desired: undefined } : group.sizes;
  const unitOf = ({ unit = "units" }: ProgramGroup | StoredGroup) => unit;
  const replacement = replacementOf(run, group, stored, options);
  // If the engine does not replace a gone group after all, a size that is sent makes an update that fails. From CLI
  // 3.249 on, an ignored size starts the replacement just as well.
  const isRiskyToSend = live.status === "gone" && replacement === "certain" && !run.cli.isBefore(249);
  return {
    program,
    said: lastApplied(readRecord(self.ignoreChanges), self.failed),
    storedInputs: kind.groups(self.inputs, run.memo)[0]?.sizes ?? NO_SIZES,
    storedOutputs,
    live,
    waiver: sources.loweringOf(declared, kind.policy, program, live).waiver,
    replacement: isRiskyToSend ? "possible" : replacement,
    sends: kind.rules.sends,
    ignoredBounds: {
      min: covers(ignoreChanges, kind.rules.paths.min),
      max: covers(ignoreChanges, kind.rules.paths.max),
    },
    isSizeWatched: covers(replaceOnChanges, kind.rules.paths.desired),
    deletesFirst: options.deleteBeforeReplace,
    isFrozen: covers(ignoreChanges, "*"),
    changesUnit: group.unit !== "unknown" && unitOf(group) !== unitOf(stored),
    refresh: run.cli.flags().refresh,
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
async function readingOf({ run, state, readLiveSize }: Sources, stored: StoredGroup, options: Options) {
  const { kind, resource, sizes } = stored;
  const gone: Reading = { status: "gone" };
  if (resource.awaitsReplacement) return { live: gone, storedOutputs: sizes };
  const live = await readLiveSize(kind, resource.outputs, options);
  if (live.status === "found" || live.status === "unknown") return { live, storedOutputs: sizes };

  // To stop the run would keep a group that it has deleted from coming back. And its refresh may have read a later size.
  const deleted = await state.deletedByNow(resource);
  if (!deleted) return { live, storedOutputs: sizes };
  const desired = known(storedGroups(run, deleted)[0]?.sizes.desired) ?? sizes.desired;
  return { live: gone, storedOutputs: { ...sizes, desired } };
}
