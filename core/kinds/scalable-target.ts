// The bounds within which Application Auto Scaling keeps an ECS service, which may be in another stack.
import { quote } from "../model/text";
import { at, textOf } from "../model/values";
import { type Kind, NO_PATH, pick, sizesAt } from "./kind";

const paths = { min: "minCapacity", max: "maxCapacity", desired: NO_PATH };

const SUSPENSIONS = ["dynamicScalingInSuspended", "dynamicScalingOutSuspended", "scheduledScalingSuspended"];

export const scalableTarget: Kind = {
  type: "aws:appautoscaling/target:Target",
  policy: "no-service-shrink-below-live",
  bridged: true,
  sends: "all-if-any",
  atRest: "idle",
  nameKey: "resourceId",
  required: ["maxCapacity"],
  paths,
  groups(props) {
    if ((textOf(props.serviceNamespace) ?? textOf(props.scalableDimension)?.split(":")[0] ?? "ecs") !== "ecs")
      return [];
    const suspended = SUSPENSIONS.map((key) => at(props, `suspendedState.${key}`) ?? false);
    return [
      {
        sizes: sizesAt(props, paths),
        unit: "tasks",
        identity: pick(props, ["resourceId", "scalableDimension", "serviceNamespace"]),
        resentBy: { roleArn: props.roleArn, suspended: props.suspendedState || props.id ? suspended : undefined },
      },
    ];
  },
  locate(props) {
    const [prefix, clusterName, serviceName] = (textOf(props.resourceId) ?? textOf(props.id))?.split("/") ?? [];
    return prefix === "service" && clusterName && serviceName
      ? { service: "ecs", clusterName, serviceName, withTarget: true }
      : undefined;
  },
  title: ({ name }) => `The ECS service of scalable target ${quote(name)}`,
  sender: "The program",
  resizeCommand: () => undefined,
  sizeFix: (_, least) => `raise ${paths.max} to at least ${least}`,
};
