// Decides what keepLiveSize() does with the desired size of a stored group.
//
// Ignoring a size is safe: it changes nothing in place, and the size that is put in is where a replacement starts. So
// the size is ignored in every run but three: an edit that asks for the size, a certain replacement, and an update of
// the bounds that would send a stale size along, or wait for one.
import type { Live } from "../live";
import { loweredFrom, type Said } from "../program-record";
import { awaitedInVain, isSentAfterUpgrade } from "../provider-wait";
import type { Situation } from "../situation";
import { clamp, known } from "../sizes";
import { applyUpdate, sizesSent } from "../update";
import { boundsInPlace, comebackSize, updateWith, withinBounds } from "./bounds";
import { asksForSize, changesUnit, editOf, isMaxCut, mayHideRaise, programOf } from "./program-edit";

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
  | "sent-after-upgrade"
  | "above-max"
  | "lowered-to-max";

export type Decision = { notice?: Notice } &
  /** `start` is where a replacement would start. Without it, the program's own size stays. */
  (
    | { action: "ignore"; start?: number | "unknown" | "unreadable" }
    | { action: "send"; size: number | "unknown" }
    | { action: "stop"; cause: Need | "outgrown" }
  );

export function decide(situation: Situation<Live>): Decision {
  const { live } = situation;
  if (live.status === "found") return withUpgradeNotice({ ...situation, live }, withLiveSize({ ...situation, live }));
  if (live.status === "missing") return forGoneGroup(situation);
  if (!live.isKnownInUpdate) return withoutLiveSize(situation);
  return needOf(situation) ? { action: "send", size: "unknown" } : { action: "ignore", start: "unknown" };
}

/** What the record keeps of the desired size. An edit that this run does not apply stays open for a later one. */
export function desiredAfter(situation: Situation<Live>, { notice }: Decision): Omit<Said, "max"> {
  const { said = {}, live } = situation;
  const { desired } = programOf(situation);
  const isPutOff = notice === "edit-needs-refresh" || notice === "edit-would-delete" || notice === "edit-awaits-group";
  if (isPutOff || desired === "unknown") return said;
  const isSettled = live.status === "found" && (notice === "waived" || !isAboveProgram({ ...situation, live }));
  return { desired: known(desired) ?? "omitted", loweredFrom: isSettled ? undefined : loweredFrom(said, desired) };
}

/** Whether the group stays larger than the program's size, once the max has had its effect. */
function isAboveProgram(situation: Situation): boolean {
  const max = isMaxCut(situation) ? boundsInPlace(situation).max : Infinity;
  return Math.min(situation.live.sizes.desired, max) > (known(programOf(situation).desired) ?? Infinity);
}

function needOf(situation: Situation<Live>): Need | undefined {
  if (asksForSize(situation)) return "edit";
  if (sendsForReplacement(situation)) return "replacement";
  return sendsForBounds(situation) ? "bounds" : undefined;
}

function sendsForReplacement({ plan }: Situation<Live>): boolean {
  if (plan.isFrozen || plan.action !== "replace") return false;
  return plan.replacement.isForced || !plan.isSizeWatched;
}

/** Whether a change of the bounds would take the stored size along. */
function sendsForBounds(situation: Situation<Live>): boolean {
  return !situation.plan.isSizeWatched && sizesSent(updateWith(situation, "ignored")).desired !== undefined;
}

function withLiveSize(situation: Situation): Decision {
  const edit = editOf(situation);
  if (edit?.raises && situation.live.sizes.desired < edit.size) return applyEdit(situation, edit.size);
  if (!edit?.lowers || !isAboveProgram(situation)) {
    return { notice: mayHideRaise(situation) ? "edit-not-recorded" : undefined, ...keepSize(situation) };
  }
  switch (situation.waiver) {
    case "allows":
      return { notice: "waived", ...applyEdit(situation, edit.size) };
    case "outgrown":
      return { action: "stop", cause: "outgrown" };
    case undefined:
      return { notice: "needs-waiver", ...keepSize(situation) };
  }
}

function withUpgradeNotice(situation: Situation, decision: Decision): Decision {
  const isSentInPlace = decision.action === "send" && situation.plan.action !== "replace";
  const isSentLate = isSentInPlace && isSentAfterUpgrade(situation, known(decision.size));
  return isSentLate ? { ...decision, notice: decision.notice ?? "sent-after-upgrade" } : decision;
}

function applyEdit(situation: Situation, edited: number): Decision {
  const { plan, live } = situation;
  const size = Math.max(edited, boundsInPlace(situation).min);
  if (sendsForReplacement(situation)) return { action: "send", size };
  if (plan.isSizeWatched && plan.replacement.order === "delete-first") {
    return { action: "ignore", start: Math.max(size, live.sizes.desired), notice: "edit-would-delete" };
  }
  // The provider sends only what differs from the state, where a stale size may happen to equal the new one.
  const makesDiff = plan.refresh === "yes" || sizesSent(updateWith(situation, size)).desired !== undefined;
  return makesDiff ? { action: "send", size } : { action: "ignore", start: size, notice: "edit-needs-refresh" };
}

function keepSize(situation: Situation): Decision {
  // The live size counts something else, and cannot stand for the program's.
  if (changesUnit(situation)) return { action: "ignore" };
  const { plan, live } = situation;
  const start = live.mayBeDeleted ? lastKnownSize(situation) : replacementStart(situation);
  if (sendsForReplacement(situation)) {
    if (start === undefined) return { action: "ignore" };
    // If another transform undoes the change that looks like a replacement, this size is sent in place.
    const cannotShrinkInPlace = start >= live.sizes.desired || plan.replacement.isForced || isMaxCut(situation);
    return cannotShrinkInPlace ? { action: "send", size: start } : { action: "ignore", start };
  }
  if (sendsForBounds(situation)) return sendWithBounds(situation, start);
  const size = sizeToEndWait(situation);
  return size === undefined ? { action: "ignore", start } : { action: "send", size };
}

/** The size that the update leaves anyway, if the provider would otherwise wait for a stale one. */
function sizeToEndWait(situation: Situation): number | undefined {
  const { plan, live } = situation;
  const ignoring = updateWith(situation, "ignored");
  const baseline = plan.refresh === "yes" ? live.sizes : ignoring.baseline;
  const result = applyUpdate({ ...ignoring, baseline }, live.sizes);
  if (plan.isSizeWatched || awaitedInVain(situation, baseline, result) === undefined) return undefined;
  // A max that is not cut may be one that a later transform raises.
  const shrinksUnasked = result.size < live.sizes.desired && !isMaxCut(situation);
  return shrinksUnasked || mayBeRefusedAsStart(situation, result.size) ? undefined : result.size;
}

/** A size that is sent is also where a replacement starts, and AWS would refuse one outside the program's own bounds. */
function mayBeRefusedAsStart(situation: Situation, size: number): boolean {
  return situation.plan.action === "update-or-replace" && size !== withinBounds(programOf(situation), size);
}

/** Undefined where that would let a smaller group through, in a replacement that AWS refuses with the program's own size. */
function replacementStart(situation: Situation): number | undefined {
  const program = programOf(situation);
  const now = situation.live.sizes.desired;
  const start = withinBounds(program, now);
  const own = known(program.desired);
  const isOwnRefused = own !== undefined && own !== withinBounds(program, own);
  const shrinksUnasked = start < now && !isMaxCut(situation);
  return isOwnRefused && shrinksUnasked ? undefined : start;
}

function sendWithBounds(situation: Situation, start: number | undefined): Decision {
  const now = situation.live.sizes.desired;
  const { min, max } = boundsInPlace(situation);
  const size = clamp(now, min, max);
  if (mayBeRefusedAsStart(situation, size)) return { action: "ignore", start };
  if (size >= now || isMaxCut(situation)) return { action: "send", size };
  if (wouldSendStaleSize(situation)) return { action: "send", size, notice: "lowered-to-max" };
  return { action: "ignore", start, notice: "above-max" };
}

/** Whether this update is sure to go through with the stored size, if that is left ignored. */
function wouldSendStaleSize(situation: Situation): boolean {
  const { plan, stored, live } = situation;
  // A max that differs from the stored input may be one that a later transform raises.
  const isMaxFinal = plan.ignored.max || programOf(situation).max === stored?.inputs?.max;
  if (!isMaxFinal || plan.refresh !== "no") return false;
  return !applyUpdate(updateWith(situation, "ignored"), live.sizes).isRefused;
}

function forGoneGroup(situation: Situation<Live>): Decision {
  if (changesUnit(situation)) return { action: "ignore" };
  const size = lastKnownSize(situation);
  const notice = asksForSize(situation) ? "edit-awaits-group" : undefined;
  return sendsForReplacement(situation) ? { action: "send", size, notice } : { action: "ignore", start: size, notice };
}

function withoutLiveSize(situation: Situation<Live>): Decision {
  const { min, max } = programOf(situation);
  const need = needOf(situation);
  // The update will know these bounds, which may not have changed after all.
  if (need === "bounds" && [min, max].includes("unknown")) return { action: "send", size: "unknown" };
  const isRefreshEnough = need === "bounds" && situation.plan.refresh === "yes";
  if (need && !isRefreshEnough) return { action: "stop", cause: need };
  return { action: "ignore", start: "unreadable", notice: "unreadable" };
}

const lastKnownSize = (situation: Situation<Live>): number =>
  comebackSize(programOf(situation), known(situation.stored?.outputs.desired) ?? 0);
