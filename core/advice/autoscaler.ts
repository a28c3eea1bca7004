// Finds out who scales an ECS service. Only a service that is about to get advice is worth the call to AWS.
import { isDeepStrictEqual } from "node:util";
import type { Verdict } from "../check";
import { ecsService } from "../kinds/ecs-service";
import { scalableTarget } from "../kinds/scalable-target";
import { isSameService, routeOf, serviceIn, storedService, storedTargetOf } from "../match/targets";
import { hasMovedByItself } from "../model/fixes/candidates";
import type { Step } from "../model/fixes/steps";
import type { AwsPlace } from "../model/locator";
import { type Resource, storedSelf } from "../model/resource";
import { type Situation, withPlan } from "../model/situation";
import type { Run } from "../run";

export type Autoscaler =
  /** `name` is the logical name of the scalable target. */
  | { status: "in-stack"; name: string }
  | { status: "elsewhere"; resourceId: string }
  | { status: "none" }
  | { status: "unknown"; cause: string };

/** Undefined for a group that is no stored service. An update has seen only a part of the `program`. */
export async function autoscalerOf(run: Run, verdict: Verdict, program: Resource[]): Promise<Autoscaler | undefined> {
  const { change, place } = verdict;
  const { kind, resource, stored } = change;
  if (kind !== ecsService || !stored || !place || verdict.group.hasNoSize) return undefined;

  const state = await run.state.get();
  const storedTarget = storedTargetOf(stored, state);
  const service = { ...storedService(stored), route: routeOf(resource.provider?.urn, resource.props) };
  const isItsTarget = (target: Resource) =>
    (storedTarget !== undefined && storedSelf(state, target) === storedTarget) ||
    isSameService(service, { ...serviceIn(target), route: routeOf(target.provider?.urn, target.props) });
  const declared = program.filter(({ type }) => type === scalableTarget.type).find(isItsTarget);
  if (declared) return { status: "in-stack", name: declared.name };

  if (storedTarget) {
    const isDeleted =
      run.mode === "preview" && !storedTarget.retainOnDelete && !run.cli.flags().leavesOut(storedTarget.urn);
    return isDeleted ? { status: "none" } : { status: "in-stack", name: storedTarget.name };
  }
  return autoscalerInAws(run.aws, place);
}

export async function autoscalerInAws(aws: Run["aws"], place: AwsPlace): Promise<Autoscaler> {
  const resourceId = ecsService.referenceTo?.(place.locator)?.value ?? "";
  const hasTarget = await aws.hasTarget(place, resourceId);
  if (typeof hasTarget === "object") return { status: "unknown", cause: hasTarget.cause };
  return hasTarget ? { status: "elsewhere", resourceId } : { status: "none" };
}

/** Tells the search for a fix who scales a service. Where that is not known, the search is for one that nothing scales. */
export function withAutoscaler(situation: Situation, autoscaler: Autoscaler | undefined): Situation {
  if (!autoscaler) return situation;
  if (autoscaler.status === "none" || autoscaler.status === "unknown")
    return withPlan(situation, { scalableTarget: "none" });
  return situation.plan.scalableTarget === "in-state"
    ? situation
    : withPlan(situation, { scalableTarget: "elsewhere" });
}

export interface Fixes {
  /** Undefined if no steps are sure to keep the live size. */
  fix?: Step[];
  /** Who scales a service. Where that is in doubt, `fix` is for one that nothing scales, and `fixIfScaled` is the other. */
  autoscaler?: Autoscaler;
  fixIfScaled?: Step[];
}

export function findFixes(
  situation: Situation,
  autoscaler: Autoscaler | undefined,
  find: (situation: Situation) => Step[] | undefined,
): Fixes {
  const fix = find(withAutoscaler(situation, autoscaler));
  // A scalable target is not the only thing that can scale a service.
  const mayBeScaled =
    autoscaler?.status === "unknown" || (autoscaler?.status === "none" && hasMovedByItself(situation));
  if (!mayBeScaled || situation.plan.ignored.desired) return { fix, autoscaler };
  const other = find(withPlan(situation, { scalableTarget: "elsewhere" }));
  return { fix, autoscaler, fixIfScaled: isDeepStrictEqual(other, fix) ? undefined : other };
}
