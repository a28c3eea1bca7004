// The provider's functions that read a group's live size.
import { autoScalingGroup } from "../core/kinds/auto-scaling-group";
import { nodeGroup } from "../core/kinds/node-group";
import { sizeOf, sizesAt } from "../core/kinds/props";
import type { Locator } from "../core/model/locator";
import { known, type PlannedSizes } from "../core/model/sizes";
import { at, type Props, textOf } from "../core/model/values";

export interface Lookup {
  token: string;
  args: Props;
  /** The IAM action that it takes. */
  action: string;
  read(reply: Props): { sizes: PlannedSizes; isDeleted?: "yes" | "maybe" };
  /** The look-up to make after a reply, and the one to make if there is no such group. */
  next?(reply: Props): Lookup | undefined;
  ifNotFound?: Lookup;
}

export function lookupFor(locator: Locator): Lookup | undefined {
  switch (locator.service) {
    case "autoscaling":
      return locator.name ? autoScalingGroupLookup(locator.name) : undefined;
    case "eks": {
      // EKS's own figure lags the autoscaler. But a node group that is made again has another Auto Scaling group.
      const inEks = nodeGroupLookup(locator.clusterName, locator.nodegroupName);
      return locator.name ? { ...autoScalingGroupLookup(locator.name), ifNotFound: inEks } : inEks;
    }
    case "ecs":
      return serviceLookup(locator.clusterName, locator.serviceName);
  }
}

/** A look-up of how much of a group runs. */
export interface RunningLookup extends Pick<Lookup, "token" | "args"> {
  /** Gives the number, or the look-up that will. Undefined where the reply does not tell. */
  count(reply: Props): number | RunningLookup | undefined;
}

export function runningLookupFor(locator: Locator): RunningLookup {
  switch (locator.service) {
    case "autoscaling":
      return instancesLookup(locator.name);
    case "eks":
      return {
        ...nodeGroupLookup(locator.clusterName, locator.nodegroupName),
        count(reply) {
          const name = autoScalingGroupIn(reply);
          return name ? instancesLookup(name) : 0;
        },
      };
    case "ecs":
      return {
        ...serviceLookup(locator.clusterName, locator.serviceName),
        count: ({ runningCount }) => known(sizeOf(runningCount)),
      };
  }
}

const autoScalingGroupIn = (reply: Props) => textOf(at(reply, "resources.0.autoscalingGroups.0.name"));

const instancesLookup = (groupName: string | undefined): RunningLookup => ({
  token: "aws:ec2/getInstances:getInstances",
  args: { filters: [{ name: "tag:aws:autoscaling:groupName", values: [groupName] }] },
  count: ({ ids }) => (Array.isArray(ids) ? ids.length : undefined),
});

const autoScalingGroupLookup = (name: string): Lookup => ({
  token: "aws:autoscaling/getGroup:getGroup",
  args: { name },
  action: "autoscaling:DescribeAutoScalingGroups",
  read: (reply) => ({ sizes: sizesAt(reply, autoScalingGroup.rules.paths) }),
});

const nodeGroupLookup = (clusterName: string, nodeGroupName: string): Lookup => ({
  token: "aws:eks/getNodeGroup:getNodeGroup",
  args: { clusterName, nodeGroupName },
  action: "eks:DescribeNodegroup",
  read: (reply) => ({ sizes: sizesAt({ scalingConfig: at(reply, "scalingConfigs.0") }, nodeGroup.rules.paths) }),
  next(reply) {
    const name = autoScalingGroupIn(reply);
    return name ? autoScalingGroupLookup(name) : undefined;
  },
});

const serviceLookup = (clusterArn: string, serviceName: string): Lookup => ({
  token: "aws:ecs/getService:getService",
  args: { serviceName, clusterArn },
  action: "ecs:DescribeServices",
  read({ desiredCount, status }) {
    const sizes = { min: 0, max: Infinity, desired: sizeOf(desiredCount) };
    // ECS goes on describing a deleted service, with no tasks. Before aws v7 the provider gives no status.
    if (status === "INACTIVE" || status === "DRAINING") return { sizes, isDeleted: "yes" };
    return { sizes, isDeleted: !status && desiredCount === 0 ? "maybe" : undefined };
  },
});
