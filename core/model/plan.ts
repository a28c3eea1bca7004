// What the engine is about to do to a group, as the forecast takes it.
import type { Doubt, Problem } from "./doubt";
import type { PlannedSize, PlannedSizes, SizeName, Weights } from "./sizes";
import type { Update } from "./update";

export type Action =
  | "left-out" // by --target or --exclude
  | "none" // nothing is sent, now or by a later run without an edit
  | "none-or-update" // only a preview would tell whether this run's refresh has found a change
  | "idle" // nothing is sent, unless a refresh finds that the bounds have moved
  | "update"
  | "update-or-replace" // in `up` only a preview would tell which, and in a preview only an input that it does not know
  | "replace";

/** The engine deletes a group ahead of a resource that it depends on, because that one is deleted first. */
export interface Cascade {
  /** The logical name of that resource, and the group's input that depends on it, where they can be told. */
  origin?: string;
  input?: string;
  /** The input only waits for that resource, and takes no value from it. */
  isOnlyAwaited: boolean;
}

/** What makes the engine replace a resource, where its provider would not. */
export type EngineReason =
  | "flag" // --replace
  | "taint"
  | "leftover" // the state has only the old group of an unfinished replacement
  | "region" // that of its provider
  | "provider" // before CLI 3.151, a move to or from an explicit one
  | "provider-of-unknown-region"
  | "watched-input" // replaceOnChanges
  | "trigger" // replacementTrigger
  | "other-resource"; // replaceWith or deletedWith

export type Cause =
  /** A drifted input is one that the program leaves out, and for which a refresh has stored a value. */
  | { reason: "input"; path: string; isDrifted?: boolean }
  /** The input may replace it: the stored value cannot be compared, or the provider's version is not known. */
  | { reason: "secret-input" | "versioned-input"; path: string }
  | { reason: EngineReason };

export const changedInputs = (causes: Cause[]): string[] =>
  causes.flatMap((cause) => (cause.reason === "input" ? cause.path : []));

export const driftedInputs = ({ causes }: Replacement): string[] =>
  changedInputs(causes.filter((cause) => cause.reason === "input" && cause.isDrifted));

export interface Replacement {
  causes: Cause[];
  /** It happens whatever the diff: by --replace, for a taint, or since the old group is deleted already. */
  isForced: boolean;
  /** What becomes of the old group, unless a cascade has deleted it already. */
  order: "create-first" | "delete-first" | "name-taken" | "retained";
  cascade?: Cascade;
  /** The new group starts at whatever size the old one has, within its max. */
  startsAtLiveSize?: boolean;
  /** The create returns before anything runs, and the old group is deleted straight afterwards. */
  startsEmpty?: boolean;
  /** Under --continue-on-error, the old group is deleted even if the new one fails to start. */
  continuesOnError?: boolean;
  /** The pack is not shown an input that decides whether that happens, or what the new group's size counts. */
  doubt?: Problem;
  /** No edit of the group makes its replacement safe, so the new one has to be added beside it. */
  needsBlueGreen?: boolean;
}

/** Outside a preview, the engine does not show a policy the program's value of an ignored size, which is "hidden". */
export type ProgramSizes = Record<SizeName, PlannedSize | "hidden">;

/** The size by which a program holds a group down. */
export type LimitingSize = "desired" | "max";

export type Refresh = "yes" | "no" | "unknown";

/** How the updates of one type of group treat its sizes. */
export interface SizeRules {
  limitingSize: LimitingSize;
  /** An edit of some input that is no size can send the sizes too. */
  isResentByOtherEdits: boolean;
  /** Its sizes are inputs of its resource, which a program can ignore. Those in a template are not. */
  hasSizeInputs: boolean;
}

export interface Wait {
  /** The provider also waits for exactly this many instances behind the group's load balancers. */
  elbCapacity?: number;
}

/** What bears on the choices of keepLiveSize(). */
export interface TransformFacts {
  /** It can manage groups of this type, and it manages this one. */
  canManage: boolean;
  manages: boolean;
  /** replaceOnChanges covers the desired size, so that sending it would replace the group. */
  isSizeWatched: boolean;
  /** The program ignores every input. */
  isFrozen: boolean;
}

/**
 * Where an ECS service's scalable target is. The transform sees only the state. The search for a fix is also told whether a
 * target that is "not-in-state" is "elsewhere", in the program or in AWS, or whether the service will have "none".
 */
export type TargetWhereabouts = "in-state" | "not-in-state" | "elsewhere" | "none";

export const hasAutoscaler = ({ scalableTarget }: Plan): boolean =>
  scalableTarget === "in-state" || scalableTarget === "elsewhere";

/** What the desired size counts. */
export interface Counting {
  /** "units", "vcpu", "memory-mib", or "unknown". */
  unit?: string;
  weights?: Weights;
  /** Some weight is missing from `weights`, because it is not known yet. */
  hasUnknownWeights?: boolean;
}

/** The fields of an `Update` say what the provider is given, which for an ignored size is not the program's value. */
export interface Plan extends Omit<Update, "baseline"> {
  action: Action;
  rules: SizeRules;
  /** The program's own sizes. A replacement starts at these. */
  program: ProgramSizes;
  /** The program states no desired size, which for a service counts as 0. */
  isDesiredLeftOut: boolean;
  /** The desired size that the provider planned with, when it is ignored or left out. Only a preview shows it. */
  plannedDesired?: number;
  counting: Counting;
  /** What a replacement is, or would be. */
  replacement: Replacement;
  transform: TransformFacts;
  /** Undefined for a group that is no service, and where the program cannot be seen. */
  scalableTarget?: TargetWhereabouts;
  /** Undefined if the provider does not wait for the group to reach its size. */
  wait?: Wait;
  /** The update upgrades the group's nodes before it sends any size. */
  upgradesFirst?: boolean;
  refresh: Refresh;
  /** Whether an update follows, in which an unknown size will be known. */
  canDefer: boolean;
  /** Where a kind gives these, they account for every size that is unknown. */
  doubts?: Doubt[];
}

export const mayBeReplaced = ({ action }: Plan): boolean => action === "replace" || action === "update-or-replace";

/** Whether the engine may delete the group before it creates the new one, or has done so already. */
export function isDeletedFirst(plan: Plan): boolean {
  const { order, cascade } = plan.replacement;
  return mayBeReplaced(plan) && (order === "delete-first" || cascade !== undefined);
}

/** The sizes in the exported state, which may predate this run's refresh. One that is encrypted is "unknown". */
export interface StoredSizes {
  inputs?: PlannedSizes;
  outputs: PlannedSizes;
  unit?: string;
  weights?: Weights;
  /** The last update has failed, and may have done more than the state shows. */
  hasFailed?: boolean;
}
