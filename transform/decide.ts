// Decides what the transform does with the desired size of a stored group.
//
// Ignoring a size is safe: it changes nothing in place, and the size that is put in is where a replacement starts. So
// the size is ignored in every run but three: an edit that asks for the size, a certain replacement, and an update of a
// node group's bounds, which would send a stale size along.
//
// A lower size in the program is no sign that anyone wants a smaller group. It may be a revert, follow the min, or come
// from a look-up. So a lowering asks for its size only together with a waiver.
import type { Refresh } from "../core/model/plan";
import { isRaised, loweredFrom, type Said } from "../core/model/program-record";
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
  /** Whether a waiver allows the program's size. An "outgrown" one would, if the group were smaller. */
  waiver: "allows" | "outgrown" | "none";
  /** "forced" is one that happens whatever the diff: --replace, a taint, or a group that is already deleted. */
  replacement: "forced" | "certain" | "possible" | "none";
  sends: Sends;
  /** By the program's own ignoreChanges. */
  ignoredBounds: Record<Bound, boolean>;
  /** replaceOnChanges covers the desired size, so that sending it would replace the group. */
  isSizeWatched: boolean;
  /** It has the option deleteBeforeReplace. */
  deletesFirst: boolean;
  /** The program ignores every input. */
  isFrozen: boolean;
  changesUnit: boolean;
  refresh: Refresh;
}

/** Why a run has to send the size. */
export type Need = "edit" | "replacement" | "bounds";

export type Notice =
  | "unreadable"
  | "needs-waiver"
  | "waived"
  | "edit-needs-refresh"
  | "edit-would-delete"
  | "edit-awaits-group"
  | "edit-not-recorded"
  | "above-max"
  | "lowered-to-max";

export type Decision = { notice?: Notice } &
  /** `start` is where a replacement would start. Without it, the program's own size stays. */
  (
    | { action: "ignore"; start?: number | "unknown" | "unreadable" }
    | { action: "send"; size: number | "unknown" }
    | { action: "stop"; cause: Need | "outgrown" }
  );

export function decide(situation: Situation): Decision {
  const { live } = situation;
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

/** What the record keeps of the desired size. An edit that this run does not apply stays open for a later one. */
export function desiredAfter(situation: Situation, { notice }: Decision): Omit<Said, "max"> {
  const { program, said, live } = situation;
  const isPutOff = notice === "edit-needs-refresh" || notice === "edit-would-delete" || notice === "edit-awaits-group";
  if (isPutOff || program.desired === "unknown") return said;
  const isSettled = live.status === "found" && (notice === "waived" || !isAboveProgram(situation, live.sizes));
  return {
    desired: program.desired ?? "omitted",
    loweredFrom: isSettled ? undefined : loweredFrom(said, program.desired),
  };
}

/** Taking the size out of the program is no edit: it leaves the group to its autoscaler. */
function editOf({ program, said, isFrozen, changesUnit }: Situation) {
  const size = isFrozen ? undefined : known(program.desired);
  if (size === undefined) return undefined;
  const raises = isRaised(said, size);
  // In another unit, a higher number can be a smaller group.
  return { size, raises, lowers: loweredFrom(said, size) !== undefined || (raises && changesUnit) };
}

function asksForSize(situation: Situation): boolean {
  const edit = editOf(situation);
  return edit !== undefined && (edit.raises || (edit.lowers && situation.waiver !== "none"));
}

/** Whether the group stays larger than the program's size, once the max has had its effect. */
function isAboveProgram(situation: Situation, live: Sizes): boolean {
  const max = isMaxCut(situation) ? boundsInPlace(situation, live).max : Infinity;
  return Math.min(live.desired, max) > (known(situation.program.desired) ?? Infinity);
}

function needOf(situation: Situation): Need | undefined {
  if (asksForSize(situation)) return "edit";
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
  if (edit?.raises && now < edit.size) return applyEdit(situation, edit.size, live.sizes);
  if (!edit?.lowers || !isAboveProgram(situation, live.sizes)) {
    return { notice: mayHideRaise(situation, now) ? "edit-not-recorded" : undefined, ...keepSize(situation, live) };
  }
  switch (situation.waiver) {
    case "allows":
      return { notice: "waived", ...applyEdit(situation, edit.size, live.sizes) };
    case "outgrown":
      return { action: "stop", cause: "outgrown" };
    case "none":
      return { notice: "needs-waiver", ...keepSize(situation, live) };
  }
}

/** Without a record a raise cannot be told, but a size above both the live one and the stored input suggests one. */
function mayHideRaise({ said, program, storedInputs }: Situation, now: number): boolean {
  const size = known(program.desired) ?? 0;
  return said.desired === undefined && size > Math.max(now, known(storedInputs.desired) ?? 0);
}

function applyEdit(situation: Situation, edited: number, live: Sizes): Decision {
  const size = Math.max(edited, boundsInPlace(situation, live).min);
  if (sendsForReplacement(situation)) return { action: "send", size };
  if (situation.isSizeWatched && situation.deletesFirst) {
    return { action: "ignore", start: Math.max(size, live.desired), notice: "edit-would-delete" };
  }
  // The provider sends only what differs from the state, where a stale size may happen to equal the new one.
  const makesDiff = situation.refresh === "yes" || sizesSent(updateOf(situation, size)).desired !== undefined;
  return makesDiff ? { action: "send", size } : { action: "ignore", start: size, notice: "edit-needs-refresh" };
}

function keepSize(situation: Situation, live: Reading & { status: "found" }): Decision {
  // The live size counts something else, and cannot stand for the program's.
  if (situation.changesUnit) return { action: "ignore" };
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
  if (situation.changesUnit) return { action: "ignore" };
  const size = lastKnownSize(situation);
  const notice = asksForSize(situation) ? "edit-awaits-group" : undefined;
  return sendsForReplacement(situation) ? { action: "send", size, notice } : { action: "ignore", start: size, notice };
}

function withoutLiveSize(situation: Situation): Decision {
  const { program, refresh } = situation;
  const need = needOf(situation);
  // The update will know these bounds, which may not have changed after all.
  if (need === "bounds" && [program.min, program.max].includes("unknown")) return { action: "send", size: "unknown" };
  const isRefreshEnough = need === "bounds" && refresh === "yes";
  if (need && !isRefreshEnough) return { action: "stop", cause: need };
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
