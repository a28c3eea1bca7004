import type { Locator } from "../model/locator";
import { quote } from "../model/text";
import { at, type Props, textOf } from "../model/values";
import { lookupByName } from "./auto-scaling-group";
import { componentOf, ignoreFix, type Kind, type Lookup, pick, sizesAt, unordered } from "./kind";

const paths = { min: "scalingConfig.minSize", max: "scalingConfig.maxSize", desired: "scalingConfig.desiredSize" };

export function locateNodeGroup(cluster: unknown, nodeGroup: unknown, name?: string): Locator | undefined {
  const [clusterName, nodegroupName] = [textOf(cluster), textOf(nodeGroup)];
  return clusterName && nodegroupName ? { service: "eks", clusterName, nodegroupName, name } : undefined;
}

const identity = (props: Props) => ({
  ...pick(
    props,
    ["clusterName", "nodeRoleArn", "remoteAccess.ec2SshKey"],
    ["nodeGroupName", "nodeGroupNamePrefix", "amiType", "capacityType", "diskSize", "instanceTypes"],
  ),
  // The stored outputs hold both the id and the name, so switching from one to the other, or to none, replaces nothing.
  ...pick(props, [], ["launchTemplate.id", "launchTemplate.name"]),
  remoteAccess: unordered(at(props, "remoteAccess.sourceSecurityGroupIds")) ?? null,
  subnetIds: unordered(props.subnetIds),
});

/** EKS's own figure lags the autoscaler, so it is asked only of a node group whose Auto Scaling group is not known. */
function lookup(locator: Locator): Lookup | undefined {
  if (locator.service !== "eks") return undefined;
  if (locator.name) return lookupByName(locator.name);
  return {
    token: "aws:eks/getNodeGroup:getNodeGroup",
    args: { clusterName: locator.clusterName, nodeGroupName: locator.nodegroupName },
    action: "eks:DescribeNodegroup",
    read: (reply) => ({ sizes: sizesAt({ scalingConfig: at(reply, "scalingConfigs.0") }, paths) }),
  };
}

export const nodeGroup: Kind = {
  type: "aws:eks/nodeGroup:NodeGroup",
  policy: "no-shrink-below-live",
  bridged: true,
  sends: "all-if-any",
  atRest: "idle",
  nameKey: "nodeGroupName",
  scopeKey: "clusterName",
  required: ["scalingConfig"],
  paths,
  ignorePolicy: "nodegroup-ignores-desired-size",
  groups: (props) => [{ sizes: sizesAt(props, paths), identity: identity(props) }],
  locate(props) {
    // The id, "cluster:name", is never a secret, as the names can be.
    const [cluster, name] = textOf(props.id)?.split(":") ?? [];
    const backing = textOf(at(props, "resources.0.autoscalingGroups.0.name"));
    return locateNodeGroup(textOf(props.clusterName) ?? cluster, textOf(props.nodeGroupName) ?? name, backing);
  },
  lookup,
  title: ({ name }) => `Node group ${quote(name)}`,
  sender: "The program",
  resizeCommand(locator, sizes) {
    if (locator.service !== "eks") return undefined;
    const config = Object.entries(sizes).flatMap(([name, size]) => (size === undefined ? [] : `${name}Size=${size}`));
    const names = ["--cluster-name", locator.clusterName, "--nodegroup-name", locator.nodegroupName];
    return ["eks", "update-nodegroup-config", ...names, "--scaling-config", config.join()];
  },
  sizeFix: (urn) => ignoreFix(paths.desired, componentOf(urn), "eks.ManagedNodeGroup"),
};
