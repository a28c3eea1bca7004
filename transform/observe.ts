// Gathers all that the decision about one group rests on.
import { nodeGroup } from "../core/kinds/node-group";
import type { SingleGroupKind } from "../core/kinds/single-group";
import { deletedSelf, mayBeDeletedUnseen } from "../core/match/deleted";
import { type StoredGroup, storedGroups } from "../core/match/groups";
import { goneIfDeleted, haveBoundsMoved, type Live } from "../core/model/live";
import type { Action, StoredSizes } from "../core/model/plan";
import { lastApplied, readRecord } from "../core/model/program-record";
import { withOldInputs } from "../core/model/property-path";
import {
  type About,
  isDefaultProvider,
  type Provider,
  type Resource,
  type StoredResource,
} from "../core/model/resource";
import type { Situation } from "../core/model/situation";
import { known, type PlannedSizes } from "../core/model/sizes";
import { at, type Props, textOf } from "../core/model/values";
import { type Change, changeOfMatch } from "../core/plan/change";
import { planOf, startsAtOldInput } from "../core/plan/group-plan";
import type { Run } from "../core/run";
import { type Handover, noHandover } from "../core/stack/handover";
import type { Options } from "./engine/protocol";
import { withSizesSpeltOut } from "./ignore-list";
import { readCarrier } from "./leftovers";
import type { LiveSizeReader } from "./live-size";
import type { StateSources } from "./state-sources";

/** A group of the program. Its props have no wrappers. */
export interface DeclaredGroup extends About {
  kind: SingleGroupKind;
  props: Props;
  secretPaths: string[];
  options: Options;
}

export interface Sources {
  run: Run;
  state: StateSources;
  aws: LiveSizeReader;
  /** The sizes that a preview hands over, by URN, for groups of which its update may find no trace. */
  lastSizes: Handover<number>;
  /** The props of the program's explicit providers, by URN. */
  providers: Map<string, Props>;
}

/** Undefined where there is no live size to keep: for a daemon, and for a group that an import puts another in the place of. */
export async function situationOf(
  sources: Sources,
  declared: DeclaredGroup,
  self: StoredResource,
): Promise<Situation<Live> | undefined> {
  const { kind, options } = declared;
  // Like an update without a preview, a transform is shown no plan, and has to compare the inputs with the state.
  const run: Run = { ...sources.run, mode: "update", handover: noHandover() };
  const stored = withOptions(await sources.state.decrypted(self), options);
  const resource = asShownToPolicies(declared, stored, await providerOf(sources, options, self));
  const change = await changeOfMatch(run, { kind, resource, stored, planned: { status: "unseen", outputs: {} } });
  const [pair] = change.pairs;
  if (!pair?.stored || pair.group.hasNoSize || (await isImported(sources, declared, stored))) return undefined;

  const plan = planOf(run, change, pair);
  const { live: own, outputs } = await readingOf(sources, declared.urn, pair.stored, options);
  const action = withOwnDoubts(plan.action, change, options);
  const mayBeCreated = action !== "update" || own.status === "missing";
  const live = mayBeCreated ? await readCarrier(run, sources.aws, pair.stored, own, options) : own;
  const program = ownSizesOf(declared);
  return {
    plan: {
      ...plan,
      action,
      program,
      isDesiredLeftOut: program.desired === undefined,
      transform: { ...plan.transform, manages: true },
    },
    stored: { inputs: kind.groups(self.inputs, run.memo)[0]?.sizes, outputs, unit: pair.stored.unit },
    live,
    said: lastApplied(
      readRecord(self.ignoreChanges),
      self.failed,
      live.status === "found" ? live.sizes.desired : undefined,
    ),
    // To ask for the CLI's version is slow, and only a gone group needs it.
    startsAtOldInput: live.status === "missing" && startsAtOldInput(run, pair.group),
  };
}

/** A transform has to act on what only the engine's diff will show. */
function withOwnDoubts(action: Action, { causes }: Change, { replaceOnChanges }: Options): Action {
  // A saved plan has to fit the update, in which an input that the preview did not know has mostly changed.
  if (causes.unknownInputs.length > 0) return "replace";
  // A watched input also replaces the group if it has only changed in AWS.
  return action === "update" && replaceOnChanges.length > 0 ? "update-or-replace" : action;
}

/** The sizes that the program states. A service's count that is left out is not taken for 0. */
export function ownSizesOf({ kind, props }: DeclaredGroup): PlannedSizes {
  const sizes = kind.groups(props, new Map())[0]?.sizes;
  const isOmitted = at(props, kind.rules.paths.desired) === undefined;
  return { min: sizes?.min, max: sizes?.max, desired: isOmitted ? undefined : sizes?.desired };
}

/** The plan takes these options from the state, since a policy is not shown them. A transform is shown this run's. */
function withOptions(stored: StoredResource, options: Options): StoredResource {
  return {
    ...stored,
    replaceOnChanges: options.replaceOnChanges,
    replacedWith: [...options.replaceWith, options.deletedWith].filter(Boolean),
    hasTrigger: options.replacementTrigger !== null,
    // A group that awaits its replacement is created whatever the diff, as a tainted one is.
    tainted: stored.tainted || stored.awaitsReplacement,
  };
}

/** The group as the pack would see it with its size ignored, once the engine and the provider have checked its inputs. */
function asShownToPolicies(declared: DeclaredGroup, stored: StoredResource, provider: Provider): Resource {
  const { kind, urn, name, type, options } = declared;
  const ignoreChanges = withSizesSpeltOut(kind, options.ignoreChanges);
  const props = withOldInputs(declared.props, stored.inputs, [...ignoreChanges, kind.rules.paths.desired]);

  // The provider gives an automatic name to a group whose prefix is dropped.
  const prefixKey = `${kind.nameKey}Prefix`;
  if (stored.inputs[prefixKey] && props[prefixKey] === undefined) props[kind.nameKey] ??= `${name}-0000000`;
  const deleteBeforeReplace = Object.hasOwn(options, "deleteBeforeReplace") ? options.deleteBeforeReplace : undefined;
  return { urn, name, type, props, ignoreChanges, aliases: [], deleteBeforeReplace, provider };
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

async function isImported(sources: Sources, { kind, props, options }: DeclaredGroup, stored: StoredResource) {
  const { id, importId = id, outputs } = stored;
  if (options.importId) return options.importId !== importId;

  // Before CLI 3.199 a transform is not shown the option. There a new name that AWS already has gives an import away.
  const name = textOf(props[kind.nameKey]);
  const isRenamed = name !== undefined && name !== outputs[kind.nameKey];
  if (!isRenamed || !sources.run.cli.isBefore(199)) return false;
  return (await sources.aws.read(kind, props, options)).status === "found";
}

/** The live size, and the latest sizes that the state has. */
async function readingOf(
  { run, aws, lastSizes }: Sources,
  urn: string,
  { kind, resource, sizes }: StoredGroup,
  options: Options,
): Promise<{ live: Live; outputs: StoredSizes["outputs"] }> {
  let live = await aws.read(kind, resource.outputs, options);
  if (kind === nodeGroup && run.cli.flags().refresh !== "no" && haveBoundsMoved(live, sizes)) {
    // A refresh stores EKS's own figures. Without the name of the Auto Scaling group, the reader asks for those too.
    live = await aws.read(kind, { ...resource.outputs, resources: undefined }, options);
  }
  if (live.status === "found") return { live, outputs: sizes };

  // This update may have deleted the group ahead of a resource that it depends on, and refreshed its size before that.
  const deleted = await deletedSelf(run, resource, true);
  const refreshed = deleted && known(storedGroups(run, deleted)[0]?.sizes.desired);
  // A later export need not show either step, so the size that the preview has read comes first.
  const previewed = mayBeDeletedUnseen(run, resource) ? lastSizes.take(urn) : undefined;
  const desired = previewed ?? refreshed ?? sizes.desired;
  const reading = goneIfDeleted(live, deleted !== undefined);
  return { live: reading, outputs: reading.status === "missing" ? { ...sizes, desired } : sizes };
}
