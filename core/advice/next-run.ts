// Sets a verdict up for trying fixes on: the same program, run again.
import { storedSizesOf, type Verdict } from "../check";
import { baselines } from "../model/baselines";
import { decide } from "../model/keep/decide";
import type { Found } from "../model/live";
import type { Plan, Refresh } from "../model/plan";
import { lastApplied, readRecord } from "../model/program-record";
import { type Situation, withStart, withTransform } from "../model/situation";
import { knownSizes } from "../model/sizes";
import { startsAtOldInput } from "../plan/group-plan";
import type { Run } from "../run";

export function nextRunOf(run: Run, verdict: Pick<Verdict, "group" | "stored" | "plan">, live: Found): Situation {
  const { group, plan } = verdict;
  const replacesIgnoredSize = plan.action === "replace" && plan.ignored.desired;
  return withoutThisRunsState({
    plan,
    stored: verdict.stored && storedSizesOf(run, verdict.stored),
    live,
    startsAtOldInput: replacesIgnoredSize && startsAtOldInput(run, group),
  });
}

export function situationForFixes(run: Run, verdict: Verdict, live: Found): Situation {
  const next = nextRunOf(run, verdict, live);
  // At rest, the record is of an edit that is over.
  if (run.mode === "analyze") return next;
  if (verdict.plan.transform.manages) return beforeTransform(next, verdict);
  // To call keepLiveSize() is a cure only if it would also hold once the transform has recorded the last program.
  const { desired, max } = knownSizes(next.stored?.inputs);
  return { ...next, said: { desired, max } };
}

/** The next run as keepLiveSize() will see it. The record that it has left in this one shows what the program says. */
function beforeTransform(next: Situation, { group, plan }: Pick<Verdict, "group" | "plan">): Situation {
  const record = readRecord(group.resource.ignoreChanges);
  const own = typeof record.latest.desired === "number" ? record.latest.desired : undefined;
  const situation: Situation = {
    ...withStart(next, "desired", own),
    // As after an update that has failed, this run's edit is still to be applied.
    said: lastApplied(record, true),
  };
  // The transform has seen what the pack cannot: a new replaceOnChanges, or the props before a later transform's edit.
  const hasHeldBack = plan.ignored.desired && decide(situation).action === "send";
  return hasHeldBack ? withTransform(situation, { isSizeWatched: true }) : situation;
}

/** What this run's engine showed of its own state no longer counts. */
function withoutThisRunsState(situation: Situation): Situation {
  const { plan, live } = situation;
  const isFromState = plan.ignoredFrom === "stored-output";
  const states = baselines(situation);
  const refreshes = new Set(states.map(({ isRefreshed }): Refresh => (isRefreshed ? "yes" : "no")));
  const [onlyRefresh = "unknown"] = refreshes.size === 1 ? refreshes : [];
  const next: Plan = {
    ...plan,
    // A provider on the bridge compares with the outputs in every run.
    action: plan.action === "idle" && isFromState ? "update" : plan.action,
    sizes: plan.ignored.desired && isFromState ? { ...plan.sizes, desired: undefined } : plan.sizes,
    plannedDesired: undefined,
    refresh: onlyRefresh,
    // A doubt is about the sizes as they are now. If one outlasts the fix, the next run reports it.
    doubts: undefined,
    replacement: { ...plan.replacement, doubt: undefined },
  };

  // EKS can lag its Auto Scaling group for long, so the next refresh may read the size that this one has read.
  const refreshed = plan.ignored.desired && isFromState ? states.find(({ isRefreshed }) => isRefreshed) : undefined;
  const reported = refreshed ? { ...(live.reported ?? live.sizes), desired: refreshed.desired } : live.reported;
  return { ...situation, plan: next, live: { ...live, reported } };
}
