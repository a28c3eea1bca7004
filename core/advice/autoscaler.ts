// Finds out who scales an ECS service. Only a service that is about to get advice is worth the call to AWS.
import type { Verdict } from "../check";
import { ecsService, resourceIdOf } from "../kinds/ecs-service";
import { scalableTarget } from "../kinds/scalable-target";
import { storedTargetOf } from "../match/targets";
import { type Resource, storedSelf } from "../model/resource";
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
  const resourceId = kind === ecsService && stored ? resourceIdOf(stored.outputs) : undefined;
  if (!stored || !resourceId || !place || verdict.group.hasNoSize) return undefined;

  const state = await run.state.get();
  const storedTarget = storedTargetOf(stored, state);
  const isBesideService = (target: Resource) =>
    target.provider?.urn === resource.provider?.urn && target.props.region === resource.props.region;
  const isItsTarget = (target: Resource) =>
    (storedTarget !== undefined && storedSelf(state, target) === storedTarget) ||
    (target.props.resourceId === resourceId && isBesideService(target));
  const declared = program.filter(({ type }) => type === scalableTarget.type).find(isItsTarget);
  if (declared) return { status: "in-stack", name: declared.name };

  if (storedTarget) {
    const isDeleted =
      run.mode === "preview" && !storedTarget.retainOnDelete && !run.cli.flags().leavesOut(storedTarget.urn);
    return isDeleted ? { status: "none" } : { status: "in-stack", name: storedTarget.name };
  }
  const hasTarget = await run.aws.hasTarget(place, resourceId);
  if (typeof hasTarget === "object") return { status: "unknown", cause: hasTarget.cause };
  return hasTarget ? { status: "elsewhere", resourceId } : { status: "none" };
}
