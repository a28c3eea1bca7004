// A group becomes a verdict. Every hook comes through here. Only preview/for-update.ts changes a verdict afterwards.
import { asLastDeclared, type StoredGroup } from "./match/groups";
import { readLive, whereaboutsOf } from "./match/in-aws";
import { changesSincePreview, hadPreview } from "./match/in-preview";
import { forecastAtRest } from "./model/at-rest";
import type { Forecast } from "./model/codes";
import { NO_HANDOVER, PREVIEW_FIRST, unpreviewedStart, withoutState } from "./model/doubt";
import { forecast } from "./model/forecast";
import type { Live } from "./model/live";
import type { AwsPlace } from "./model/locator";
import type { Plan, StoredSizes } from "./model/plan";
import { planOf } from "./plan/group-plan";
import { cascadeOf, type Successors } from "./plan/cascade";
import type { Change, Pair } from "./plan/change";
import type { Run } from "./run";

export type Verdict = Forecast &
  Pair & { change: Change; plan: Plan; place?: AwsPlace; live: Live; changesSincePreview: string[] };

/** What a preview's stack hook knows of the whole stack. */
export interface Overview {
  /** The engine has shown a resource with its stored id, so the state is this stack's. */
  isStateConfirmed: boolean;
  successors: Successors;
}

/** Gives a verdict for each group of the resource. */
export async function check(run: Run, change: Change, overview?: Overview): Promise<Verdict[]> {
  const state = await run.state.get();
  const cascade = state && overview && cascadeOf(change, state, overview.successors);
  if (change.stored) run.judged.add(change.stored.urn);

  async function checkGroup(pair: Pair): Promise<Verdict> {
    const { group, stored } = pair;
    const plan = planOf(run, change, pair, cascade);
    const where = await whereaboutsOf(run, change, group, stored, overview?.isStateConfirmed ?? false);
    const live = await readLive(run, where, group, plan);
    const result =
      run.mode === "analyze" ? forecastAtRest(plan, live) : forecast(plan, stored && storedSizesOf(run, stored), live);
    const changes = changesSincePreview(run, {
      resource: change.resource,
      stored: change.stored,
      logicalId: stored?.logicalId,
    });
    const verdict = { ...result, group, stored, change, plan, place: where.place, live, changesSincePreview: changes };
    if (where.status === "presumed-new" && live.status === "unreadable") return asPossibleImport(verdict);
    return doubtIfOnlySeemsNew(run, withRemedyThatWorks(run, verdict));
  }
  return Promise.all(change.pairs.map(checkGroup));
}

/** A new group that cannot be read is safe if it would leave a running one whole. */
function asPossibleImport(verdict: Verdict): Verdict {
  if (verdict.code !== "unverified") return verdict;
  const problem = { ...verdict.problem, remedy: `${verdict.problem.remedy}, or ${PREVIEW_FIRST}` };
  return { ...verdict, code: "unverified", problem, risk: "may-be-import" };
}

/** Do not advise a preview if one has just run, or if it could not pass the new group's inputs on to the update. */
function withRemedyThatWorks(run: Run, verdict: Verdict): Verdict {
  if (verdict.code !== "unverified" || run.mode !== "update") return verdict;
  const isRead = verdict.live.status === "found";
  const asksForPreview = verdict.risk === "starts-unseen" || (verdict.risk === "may-start-empty" && isRead);
  if (!asksForPreview) return verdict;
  if (!run.cliProcess) return { ...verdict, problem: NO_HANDOVER };
  const changes = verdict.changesSincePreview;
  if (changes.length === 0 && !hadPreview(run)) return verdict;
  return { ...verdict, problem: unpreviewedStart(changes, run.cli.flags().command === "up") };
}

/** Without the state, a group that takes the place of a running one under another name looks like a new one. */
function doubtIfOnlySeemsNew(run: Run, verdict: Verdict): Verdict {
  const { code, change, group } = verdict;
  const stateError = run.state.error();
  if (code !== "absent" || !stateError) return verdict;
  const mayTakeAPlace = change.kind.ownsGroups && change.planned.status !== "in-place" && !group.isStandIn;
  if (!mayTakeAPlace) return verdict;
  return { ...verdict, code: "unverified", size: 0, problem: withoutState(stateError), risk: "seems-new" };
}

export function storedSizesOf(run: Run, stored: StoredGroup): StoredSizes {
  const { sizes, unit, weights } = stored;
  return {
    inputs: asLastDeclared(run, stored).sizes,
    outputs: sizes,
    unit,
    weights,
    hasFailed: stored.resource.failed,
  };
}
