import type { Locator } from "../model/locator";
import { typeChain } from "../model/resource";
import { quote } from "../model/text";
import { type Props, textOf, UNKNOWN } from "../model/values";
import { ignoreFix, type Kind, type Lookup, NO_PATH, pick, sizeOf } from "./kind";

const paths = { min: NO_PATH, max: NO_PATH, desired: "desiredCount" };

function locate({ id, name, cluster }: Props): Locator | undefined {
  // The id is an ARN and never a secret. It ends in service/<cluster>/<name>, or for an old service in service/<name>.
  const [ownName, ownCluster] = textOf(id)?.split("/").slice(1).reverse() ?? [];
  const serviceName = textOf(name) ?? ownName;
  const clusterName = textOf(cluster)?.split("/").at(-1) ?? ownCluster ?? (cluster === UNKNOWN ? undefined : "default");
  return serviceName && clusterName ? { service: "ecs", clusterName, serviceName } : undefined;
}

function lookup(locator: Locator): Lookup | undefined {
  if (locator.service !== "ecs") return undefined;
  return {
    token: "aws:ecs/getService:getService",
    args: { serviceName: locator.serviceName, clusterArn: locator.clusterName },
    action: "ecs:DescribeServices",
    read({ desiredCount, status }) {
      const sizes = { min: 0, max: Infinity, desired: sizeOf(desiredCount) };
      // ECS goes on describing a deleted service, with no tasks. Before aws v7 the provider gives no status.
      if (status === "INACTIVE" || status === "DRAINING") return { sizes, isDeleted: "yes" };
      return { sizes, isDeleted: !status && desiredCount === 0 ? "maybe" : undefined };
    },
  };
}

export const ecsService: Kind = {
  type: "aws:ecs/service:Service",
  policy: "no-service-shrink-below-live",
  bridged: true,
  sends: "changed",
  atRest: "idle",
  nameKey: "name",
  scopeKey: "cluster",
  required: [],
  paths,
  groups: (props) => [
    {
      // The count is not computed, so one that is left out is 0.
      sizes: { min: 0, max: Infinity, desired: sizeOf(props.desiredCount) ?? 0 },
      unit: "tasks",
      hasNoSize: props.schedulingStrategy === "DAEMON",
      identity: {
        ...pick(props, [], ["name", "cluster", "launchType", "iamRole"]),
        schedulingStrategy: props.schedulingStrategy || "REPLICA",
      },
    },
  ],
  locate,
  lookup,
  title: ({ name }) => `ECS service ${quote(name)}`,
  sender: "The program",
  resizeCommand: (locator, { desired }) =>
    locator.service === "ecs"
      ? [
          "ecs",
          "update-service",
          "--cluster",
          locator.clusterName,
          "--service",
          locator.serviceName,
          "--desired-count",
          String(desired),
        ]
      : undefined,
  sizeFix(urn) {
    const [, awsx] = /^awsx:(?:x:)?ecs:(\w+)$/.exec(typeChain(urn)[1] ?? "") ?? [];
    return awsx
      ? `give the awsx.ecs.${awsx} a transforms option that adds "${paths.desired}" to the ignoreChanges of its child aws:ecs/service:Service, since awsx does not pass its own on`
      : ignoreFix(paths.desired);
  },
};
