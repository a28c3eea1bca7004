import { at, type Props, textOf } from "../resource";
import { type GroupType, type Locator, pick, sizesAt, unordered } from "./group";

const paths = { min: "scalingConfig.minSize", max: "scalingConfig.maxSize", desired: "scalingConfig.desiredSize" };

export function locateNodeGroup(cluster: unknown, name: unknown): Locator | undefined {
  const [clusterName, nodegroupName] = [textOf(cluster), textOf(name)];
  if (!clusterName || !nodegroupName) return undefined;
  return {
    tags: { "eks:cluster-name": clusterName, "eks:nodegroup-name": nodegroupName },
    nodeGroup: { clusterName, nodegroupName },
  };
}

const identity = (props: Props) => ({
  ...pick(
    props,
    ["clusterName", "nodeRoleArn", "remoteAccess.ec2SshKey"],
    ["nodeGroupName", "nodeGroupNamePrefix", "amiType", "capacityType", "diskSize", "instanceTypes"],
  ),
  // The stored outputs hold both the id and the name, so switching from one to the other changes nothing.
  ...pick(props, [], ["launchTemplate.id", "launchTemplate.name"]),
  launchTemplate: Boolean(props.launchTemplate),
  remoteAccess: unordered(at(props, "remoteAccess.sourceSecurityGroupIds")) ?? null,
  subnetIds: unordered(props.subnetIds),
});

export const nodeGroup: GroupType = {
  type: "aws:eks/nodeGroup:NodeGroup",
  kind: "node group",
  sends: "all-if-any",
  measured: true,
  nameKey: "nodeGroupName",
  paths,
  groups: (props) => [{ sizes: sizesAt(props, paths), identity: identity(props) }],
  locate(props) {
    // The id, "cluster:name", is never a secret, as the names can be.
    const [cluster, name] = textOf(props.id)?.split(":") ?? [];
    const locator = locateNodeGroup(textOf(props.clusterName) ?? cluster, textOf(props.nodeGroupName) ?? name);
    return locator && { ...locator, name: textOf(at(props, "resources.0.autoscalingGroups.0.name")) };
  },
};
