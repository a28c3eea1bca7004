// Decides what the transform does with the desired size of a stored group.
//
// Ignoring a size is safe: it changes nothing in place, and the size that is put in is where a replacement starts. So
// the size is ignored in every run but three: an edit of the size itself, a certain replacement, and an update of a
// node group's bounds, which would send a stale size along.
import type { Refresh } from "../core/model/plan";
import type { Said } from "../core/model/program-record";
import { type Bound, BOUNDS, clamp, known, knownSizes, type PlannedSizes, type Sizes } from "../core/model/sizes";
import { applyUpdate, type Sends, sizesSent, type Update, withBoundEdited } from "../core/model/update";

export type Reading =
  /** `mayBeDeleted` is for a service with no tasks, under a provider that does not tell whether it is still active. */
  | { status: "found"; sizes: Sizes; mayBeDeleted?: boolean }
  | { status: "gone" }
  /** A preview does not know the provider's settings yet. */
  | { status: "unknown" }
  | { status: "unreadable"; action?: string; isTimeout?: boolean };

export interface Situation {
  /** The sizes as the transform is shown them. A transform that runs later may still change them. */
  program: PlannedSizes;
  said: Said;
  storedInputs: PlannedSizes;
  storedOutputs: PlannedSizes;
  live: Reading;
  /** "forced" is one that happens whatever the diff: --replace, a taint, or a group that is already deleted. */
  replacement: "forced" | "certain" | "possible" | "none";
  sends: Sends;
  /** By the program's own ignoreChanges. */
  ignoredBounds: Record<Bound, boolean>;
  /** replaceOnChanges covers the desired size, so that sending it would replace the group. */
  isSizeWatched: boolean;
  /** The program ignores every input. */
  isFrozen: boolean;
  changesUnit: boolean;
  refresh: Refresh;
}

/** Why a run has to send the size. */
export type Need = "edit" | "replacement" | "bounds";

export type Notice =
  | "unreadable"
  | "grown-since"
  | "edit-needs-refresh"
  | "edit-awaits-group"
  | "edit-not-recorded"
  | "above-max"
  | "lowered-to-max";

export type Decision = { notice?: Notice } &
  /** `start` is where a replacement would start. Without it, the program's own size stays. */
  (
    | { action: "ignore"; start?: number | "unknown" | "unreadable" }
    | { action: "send"; size: number | "unknown" }
    | { action: "stop"; need: Need }
  );

export function decide(situation: Situation): Decision {
  const { live, program, changesUnit } = situation;
  // The live size counts something else, and cannot stand for the program's.
  if (changesUnit) {
    return editOf(situation) ? { action: "send", size: program.desired ?? "unknown" } : { action: "ignore" };
  }
  switch (live.status) {
    case "found":
      return withLiveSize(situation, live);
    case "gone":
      return forGoneGroup(situation);
    case "unknown":
      return needOf(situation) ? { action: "send", size: "unknown" } : { action: "ignore", start: "unknown" };
    case "unreadable":
      return withoutLiveSize(situation);
  }
}

/** An edit that this run does not apply stays out of the record, so that a later run sees it again. */
export const leavesEditOpen = ({ notice }: Decision): boolean =>
  notice === "edit-needs-refresh" || notice === "edit-awaits-group";

type Edit = { direction: "raised"; size: number } | { direction: "lowered"; size: number; from: number };

/** Taking the size out of the program is no edit: it leaves the group to its autoscaler. */
function editOf({ program, said, isFrozen }: Situation): Edit | undefined {
  const size = known(program.desired);
  if (isFrozen || size === undefined) return undefined;
  if (said.desired === undefined || said.desired === size) return undefined;
  if (said.desired === "omitted" || size > said.desired) return { direction: "raised", size };
  return { direction: "lowered", size, from: said.desired };
}

function needOf(situation: Situation): Need | undefined {
  if (editOf(situation)) return "edit";
  if (sendsForReplacement(situation)) return "replacement";
  return sendsForBounds(situation) ? "bounds" : undefined;
}

function sendsForReplacement({ replacement, isSizeWatched, isFrozen }: Situation): boolean {
  if (isFrozen) return false;
  return replacement === "forced" || (replacement === "certain" && !isSizeWatched);
}

/** Whether a change of the bounds would take the stored size along. */
function sendsForBounds(situation: Situation): boolean {
  return !situation.isSizeWatched && sizesSent(updateOf(situation, "ignored")).desired !== undefined;
}

/** The update in place that the program asks for, with the desired size ignored or set to a value. */
function updateOf({ program, storedOutputs, ignoredBounds, sends }: Situation, desired: number | "ignored"): Update {
  const isIgnored = desired === "ignored";
  const update: Update = {
    sends,
    ignoredFrom: "stored-output",
    sizes: { ...program, desired: isIgnored ? undefined : desired },
    ignored: { ...ignoredBounds, desired: isIgnored },
    // A stored size that is a secret goes out like any other. It stands here as one that AWS would refuse.
    baseline: { ...knownSizes(storedOutputs), desired: known(storedOutputs.desired) ?? Infinity },
  };
  // A bound that a preview does not know may turn out to be edited.
  const unknownBounds = BOUNDS.filter((bound) => program[bound] === "unknown" && !ignoredBounds[bound]);
  return unknownBounds.reduce(withBoundEdited, update);
}

function withLiveSize(situation: Situation, live: Reading & { status: "found" }): Decision {
  const edit = editOf(situation);
  const now = live.sizes.desired;
  const isApplied = edit?.direction === "raised" ? now < edit.size : edit && now <= edit.from;
  if (edit && isApplied) return applyEdit(situation, edit.size, live.sizes);

  const decision = keepSize(situation, live);
  if (edit?.direction === "lowered") return { ...decision, notice: "grown-since" };
  return mayHideRaise(situation, now) ? { notice: "edit-not-recorded", ...decision } : decision;
}

/** Without a record a raise cannot be told, but a size above both the live one and the stored input suggests one. */
function mayHideRaise({ said, program, storedInputs }: Situation, now: number): boolean {
  const size = known(program.desired) ?? 0;
  return said.desired === undefined && size > Math.max(now, known(storedInputs.desired) ?? 0);
}

function applyEdit(situation: Situation, edited: number, live: Sizes): Decision {
  const size = Math.max(edited, boundsInPlace(situation, live).min);
  // The provider sends only what differs from the state, where a stale size may happen to equal the new one.
  const makesDiff = situation.refresh === "yes" || sizesSent(updateOf(situation, size)).desired !== undefined;
  const isSent = makesDiff || sendsForReplacement(situation);
  const isLost = !isSent && size !== live.desired;
  return isLost ? { action: "ignore", start: size, notice: "edit-needs-refresh" } : { action: "send", size };
}

function keepSize(situation: Situation, live: Reading & { status: "found" }): Decision {
  const now = live.sizes.desired;
  const start = live.mayBeDeleted ? lastKnownSize(situation) : replacementStart(situation, now);
  if (sendsForReplacement(situation)) {
    if (start === undefined) return { action: "ignore" };
    // If another transform undoes the change that looks like a replacement, this size is sent in place.
    const cannotShrinkInPlace = start >= now || situation.replacement === "forced" || isMaxCut(situation);
    return cannotShrinkInPlace ? { action: "send", size: start } : { action: "ignore", start };
  }
  return sendsForBounds(situation) ? sendWithBounds(situation, live.sizes, start) : { action: "ignore", start };
}

/** Undefined where that would let a smaller group through, in a replacement that AWS refuses with the program's own size. */
function replacementStart(situation: Situation, now: number): number | undefined {
  const start = withinProgramBounds(situation, now);
  const own = known(situation.program.desired);
  const isOwnRefused = own !== undefined && own !== withinProgramBounds(situation, own);
  const shrinksUnasked = start < now && !isMaxCut(situation);
  return isOwnRefused && shrinksUnasked ? undefined : start;
}

function sendWithBounds(situation: Situation, live: Sizes, start: number | undefined): Decision {
  const { min, max } = boundsInPlace(situation, live);
  const size = clamp(live.desired, min, max);
  // Ignored bounds do not hold for a replacement, which AWS would refuse outside the program's.
  const mayBeRefused = situation.replacement === "possible" && size !== withinProgramBounds(situation, size);
  if (mayBeRefused) return { action: "ignore", start };
  if (size >= live.desired || isMaxCut(situation)) return { action: "send", size };
  if (wouldSendStaleSize(situation, live)) return { action: "send", size, notice: "lowered-to-max" };
  return { action: "ignore", start, notice: "above-max" };
}

/** Whether this update is sure to go through with the stored size, if that is left ignored. */
function wouldSendStaleSize(situation: Situation, live: Sizes): boolean {
  const { program, storedInputs, ignoredBounds, refresh } = situation;
  // A max that differs from the stored input may be one that a later transform raises.
  const isMaxFinal = ignoredBounds.max || program.max === storedInputs.max;
  if (!isMaxFinal || refresh !== "no") return false;
  return !applyUpdate(updateOf(situation, "ignored"), live).isRefused;
}

function forGoneGroup(situation: Situation): Decision {
  const size = lastKnownSize(situation);
  const notice = editOf(situation) ? "edit-awaits-group" : undefined;
  return sendsForReplacement(situation) ? { action: "send", size, notice } : { action: "ignore", start: size, notice };
}

function withoutLiveSize(situation: Situation): Decision {
  const { program, refresh } = situation;
  const need = needOf(situation);
  // The update will know these bounds, which may not have changed after all.
  if (need === "bounds" && [program.min, program.max].includes("unknown")) return { action: "send", size: "unknown" };
  const isRefreshEnough = need === "bounds" && refresh === "yes";
  if (need && !isRefreshEnough) return { action: "stop", need };
  return { action: "ignore", start: "unreadable", notice: "unreadable" };
}

/** The bounds after an update in place, where an ignored bound is the state's. */
function boundsInPlace({ program, storedOutputs, ignoredBounds, refresh }: Situation, live: Sizes) {
  const storedMin = refresh === "yes" ? live.min : storedOutputs.min;
  const min = ignoredBounds.min ? storedMin : program.min;
  // The live max is never taken, because EKS raises it for a while during an upgrade.
  const max = ignoredBounds.max ? storedOutputs.max : program.max;
  return { min: known(min) ?? 0, max: known(max) ?? Infinity };
}

function isMaxCut({ program, said, ignoredBounds }: Situation): boolean {
  return !ignoredBounds.max && (known(program.max) ?? Infinity) < (said.max ?? 0);
}

function lastKnownSize({ program, storedOutputs }: Situation): number {
  return comebackSize(program, known(storedOutputs.desired) ?? 0);
}

/** The size at which a group that is gone is created again. */
export function comebackSize(program: PlannedSizes, lastKnown: number): number {
  return withinProgramBounds({ program }, Math.max(known(program.desired) ?? 0, lastKnown));
}

/** Whether a refresh may drop the group from the state, so that the program creates it as a new one. */
export function mayBeDroppedByRefresh({ live, refresh }: Situation): boolean {
  const mayBeGone = live.status === "gone" || (live.status === "found" && live.mayBeDeleted === true);
  return mayBeGone && refresh !== "no";
}

function withinProgramBounds({ program }: Pick<Situation, "program">, size: number): number {
  return clamp(size, known(program.min) ?? 0, known(program.max) ?? Infinity);
}
