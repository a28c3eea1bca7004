// Works out what the engine is about to do to one group.
import { transformKinds } from "../catalog";
import { NO_PATH } from "../kinds/rules";
import type { ProgramGroup } from "../match/groups";
import { asPreviewed } from "../match/in-preview";
import { isNamedByComponent } from "../model/components";
import { ANY_SIZE } from "../model/doubt";
import { protects, TRANSFORM_MARK } from "../model/ignore-changes";
import type { Action, Cascade, Cause, Plan, ProgramSizes, Replacement, TransformFacts } from "../model/plan";
import type { Previewed, PreviewedReplacement } from "../model/previewed";
import { hasRecord } from "../model/program-record";
import { covers } from "../model/property-path";
import type { Resource } from "../model/resource";
import { known, mapSizes, type SizeName } from "../model/sizes";
import { at } from "../model/values";
import type { Run } from "../run";
import { actionOf, causesInTemplate, isResourceReplaced } from "./action";
import { certainCauses, possibleCauses } from "./causes";
import type { Change, Pair } from "./change";
import { createdGroupOf } from "./created-group";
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
  const inTemplate = isReplaced ? undefined : orderInTemplate(change, pair);
  const { order, cascade } = inTemplate ?? handedOver ?? orderOf(run, change, pair.stored, seen);
  const action = actionOf(run, change, pair, previewed, cascade);

  const { created, doubt } = createdGroupOf(run, change, group, handedOver);
  const hasNoSize = action === "replace" ? created.hasNoSize : group.hasNoSize;
  const becomesDaemon = Boolean(hasNoSize && pair.stored && !pair.stored.hasNoSize);
  const startsEmpty = created.startsEmpty === true;
  const hasNameInTheWay = order === "name-taken" || (order === "delete-first" && !group.resource.deleteBeforeReplace);
  const cannotCreateFirst = hasNameInTheWay && isNamedByComponent(group.resource);

  /** An update in place takes an ignored input from the stored outputs. */
  function sideOf(input: string) {
    if (action === "replace") return created;
    const isFromState = rules.ignoredFrom === "stored-output" && protects(group.resource.ignoreChanges, input);
    return isFromState ? (pair.stored ?? group) : group;
  }

  const startsWithTransform = handedOver?.startsAtLiveSize && isManagedByTransform(run, group.resource);
  const ownSizes = (isReplaced && plannedStart(change, group)) || inferredStart(change, pair, handedOver);
  return {
    action,
    rules,
    sends: change.effect === "resent" ? "all" : rules.sends,
    ignoredFrom: rules.ignoredFrom,
    sizes: mapSizes((name) => (group.unsent?.includes(name) ? undefined : group.sizes[name])),
    ignored,
    program: hasNoSize ? { min: 0, max: undefined, desired: "unknown" } : ownSizes,
    isDesiredLeftOut: rules.hasSizeInputs && at(group.resource.props, rules.paths.desired) === undefined,
    plannedDesired: ignored.desired || group.sizes.desired === undefined ? plannedDesired(change) : undefined,
    counting: {
      unit: sideOf("desiredCapacityType").unit,
      weights: sideOf("mixedInstancesPolicy").weights,
      hasUnknownWeights: sideOf("mixedInstancesPolicy").hasUnknownWeights,
    },
    replacement: {
      causes: causesFor(action, change, pair),
      isForced: change.causes.forced.length > 0,
      order,
      cascade,
      // A daemon has a task on each instance, and so has the daemon that replaces it.
      startsAtLiveSize: hasNoSize ? !becomesDaemon : startsWithTransform,
      startsEmpty,
      // CloudFormation rolls a replacement of its own back, whatever Pulumi's flags.
      continuesOnError: run.mode !== "analyze" && !inTemplate && run.cli.flags().continuesOnError,
      doubt,
      needsBlueGreen: becomesDaemon || cannotCreateFirst || (startsEmpty && group.cannotWait),
    },
    transform: transformFactsOf(run, change, group),
    scalableTarget: change.scalableTarget,
    wait: group.wait,
    upgradesFirst: change.stored && group.kind.upgradesFirst?.(group.resource, change.stored),
    refresh: run.mode === "analyze" ? "no" : run.cli.flags().refresh,
    canDefer: run.mode === "preview",
    doubts: becomesDaemon ? [{ least: ANY_SIZE, problem: BECOMES_DAEMON }] : group.doubts,
  };
}

function transformFactsOf(
  run: Run,
  change: Change,
  { kind, resource, rules, hasNoSize }: ProgramGroup,
): TransformFacts {
  return {
    canManage: transformKinds.has(kind.type) && !hasNoSize,
    manages: isManagedByTransform(run, resource) && !hasNoSize,
    // Only the state shows a policy this option.
    isSizeWatched: covers(change.stored?.replaceOnChanges ?? [], rules.paths.desired),
    isFrozen: covers(resource.ignoreChanges, "*"),
  };
}

const BECOMES_DAEMON = {
  cause: "it becomes a daemon, which has as many tasks as its cluster has instances",
  remedy: "add the daemon beside it under another name, and remove this one once its work has moved",
};

function previewedOf(run: Run, { group, stored }: Pair): Previewed | undefined {
  if (!stored) return undefined;
  const sighted = { resource: group.resource, stored: stored.resource };
  const ofGroup = asPreviewed(run, { ...sighted, logicalId: stored.logicalId });
  const ofResource = asPreviewed(run, sighted);
  return ofGroup ?? (ofResource === "untouched" ? ofResource : undefined);
}

function causesFor(action: Action, change: Change, pair: Pair): Cause[] {
  const asCause = (path: string): Cause => ({ reason: "input", path });
  if (action !== "replace") return [...change.causes.unknownInputs.map(asCause), ...possibleCauses(change.causes)];
  return [...certainCauses(change.causes), ...causesInTemplate(change, pair).map(asCause)];
}

function orderInTemplate(change: Change, pair: Pair): Pick<Replacement, "order" | "cascade"> | undefined {
  if (causesInTemplate(change, pair).length === 0) return undefined;
  return { order: pair.group.outlivesReplacement ? "retained" : "create-first" };
}

function plannedDesired({ kind, planned }: Change): number | undefined {
  return planned.status === "in-place" ? known(kind.plannedSizes(planned)?.desired) : undefined;
}

/** The engine checks the program's inputs again for a replacement, which drops ignored and remedied values. */
function plannedStart({ kind, planned }: Change, { sizes }: ProgramGroup): ProgramSizes | undefined {
  const plannedSizes = kind.plannedSizes(planned);
  if (!plannedSizes) return undefined;
  // A size that the program leaves out is planned as unknown.
  return mapSizes((name) => known(plannedSizes[name]) ?? (sizes[name] === undefined ? undefined : "unknown"));
}

/** Outside a preview an ignored size holds its old input, unless the resource is new or its replacement is forced. */
function inferredStart(
  { causes }: Change,
  { group, stored }: Pair,
  handedOver: PreviewedReplacement | undefined,
): ProgramSizes {
  const showsOwnValues = !stored || causes.forced.length > 0;
  const { paths, hasSizeInputs } = group.rules;
  // The engine also heeds the wildcards and brackets that the provider does not.
  const isCovered = (name: SizeName) =>
    hasSizeInputs && paths[name] !== NO_PATH && covers(group.resource.ignoreChanges, paths[name]);
  return mapSizes<ProgramSizes["min"]>((name) => {
    if (showsOwnValues || !isCovered(name)) return group.sizes[name];
    const previewed = handedOver ? handedOver.start[name] : "hidden";
    return previewed === "as-shown" ? group.sizes[name] : previewed;
  });
}
