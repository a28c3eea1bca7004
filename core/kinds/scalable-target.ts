// The bounds within which Application Auto Scaling keeps an ECS service, which may be in another stack.
import { diffOf } from "../model/diff";
import type { Locator } from "../model/locator";
import { at, type Props, textOf } from "../model/values";
import type { Edit, EditedGroups } from "./kind";
import { pick, sizesAt } from "./props";
import { NO_PATH, rulesForInputs } from "./rules";
import { singleGroupKind } from "./single-group";

const paths = { min: "minCapacity", max: "maxCapacity", desired: NO_PATH };

const SUSPENSIONS = ["dynamicScalingInSuspended", "dynamicScalingOutSuspended", "scheduledScalingSuspended"];

function readGroup(props: Props) {
  const namespace = textOf(props.serviceNamespace) ?? textOf(props.scalableDimension)?.split(":")[0] ?? "ecs";
  return namespace === "ecs" ? { sizes: sizesAt(props, paths), unit: "tasks" } : undefined;
}

function locate(props: Props): Locator | undefined {
  const resourceId = textOf(props.resourceId) ?? textOf(props.id);
  const [prefix, clusterName, serviceName] = resourceId?.split("/") ?? [];
  if (prefix !== "service" || !clusterName || !serviceName) return undefined;
  return { service: "ecs", clusterName, serviceName, withTarget: true };
}

/** A change of the role or of a suspension registers the target again, with both bounds. */
function effectOf({ props, stored }: Edit): EditedGroups["effect"] {
  if (!stored) return "updated";
  const suspensionsOf = (side: Props) => SUSPENSIONS.map((key) => at(side, `suspendedState.${key}`) ?? false);
  const before = { roleArn: stored.outputs.roleArn, suspensions: suspensionsOf(stored.outputs) };
  const after = { roleArn: props.roleArn, suspensions: props.suspendedState ? suspensionsOf(props) : undefined };
  return diffOf(after, before).changed.length > 0 ? "resent" : "updated";
}

export const scalableTarget = singleGroupKind({
  type: "aws:appautoscaling/target:Target",
  policy: "no-service-shrink-below-live",
  ownsGroups: false,
  nameKey: "resourceId",
  required: ["maxCapacity"],
  readGroup,
  identity: (props) => pick(props, ["resourceId", "scalableDimension", "serviceNamespace"]),
  locate,
  effectOf,
  rules: { ...rulesForInputs("scalable-target", paths, "all-if-any"), isResentByOtherEdits: true },
});
