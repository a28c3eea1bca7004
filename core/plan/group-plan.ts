// Works out what the engine is about to do to one group.
import { transformKinds } from "../catalog";
import type { ProgramGroup } from "../match/groups";
import { asPreviewed } from "../match/in-preview";
import { ANY_SIZE } from "../model/doubt";
import { protects, TRANSFORM_MARK } from "../model/ignore-changes";
import type { Action, Cascade, Plan, Replacement } from "../model/plan";
import type { Previewed, PreviewedReplacement } from "../model/previewed";
import { hasRecord } from "../model/program-record";
import { covers } from "../model/property-path";
import type { Resource } from "../model/resource";
import { known, mapSizes } from "../model/sizes";
import { at } from "../model/values";
import type { Run } from "../run";
import { actionOf, causesInTemplate, isResourceReplaced } from "./action";
import { certainCauses, possibleCauses } from "./causes";
import type { Change, Pair } from "./change";
import { orderOf } from "./order";

/** In a program, a mark without the record was written by hand. A stored mark may be older than the record's format. */
export function isManagedByTransform({ mode }: Run, { type, ignoreChanges }: Resource): boolean {
  const isMarked = transformKinds.has(type) && ignoreChanges.includes(TRANSFORM_MARK);
  return isMarked && (mode === "analyze" || hasRecord(ignoreChanges));
}

/** Before CLI 3.249, a replacement starts at the old input of a nested size that is ignored. */
export const startsAtOldInput = ({ cli }: Run, { rules }: ProgramGroup): boolean =>
  rules.paths.desired.includes(".") && cli.isBefore(249);

/** `seen` is the cascade that a preview's plan shows. */
export function planOf(run: Run, change: Change, pair: Pair, seen?: Cascade): Plan {
  const { group } = pair;
  const { rules } = group;
  const previewed = previewedOf(run, pair);
  const ignored = rules.ignoredSizes(group.hasNoSize ? [] : group.resource.ignoreChanges);

  const handedOver = typeof previewed === "object" ? previewed : undefined;
  const isReplaced = isResourceReplaced(change, pair, previewed);
  const { order, cascade } =
    (isReplaced ? undefined : orderInTemplate(change, pair)) ?? handedOver ?? orderOf(run, change, pair.stored, seen);
  const action = actionOf(run, change, pair, previewed, cascade);

  const becomesDaemon = Boolean(group.hasNoSize && pair.stored && !pair.stored.hasNoSize);

  /** An update in place takes an ignored input from the stored outputs. */
  function sideOf(input: string) {
    const isFromState = rules.ignoredFrom === "stored-output" && protects(group.resource.ignoreChanges, input);
    return isFromState && action !== "replace" ? (pair.stored ?? group) : group;
  }

  return {
    action,
    replacement: {
      causes: causesFor(action, change, pair),
      isForced: change.causes.forced.length > 0,
      drifted: change.causes.drifted,
      order,
      cascade,
      startsAtLiveSize: handedOver?.startsAtLiveSize && isManagedByTransform(run, group.resource),
      start: (isReplaced ? plannedStart(change, group) : undefined) ?? inferredStart(change, pair, ignored, handedOver),
      ...(group.hasNoSize && startOfDaemon(becomesDaemon)),
    },
    sends: change.effect === "resent" ? "all" : rules.sends,
    ignoredFrom: rules.ignoredFrom,
    limitingSize: rules.limitingSize,
    isResentByOtherEdits: rules.isResentByOtherEdits,
    hasSizeInputs: rules.hasSizeInputs,
    sizes: mapSizes((name) => (group.unsent?.includes(name) ? undefined : group.sizes[name])),
    ignored,
    canUseTransform: transformKinds.has(group.kind.type) && !group.hasNoSize,
    isManagedByTransform: isManagedByTransform(run, group.resource) && !group.hasNoSize,
    // Only the state shows a policy this option.
    isSizeWatched: covers(change.stored?.replaceOnChanges ?? [], rules.paths.desired),
    isFrozen: covers(group.resource.ignoreChanges, "*"),
    isServiceWithoutTarget: change.isServiceWithoutTarget,
    plannedDesired: ignored.desired || group.sizes.desired === undefined ? plannedDesired(change) : undefined,
    isDesiredLeftOut: rules.hasSizeInputs && at(group.resource.props, rules.paths.desired) === undefined,
    wait: group.wait,
    startsEmpty: group.startsEmpty,
    needsBlueGreen: becomesDaemon || (group.startsEmpty && group.cannotWait),
    upgradesFirst: change.stored && group.kind.upgradesFirst?.(group.resource, change.stored),
    unit: sideOf("desiredCapacityType").unit,
    weights: sideOf("mixedInstancesPolicy").weights,
    hasUnknownWeights: group.hasUnknownWeights,
    refresh: run.mode === "analyze" ? "no" : run.cli.flags().refresh,
    canDefer: run.mode === "preview",
    doubts: becomesDaemon ? [{ least: ANY_SIZE, problem: BECOMES_DAEMON }] : group.doubts,
  };
}

const BECOMES_DAEMON = {
  cause: "it becomes a daemon, which has as many tasks as its cluster has instances",
  remedy: "add the daemon beside it under another name, and remove this one once its work has moved",
};

/** A daemon has a task on each instance, and so has the daemon that replaces it. */
function startOfDaemon(becomesDaemon: boolean): Pick<Replacement, "start" | "startsAtLiveSize"> {
  const start = { min: 0, max: undefined, desired: "unknown" as const };
  return { start, startsAtLiveSize: !becomesDaemon };
}

function previewedOf(run: Run, { group, stored }: Pair): Previewed | undefined {
  if (!stored) return undefined;
  const sighted = { resource: group.resource, stored: stored.resource };
  const ofGroup = asPreviewed(run, { ...sighted, logicalId: stored.logicalId });
  const ofResource = asPreviewed(run, sighted);
  return ofGroup ?? (ofResource === "untouched" ? ofResource : undefined);
}

function causesFor(action: Action, change: Change, pair: Pair): string[] {
  if (action !== "replace") return [...change.causes.unknownInputs, ...possibleCauses(change.causes)];
  return [...certainCauses(change.causes), ...causesInTemplate(change, pair)];
}

function orderInTemplate(change: Change, pair: Pair): Pick<Replacement, "order" | "cascade"> | undefined {
  if (causesInTemplate(change, pair).length === 0) return undefined;
  return { order: pair.group.outlivesReplacement ? "retained" : "create-first" };
}

function plannedDesired({ kind, planned }: Change): number | undefined {
  return planned.status === "in-place" ? known(kind.plannedSizes(planned)?.desired) : undefined;
}

/** The engine checks the program's inputs again for a replacement, which drops ignored and remedied values. */
function plannedStart({ kind, planned }: Change, { sizes }: ProgramGroup): Replacement["start"] | undefined {
  const plannedSizes = kind.plannedSizes(planned);
  if (!plannedSizes) return undefined;
  // A size that the program leaves out is planned as unknown.
  return mapSizes((name) => known(plannedSizes[name]) ?? (sizes[name] === undefined ? undefined : "unknown"));
}

/** Outside a preview an ignored size holds its old input, unless the resource is new or its replacement is forced. */
function inferredStart(
  { causes }: Change,
  { group, stored }: Pair,
  ignored: Plan["ignored"],
  handedOver: PreviewedReplacement | undefined,
): Replacement["start"] {
  const showsOwnValues = !stored || causes.forced.length > 0;
  return mapSizes<Replacement["start"]["min"]>((name) => {
    if (showsOwnValues || !ignored[name]) return group.sizes[name];
    const previewed = handedOver ? handedOver.start[name] : "hidden";
    return previewed === "as-shown" ? group.sizes[name] : previewed;
  });
}
