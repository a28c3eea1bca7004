// A group becomes a verdict. Every hook comes through here, and nothing changes a verdict afterwards.
import type { Age } from "./aws/reader";
import { findLive, findStored, whereabouts } from "./match/in-state";
import type { PlannedGroup, StoredGroup } from "./match/groups";
import type { Forecast } from "./model/codes";
import { forecast } from "./model/forecast";
import type { AwsPlace } from "./model/locator";
import type { Action, Live, Plan } from "./model/plan";
import { planOf } from "./plan";
import { cascades, type Replaced } from "./plan/order";
import type { Run } from "./run";

export type Verdict = Forecast & {
  group: PlannedGroup;
  stored?: StoredGroup;
  plan: Plan;
  /** The state suggests a replacement, whatever the plan says. */
  isSuspect: boolean;
  place?: AwsPlace;
  live: Live;
};

/** What a preview's stack hook knows of the whole stack. */
export interface Overview {
  confirmed: boolean;
  replaced: Replaced;
}

export async function check(run: Run, group: PlannedGroup, overview?: Overview): Promise<Verdict> {
  const stored = await findStored(run, group);
  const state = await run.state.get();
  const keys = Object.keys(group.identity).map((path) => path.replace(/\..*/, ""));
  const cascading = stored && state && overview && cascades(stored.resource, state, overview.replaced, keys);
  const { plan, storedSizes, isSuspect } = planOf(run, group, stored, cascading);

  const where = whereabouts(run, group, stored, state, overview?.confirmed);
  // A group that went ahead of a dependency is gone by now, and a block would only keep it from coming back.
  const ages: Partial<Record<Action, Age>> = {
    none: "any",
    "left-out": "any",
    replace: run.mode === "update" ? "now" : "recent",
  };
  if (stored) run.judged.add(stored.resource.urn);
  let live = await findLive(run, where, state, ages[plan.action] ?? "recent", group.kind.policy);
  // EKS changes the bounds of a node group's Auto Scaling group during an upgrade, but a refresh stores its own.
  const { min, max } = storedSizes?.outputs ?? {};
  if (live.kind === "found" && where.place && storedSizes && plan.refresh !== "no") {
    if (live.sizes.min !== min || live.sizes.max !== max) live = await run.aws.withReported(where.place, live);
  }
  return { ...forecast(plan, storedSizes, live), group, stored, plan, isSuspect, place: where.place, live };
}
