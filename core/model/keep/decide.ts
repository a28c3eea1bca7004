// Decides what keepLiveSize() does with the desired size of a stored group.
//
// Ignoring a size is safe: it changes nothing in place, and the size that is put in is where a replacement starts. So
// the size is ignored unless the program raises it, the group is sure to be replaced, an edit of the bounds needs the
// size, or the group is a service that follows its program. A run is stopped if it would lower any other group, unless
// the program has cut that group's max.
import { withEachRefresh } from "../baselines";
import type { Live } from "../live";
import { awaitedInVain, isSentAfterUpgrade } from "../provider-wait";
import type { Situation } from "../situation";
import { clamp, known } from "../sizes";
import { applyUpdate, sizesSent } from "../update";
import { boundsInPlace, lastKnownSize, updateWith, withinBounds } from "./bounds";
import {
  changesUnit,
  followsProgram,
  isFixedService,
  isLowered,
  isMaxCut,
  isSizeEdited,
  mayHideRaise,
  raisedSize,
} from "./program-edit";

/** Why a run has to send the size. Without a reading of the live size, such a run is stopped. */
export type Need = "edit" | "replacement" | "bounds";

export type StopCause =
  Need | "above-max" | "stale-state" | "edit-not-sent" | "raise-would-delete" | "count-not-its-own";

export type Notice =
  | "unreadable"
  | "gone"
  | "not-lowered"
  | "above-count"
  | "count-restored"
  | "raise-not-recorded"
  | "sent-after-upgrade"
  | "may-be-replaced";

/** The size at which a replacement would start. A "forbidden" start stops the run, if the group is replaced after all. */
type Start = number | "unknown" | "forbidden";

export type Decision = { notice?: Notice } &
  /** Without a `start`, a replacement starts at the program's own size. */
  (
    | { action: "ignore"; start?: Start }
    | { action: "send"; size: number | "unknown" }
    | { action: "stop"; cause: StopCause }
  );

export function decide(situation: Situation<Live>): Decision {
  const { live } = situation;
  if (live.status === "found") return forRunningGroup({ ...situation, live });
  if (live.status === "missing") return forGoneGroup(situation);
  if (!live.isKnownInUpdate) return withoutLiveSize(situation);
  return needOf(situation) ? { action: "send", size: "unknown" } : { action: "ignore", start: "unknown" };
}

function forRunningGroup(situation: Situation): Decision {
  if (situation.plan.refresh !== "unknown") return withUpgradeNotice(situation, withLiveSize(situation));

  // The decision has to hold whether the run refreshes or not.
  const { unrefreshed, refreshed } = withEachRefresh(situation);
  const ifUnrefreshed = forRunningGroup(unrefreshed);
  const ifRefreshed = forRunningGroup(refreshed);
  if (ifUnrefreshed.action === "stop") return ifUnrefreshed;
  if (ifRefreshed.action === "stop") return ifRefreshed;
  const { sizes } = situation.live;
  const isIgnoringUnsafe = applyUpdate(updateWith(refreshed, "ignored"), sizes).size < sizes.desired;
  return ifUnrefreshed.action === "ignore" && isIgnoringUnsafe ? ifRefreshed : ifUnrefreshed;
}

const hasKnownFixedCount = (situation: Situation<Live>): boolean =>
  isFixedService(situation) && known(situation.plan.program.desired) !== undefined;

function needOf(situation: Situation<Live>): Need | undefined {
  const isCountEdited = hasKnownFixedCount(situation) && isSizeEdited(situation) === true;
  if (isCountEdited || raisedSize(situation) !== undefined) return "edit";
  if (sendsForReplacement(situation)) return "replacement";
  return sendsForBounds(situation) ? "bounds" : undefined;
}

/**
 * To send the size, the transform stops ignoring it. Under `ignoreChanges: ["*"]` that would send every other input too,
 * and under replaceOnChanges it would replace the group.
 */
const canSendInPlace = ({ plan }: Situation<Live>): boolean =>
  !plan.transform.isFrozen && !plan.transform.isSizeWatched;

function sendsForReplacement({ plan }: Situation<Live>): boolean {
  if (plan.transform.isFrozen || plan.action !== "replace") return false;
  return plan.replacement.isForced || !plan.transform.isSizeWatched;
}

/** Whether the provider would send the stored desired size together with an edited bound. */
function sendsForBounds(situation: Situation<Live>): boolean {
  return canSendInPlace(situation) && sizesSent(updateWith(situation, "ignored")).desired !== undefined;
}

function withLiveSize(situation: Situation): Decision {
  const raised = raisedSize(situation);
  if (raised !== undefined && raised > situation.live.sizes.desired) return applyRaise(situation, raised);
  if (followsProgram(situation)) return followProgram(situation);
  // An edit of a fixed service's count is applied, or the run fails.
  const mayBeEdited = hasKnownFixedCount(situation) && isSizeEdited(situation) !== false;
  if (mayBeEdited) return { action: "stop", cause: "count-not-its-own" };
  const decision = keepSize(situation);
  return decision.action === "stop" ? decision : { ...decision, notice: decision.notice ?? noticeOf(situation) };
}

/** The warning for a size that the program states and the transform does not apply. */
function noticeOf(situation: Situation): Notice | undefined {
  const now = situation.live.sizes.desired;
  const isAboveProgram = now > (known(situation.plan.program.desired) ?? Infinity);
  if (!isAboveProgram) return mayHideRaise(situation) ? "raise-not-recorded" : undefined;
  if (isFixedService(situation)) return "above-count";
  return isLowered(situation) && leastSizeAfter(situation) === now ? "not-lowered" : undefined;
}

function withUpgradeNotice(situation: Situation, decision: Decision): Decision {
  const isSentInPlace = decision.action === "send" && situation.plan.action !== "replace";
  const isSentLate = isSentInPlace && isSentAfterUpgrade(situation, known(decision.size));
  return isSentLate ? { ...decision, notice: "sent-after-upgrade" } : decision;
}

function followProgram(situation: Situation): Decision {
  const { plan, live } = situation;
  const count = known(plan.program.desired);
  if (count === undefined || count === live.sizes.desired) return sendProgramsCount(situation);
  // The provider sends only what differs from the state, where a stale count may happen to equal the program's.
  const isApplied = plan.action === "replace" || applyUpdate(updateWith(situation, count), live.sizes).size === count;
  if (isSizeEdited(situation) === true) {
    return isApplied ? { action: "send", size: count } : { action: "stop", cause: "edit-not-sent" };
  }
  return { action: "send", size: count, notice: isApplied ? "count-restored" : undefined };
}

function sendProgramsCount(situation: Situation<Live>): Decision {
  return { action: "send", size: known(situation.plan.program.desired) ?? "unknown" };
}

function applyRaise(situation: Situation, raised: number): Decision {
  const { plan, live } = situation;
  const size = Math.max(raised, boundsInPlace(situation).min);
  if (sendsForReplacement(situation)) return { action: "send", size };
  const wouldDelete = plan.transform.isSizeWatched && plan.replacement.order === "delete-first";
  if (wouldDelete && !isFixedService(situation)) return { action: "stop", cause: "raise-would-delete" };

  // The provider sends only what differs from the state, where a stale size may happen to equal the raised one.
  const { request } = applyUpdate(updateWith(situation, size), live.sizes);
  return request.desired < size ? { action: "stop", cause: "edit-not-sent" } : { action: "send", size };
}

/** The smallest size that the run may leave: the live one, unless the program has cut the max below that. */
function leastSizeAfter(situation: Situation): number {
  const now = situation.live.sizes.desired;
  return isMaxCut(situation) ? Math.min(now, boundsInPlace(situation).max) : now;
}

function keepSize(situation: Situation): Decision {
  const start = replacementStart(situation);
  if (!sendsForReplacement(situation)) return keepSizeInPlace(situation, start);
  if (start === undefined) return { action: "ignore" };
  return start === "forbidden" ? { action: "stop", cause: "above-max" } : { action: "send", size: start };
}

function replacementStart(situation: Situation): number | "forbidden" | undefined {
  // After a change of unit, such as from nodes to vCPUs, the live size is no use as a start.
  if (changesUnit(situation)) return undefined;
  if (situation.live.mayBeDeleted) return lastKnownSize(situation);
  const start = withinBounds(situation.plan.program, situation.live.sizes.desired);
  return start < leastSizeAfter(situation) ? "forbidden" : start;
}

function keepSizeInPlace(situation: Situation, start: Start | undefined): Decision {
  const { plan, live } = situation;
  const { min, max } = boundsInPlace(situation);
  const least = leastSizeAfter(situation);
  const stop: Decision = { action: "stop", cause: max < least && !plan.ignored.max ? "above-max" : "stale-state" };

  const size = clamp(live.sizes.desired, min, max);
  const canSend = canSendInPlace(situation) && !mayBeRefusedAsStart(situation, size);
  if (canSend && sendsForBounds(situation)) return size < least ? stop : { action: "send", size };

  const ignoring = updateWith(situation, "ignored");
  const ifIgnored = applyUpdate(ignoring, live.sizes);
  const isLoweredInPlace = plan.action !== "replace" && !ifIgnored.isRefused && ifIgnored.size < least;
  if (isLoweredInPlace) return stop;

  // With the size ignored, the provider would wait for the stale one and hang. Send the size that AWS ends at anyway.
  const wouldHang = awaitedInVain(situation, ignoring.baseline, ifIgnored) !== undefined;
  if (canSend && wouldHang) return { action: "send", size: ifIgnored.size };

  const mayBeStopped = start === "forbidden" && plan.action !== "update";
  return { action: "ignore", start, notice: mayBeStopped ? "may-be-replaced" : undefined };
}

/** If the group is replaced after all, it starts at the size that was sent. AWS refuses a start outside the bounds. */
function mayBeRefusedAsStart(situation: Situation, size: number): boolean {
  return situation.plan.action === "update-or-replace" && size !== withinBounds(situation.plan.program, size);
}

/** The run is never stopped for a group that is gone. This update may have deleted it, and is about to create it again. */
function forGoneGroup(situation: Situation<Live>): Decision {
  const { plan, startsAtOldInput } = situation;
  if (followsProgram(situation)) return sendProgramsCount(situation);
  if (changesUnit(situation)) return { action: "ignore" };
  const size = lastKnownSize(situation);

  // Sending a size to a group that stays gone fails the update. For a raise that is right, since it cannot be applied.
  if (raisedSize(situation) !== undefined) {
    const comesBack = plan.action === "replace" || plan.refresh === "yes";
    return { action: "send", size, notice: comesBack ? undefined : "gone" };
  }
  const hasToSend = sendsForReplacement(situation) && (plan.replacement.isForced || startsAtOldInput);
  return hasToSend ? { action: "send", size } : { action: "ignore", start: size };
}

function withoutLiveSize(situation: Situation<Live>): Decision {
  const { min, max } = situation.plan.program;
  const need = needOf(situation);
  // A preview does not know these bounds yet. Do not stop it, since the update may find them unchanged.
  if (need === "bounds" && [min, max].includes("unknown")) return { action: "send", size: "unknown" };
  const isRefreshEnough = need === "bounds" && situation.plan.refresh === "yes";
  if (need && !isRefreshEnough) return { action: "stop", cause: need };
  return { action: "ignore", start: "forbidden", notice: "unreadable" };
}
