// Turns verdicts into findings, and adds their figures to the report.
import { type Advice, adviceFor, isRefused } from "../core/advice/gather";
import type { Verdict } from "../core/check";
import type { Kind } from "../core/kinds/kind";
import { aboutGroup } from "../core/match/groups";
import { isHarm, OUTCOMES } from "../core/model/codes";
import type { Claim } from "../core/model/waivers";
import { MOST_HARMS_NAMED, scaleDownLine } from "../core/output/advice-text";
import { conceal, shownSize, shownSizes } from "../core/output/conceal";
import { acceptedDrop } from "../core/output/phrases";
import { linkFor } from "../core/output/links";
import { secretsOf } from "../core/output/secrets";
import { noticeMessage, verdictMessage } from "../core/output/verdict-message";
import type { Run } from "../core/run";
import type { Finding } from "./findings";
import type { Session } from "./session";

export function claimOf(verdict: Verdict): Claim {
  const about = aboutGroup(verdict.group);
  const live = verdict.live.status === "found" ? verdict.live.sizes.desired : undefined;
  const isLeftToUpdate = verdict.code === "unverified" && verdict.problem.isKnownInUpdate && live !== undefined;
  // A waiver from the live size down to the live size allows no shrink.
  if (isLeftToUpdate) return { about, live, size: live, isLeftToUpdate };
  return { about, live, size: verdict.size, isRefused: isRefused(verdict) };
}

export async function verdictFindings(session: Session, verdicts: Verdict[]): Promise<Finding[]> {
  const findings = await Promise.all(verdicts.map((verdict) => recordVerdict(session, verdict)));
  return findings.filter((finding) => finding !== undefined);
}

/** Adds the group's figures to the report, and gives its finding if it has one. */
async function recordVerdict(session: Session, verdict: Verdict): Promise<Finding | undefined> {
  const { code, size, stored, change, plan, live } = verdict;
  // Such a group only stood for those of a template, and the stack turns out to have none.
  const isUnreadTemplate = change.effect === "untouched" && Boolean(plan.doubts?.length);
  if (code === "absent" && isUnreadTemplate) return undefined;

  const secrets = await secretsAbout(session.run(), verdict);
  const claim = claimOf(verdict);
  const outcome = OUTCOMES[code];
  session.report.addFigures(claim.about, {
    outcome,
    forecast: ["safe", "shrinks", "armed"].includes(outcome) ? shownSize(size, secrets) : null,
    stored: shownSizes(stored?.sizes, secrets),
    live: shownSizes(live.status === "found" ? live.sizes : undefined, secrets),
  });

  const common = { ...claim, secrets, link: linkFor(verdict) };
  if (!isHarm(verdict) && code !== "unverified") {
    const message = noticeMessage(verdict);
    return message === undefined ? undefined : { ...common, message, status: "warning" };
  }
  const gathered = await adviceFor(session.run(), verdict, () => session.refreshHarms());
  const advice = await withOthersConcealed(session.run(), gathered);
  return {
    ...common,
    message: verdictMessage(verdict, advice),
    status: statusOf(session, verdict),
    waiverAccepts: whatWaiverAccepts(verdict, claim),
    noWaiver: advice.wayThrough?.action === "waive" ? undefined : { instead: insteadOfWaiver(verdict, advice) },
  };
}

function whatWaiverAccepts({ code, size = 0, live }: Verdict, { isLeftToUpdate }: Claim): string | undefined {
  if (code !== "unverified") return undefined;
  if (!isLeftToUpdate) return acceptedDrop(size, live);
  return "A waiver lets the preview pass and allows no shrink: `pulumi up` with this pack then judges the real value.";
}

function insteadOfWaiver(verdict: Verdict, advice: Advice): string | undefined {
  if (verdict.code !== "unverified" || isRefused(verdict)) return scaleDownLine(verdict, advice);
  return "If that cannot wait, run `pulumi preview --refresh`, whose message offers a waiver for the size that it has read.";
}

export function secretsAbout(
  run: Run,
  verdict: Pick<Verdict, "group" | "stored" | "plan" | "place"> & { live?: Verdict["live"] },
) {
  const { group, stored, plan, place, live } = verdict;
  // The live desired size is the autoscaler's, but the live bounds are the program's.
  const liveBounds = live?.status === "found" ? { ...live.sizes, desired: undefined } : undefined;
  const sizesInMessages = [
    group.sizes,
    plan.replacement.start,
    { desired: plan.plannedDesired },
    stored?.sizes,
    liveBounds,
  ];
  return secretsOf(run, group.resource, sizesInMessages, place?.locator);
}

/** Another group's secret is concealed only where that group is named. Elsewhere it would blot out a size that equals it. */
async function withOthersConcealed(run: Run, advice: Advice): Promise<Advice> {
  const refreshHarms = advice.refreshHarms.map(async (harm, index) => {
    if (index >= MOST_HARMS_NAMED) return harm;
    const secrets = await secretsAbout(run, harm);
    return { ...harm, conceal: (text: string) => conceal(text, secrets) };
  });
  return { ...advice, refreshHarms: await Promise.all(refreshHarms) };
}

export const unverifiedStatus = ({ configs }: Session, policy: Kind["policy"]) =>
  configs.get(policy)?.values.onUnverified === "warn" ? "warning" : "violation";

function statusOf(session: Session, verdict: Verdict): Finding["status"] {
  if (verdict.code !== "unverified") return "violation";
  const { policy } = verdict.group.kind;
  // Most services have no autoscaler and state their count. One that this run sends nothing to is only warned of.
  const isIdleService = policy === "no-service-shrink-below-live" && verdict.risk === "armed";
  return isIdleService ? "warning" : unverifiedStatus(session, policy);
}
