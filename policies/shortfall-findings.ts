// The findings on old groups that an update deletes though their successors do not run.
import { shortfallFixFor } from "../core/advice/shortfall-fix";
import type { Verdict } from "../core/check";
import { aboutGroup } from "../core/match/groups";
import { acceptedDrop } from "../core/output/phrases";
import { shortfallMessage, unverifiedShortfallMessage } from "../core/output/shortfall-message";
import type { Change } from "../core/plan/change";
import type { Preview } from "../core/preview/survey";
import type { Finding } from "./findings";
import type { Session } from "./session";
import { unverifiedStatus } from "./shrink-findings";

export async function shortfallFindings(session: Session, changes: Change[], preview?: Preview): Promise<Finding[]> {
  const unfinished = changes.filter(({ stored }) => stored?.leftovers.length);
  const verdicts = await Promise.all(unfinished.map((change) => session.verdicts(change, preview)));
  return verdicts.flat().flatMap((verdict) => findingOf(session, verdict) ?? []);
}

function findingOf(session: Session, verdict: Verdict): Finding | undefined {
  const { group, shortfall } = verdict;
  const old = shortfall?.old.live;
  if (!shortfall || !old || old.status === "missing") return undefined;
  const { left } = shortfall;
  const isSecret = group.secrecy.sizes;
  const claim = { about: aboutGroup(group), size: left, isSizeSecret: isSecret, isLiveSecret: isSecret };
  const link = "runbooks.md#a-replacement-has-failed";
  if (old.status !== "found") {
    const status = unverifiedStatus(session, group.kind.policy);
    const message = unverifiedShortfallMessage(verdict, old);
    return { ...claim, status, message, link, waiverAccepts: acceptedDrop(group, "0", old) };
  }
  const run = session.run();
  const fix = shortfallFixFor(run, verdict, shortfall, old);
  const message = shortfallMessage(verdict, shortfall, old, fix, run.cli.language());
  return { ...claim, live: old.sizes.desired, status: "violation", message, link };
}
