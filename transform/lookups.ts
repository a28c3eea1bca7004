// The provider's functions that read a group's live size.
import { autoScalingGroup } from "../core/kinds/auto-scaling-group";
import { nodeGroup } from "../core/kinds/node-group";
import { sizeOf, sizesAt } from "../core/kinds/props";
import type { Found } from "../core/model/live";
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

export type Running = Pick<Found, "running" | "eksStatus">;

/** A look-up of how much of a group runs. `read` leaves out what the reply does not tell, and `next` adds to it. */
export interface RunningLookup extends Pick<Lookup, "token" | "args"> {
  read(reply: Props): Running;
  next?(reply: Props): RunningLookup | undefined;
}

export function runningLookupFor(locator: Locator): RunningLookup {
  switch (locator.service) {
    case "autoscaling":
      return instancesLookup(locator.name);
    case "eks":
      return {
        ...requestOf(nodeGroupLookup(locator.clusterName, locator.nodegroupName)),
        // It runs nothing, unless it has an Auto Scaling group.
        read: ({ status }) => ({ running: 0, eksStatus: textOf(status) }),
        next(reply) {
          const name = autoScalingGroupIn(reply);
          return name ? instancesLookup(name) : undefined;
        },
      };
    case "ecs":
      return {
        ...requestOf(serviceLookup(locator.clusterName, locator.serviceName)),
        read: ({ runningCount }) => ({ running: known(sizeOf(runningCount)) }),
      };
  }
}

const requestOf = ({ token, args }: Lookup) => ({ token, args });

const autoScalingGroupIn = (reply: Props) => textOf(at(reply, "resources.0.autoscalingGroups.0.name"));

const instancesLookup = (groupName: string | undefined): RunningLookup => ({
  token: "aws:ec2/getInstances:getInstances",
  args: { filters: [{ name: "tag:aws:autoscaling:groupName", values: [groupName] }] },
  read: ({ ids }) => ({ running: Array.isArray(ids) ? ids.length : undefined }),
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
