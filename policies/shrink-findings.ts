// Turns verdicts into findings, and adds their figures to the report.
import { autoscalerOf } from "../core/advice/autoscaler";
import { type Advice, adviceFor, isRefused } from "../core/advice/gather";
import type { Verdict } from "../core/check";
import type { Kind } from "../core/kinds/kind";
import { aboutGroup } from "../core/match/groups";
import { isHarm, OUTCOMES } from "../core/model/codes";
import { shownInJson } from "../core/model/text";
import { type Claim, waiverFor } from "../core/model/waivers";
import { scaleDownLine } from "../core/output/advice-text";
import { linkFor } from "../core/output/links";
import { acceptedDrop } from "../core/output/phrases";
import { endSizeText, isEndSizeSecret, noticeMessage, verdictMessage } from "../core/output/verdict-message";
import type { Finding } from "./findings";
import { type Figures, storedAndLive } from "./report";
import type { Session } from "./session";

export function claimOf(verdict: Verdict): Claim {
  const about = aboutGroup(verdict.group);
  const live = verdict.live.status === "found" ? verdict.live.sizes.desired : undefined;
  const isLeftToUpdate = verdict.code === "unverified" && verdict.problem.isKnownInUpdate && live !== undefined;
  const isLiveSecret = verdict.group.secrecy.sizes;
  // A waiver from the live size down to the live size allows no shrink.
  if (isLeftToUpdate) return { about, live, size: live, isLeftToUpdate, isLiveSecret, isSizeSecret: isLiveSecret };
  return {
    about,
    live,
    size: verdict.size,
    isRefused: isRefused(verdict),
    isLiveSecret,
    isSizeSecret: isEndSizeSecret(verdict),
  };
}

export async function verdictFindings(session: Session, verdicts: Verdict[]): Promise<Finding[]> {
  const findings = await Promise.all(verdicts.map((verdict) => recordVerdict(session, verdict)));
  return findings.filter((finding) => finding !== undefined);
}

/** Adds the group's figures to the report, and gives its finding if it has one. */
async function recordVerdict(session: Session, verdict: Verdict): Promise<Finding | undefined> {
  const { code, change, plan } = verdict;
  // Such a group only stood for those of a template, and the stack turns out to have none.
  const isUnreadTemplate = change.effect === "untouched" && Boolean(plan.doubts?.length);
  if (code === "absent" && isUnreadTemplate) return undefined;

  const claim = claimOf(verdict);
  session.report.addFigures(claim.about, figuresOf(verdict));

  const common = { ...claim, link: linkFor(verdict) };
  if (!isHarm(verdict) && code !== "unverified") {
    const message = noticeMessage(verdict);
    return message === undefined ? undefined : { ...common, message, status: "warning" };
  }
  const run = session.run();
  const advice = await adviceFor(run, verdict, {
    refreshHarms: session.refreshHarms,
    // A finding that is waived prints no fix.
    autoscaler: async () =>
      isWaived(session, verdict) ? undefined : autoscalerOf(run, verdict, [...session.program.values()]),
  });
  return {
    ...common,
    message: verdictMessage(verdict, advice),
    status: findingStatus(session, verdict),
    waiverAccepts: whatWaiverAccepts(verdict, claim),
    noWaiver: advice.wayThrough?.action === "waive" ? undefined : { instead: insteadOfWaiver(verdict, advice) },
  };
}

function figuresOf(verdict: Verdict): Figures {
  const { code, size, stored, group, shortfall } = verdict;
  const live = shortfall?.old.live ?? verdict.live;
  const sizes = storedAndLive(stored?.sizes, live, group.secrecy);
  if (shortfall) {
    if (live.status !== "found") return { outcome: "unverified", forecast: null, ...sizes };
    return { outcome: "shrinks", forecast: shownInJson(shortfall.left, group.secrecy.sizes), ...sizes };
  }
  const outcome = OUTCOMES[code];
  const hasForecast = ["safe", "shrinks", "armed"].includes(outcome);
  return { outcome, forecast: hasForecast ? shownInJson(size, isEndSizeSecret(verdict)) : null, ...sizes };
}

function isWaived({ configs, host }: Session, verdict: Verdict): boolean {
  const waiverSet = configs.get(verdict.group.kind.policy)?.waiverSet;
  return waiverSet !== undefined && waiverFor(claimOf(verdict), waiverSet, host.now()) !== undefined;
}

function whatWaiverAccepts(verdict: Verdict, { isLeftToUpdate, live }: Claim): string | undefined {
  if (verdict.code !== "unverified") return undefined;
  if (verdict.risk === "sends-late")
    return "A waiver would accept the loss of any nodes that are added during the upgrade.";
  if (isLeftToUpdate) {
    return "A waiver lets the preview pass and allows no shrink: `pulumi up` with this pack then judges the real value.";
  }
  const isDrop = live === undefined || verdict.size < live;
  return isDrop ? acceptedDrop(verdict.group, endSizeText(verdict), verdict.live) : undefined;
}

function insteadOfWaiver(verdict: Verdict, advice: Advice): string | undefined {
  if (verdict.code !== "unverified" || isRefused(verdict)) return scaleDownLine(verdict, advice);
  return "If that cannot wait, run `pulumi preview --refresh`, whose message offers a waiver for the size that it has read.";
}

export const unverifiedStatus = ({ configs }: Session, policy: Kind["policy"]) =>
  configs.get(policy)?.values.onUnverified === "warn" ? "warning" : "violation";

function findingStatus(session: Session, verdict: Verdict): Finding["status"] {
  if (verdict.code !== "unverified") return "violation";
  const { policy } = verdict.group.kind;
  // Most services have no autoscaler and state their count. One that this run sends nothing to is only warned of.
  const isIdleService = policy === "no-service-shrink-below-live" && verdict.risk === "armed";
  return isIdleService ? "warning" : unverifiedStatus(session, policy);
}
