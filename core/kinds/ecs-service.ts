import type { Locator } from "../model/locator";
import { at, type Props, textOf, UNKNOWN } from "../model/values";
import { versionedServiceCauses } from "./ecs-versions";
import type { Reference } from "./kind";
import { pick, sizeOf } from "./props";
import { NO_PATH, rulesForInputs } from "./rules";
import { singleGroupKind } from "./single-group";

const paths = { min: NO_PATH, max: NO_PATH, desired: "desiredCount" };

function locate({ id, name, cluster }: Props): Locator | undefined {
  // The id is an ARN and never a secret. It ends in service/<cluster>/<name>, or for an old service in service/<name>.
  const [nameInId, clusterInId] = textOf(id)?.split("/").slice(1).reverse() ?? [];
  const serviceName = textOf(name) ?? nameInId;
  const defaultCluster = cluster === UNKNOWN ? undefined : "default";
  const clusterName = textOf(cluster)?.split("/").at(-1) ?? clusterInId ?? defaultCluster;
  return serviceName && clusterName ? { service: "ecs", clusterName, serviceName } : undefined;
}

function referenceTo(locator: Locator | undefined): Reference | undefined {
  if (locator?.service !== "ecs") return undefined;
  const value = `service/${locator.clusterName}/${locator.serviceName}`;
  return { type: "aws:appautoscaling/target:Target", key: "resourceId", value };
}

function readGroup(props: Props) {
  const isDaemon = props.schedulingStrategy === "DAEMON";
  // The count is not computed, so one that is left out is 0.
  const desired = isDaemon ? undefined : (sizeOf(props.desiredCount) ?? 0);
  const controller = at(props, "deploymentController.type");
  return {
    sizes: { min: 0, max: Infinity, desired },
    unit: "tasks",
    hasNoSize: isDaemon,
    startsEmpty: props.waitForSteadyState === UNKNOWN ? ("unknown" as const) : props.waitForSteadyState !== true,
    // The wait has been reported to hang under CODE_DEPLOY. Under EXTERNAL it cannot end before a task set exists.
    cannotWait: controller === "CODE_DEPLOY" || controller === "EXTERNAL",
  };
}

export const ecsService = singleGroupKind({
  type: "aws:ecs/service:Service",
  policy: "no-service-shrink-below-live",
  nameKey: "name",
  scopeKey: "cluster",
  waitKey: "waitForSteadyState",
  countingKeys: ["schedulingStrategy"],
  required: [],
  readGroup,
  identity: (props) => ({
    ...pick(props, [], ["name", "cluster", "launchType", "iamRole"]),
    schedulingStrategy: props.schedulingStrategy || "REPLICA",
  }),
  versionedCauses: versionedServiceCauses,
  referenceTo,
  locate,
  rules: rulesForInputs("service", paths, "changed"),
});
