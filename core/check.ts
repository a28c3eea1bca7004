// A group of the program becomes a verdict. Both of the pack's hooks come through here.
import { type Generation, readGenerations, type Shortfall, shortfallOf } from "./match/generations";
import { asLastDeclared, type ProgramGroup, type StoredGroup } from "./match/groups";
import { ageFor, readLive, whereaboutsOf } from "./match/in-aws";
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

export type Verdict = Forecast & Pair & AtStake & { change: Change; plan: Plan; changesSincePreview: string[] };

/** The group in AWS that a plan is held against. */
interface AtStake {
  place?: AwsPlace;
  live: Live;
  /** For a replacement: the stored group that carries the load, which may be older than the newest. */
  carrier?: StoredGroup;
  /** For any other update: it deletes the old group of an unfinished replacement, and the new one runs less. */
  shortfall?: Shortfall;
}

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
    const own = { place: where.place, live: await readLive(run, where, group, plan) };
    const atStake =
      stored && group.kind.ownsGroups ? await atStakeIn(run, plan, group, { ...own, group: stored }) : own;
    const { live } = atStake;
    const result =
      run.mode === "analyze" ? forecastAtRest(plan, live) : forecast(plan, stored && storedSizesOf(run, stored), live);
    const changes = changesSincePreview(run, {
      resource: change.resource,
      stored: change.stored,
      logicalId: stored?.logicalId,
    });
    const verdict = { ...result, ...atStake, group, stored, change, plan, changesSincePreview: changes };
    if (where.status === "presumed-new" && live.status === "unreadable") return asPossibleImport(verdict);
    return doubtIfOnlySeemsNew(run, withRemedyThatWorks(run, verdict));
  }
  return Promise.all(change.pairs.map(checkGroup));
}

/** Where the update deletes a group, what runs counts, and the groups that failed replacements have left count too. */
async function atStakeIn(run: Run, plan: Plan, { resource }: ProgramGroup, own: Generation): Promise<AtStake> {
  const { place, live } = own;
  // A preview takes a possible replacement for a real one.
  const isReplaced = plan.action === "replace" || (plan.action === "update-or-replace" && plan.canDefer);
  const deletesLeftovers = own.group.resource.leftovers.length > 0 && plan.action !== "left-out";
  if (!isReplaced && !deletesLeftovers) return { place, live };

  const generations = await readGenerations(run, own, [resource.provider], ageFor(run, plan));
  const { carrier } = generations;
  const shortfall = plan.action === "replace" ? undefined : shortfallOf(generations);
  if (!isReplaced) return { place, live, shortfall };
  return { place: carrier.place, live: carrier.live, carrier: carrier.group, shortfall };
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
