import { diffOf } from "../model/diff";
import { protects } from "../model/ignore-changes";
import type { Locator } from "../model/locator";
import type { Resource, StoredResource } from "../model/resource";
import { at, type Props, textOf } from "../model/values";
import { pick, unordered } from "./props";
import { rulesForInputs } from "./rules";
import { singleGroupKind } from "./single-group";

const paths = { min: "scalingConfig.minSize", max: "scalingConfig.maxSize", desired: "scalingConfig.desiredSize" };

/** `name` is that of the node group's Auto Scaling group. */
export function locateNodeGroup(cluster: unknown, nodeGroup: unknown, name?: string): Locator | undefined {
  const clusterName = textOf(cluster);
  const nodegroupName = textOf(nodeGroup);
  return clusterName && nodegroupName ? { service: "eks", clusterName, nodegroupName, name } : undefined;
}

function locate(props: Props): Locator | undefined {
  // The id, "cluster:name", is never a secret, as the names can be.
  const [cluster, name] = textOf(props.id)?.split(":") ?? [];
  const backingGroup = textOf(at(props, "resources.0.autoscalingGroups.0.name"));
  return locateNodeGroup(textOf(props.clusterName) ?? cluster, textOf(props.nodeGroupName) ?? name, backingGroup);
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

/** A new id or name of the launch template replaces the group instead. */
function upgradesFirst({ props, ignoreChanges }: Resource, { outputs }: StoredResource): boolean {
  const versionsIn = (side: Props) => pick(side, ["launchTemplate.version"], ["version", "releaseVersion"]);
  return diffOf(versionsIn(props), versionsIn(outputs)).changed.some((path) => !protects(ignoreChanges, path));
}

export const nodeGroup = singleGroupKind({
  type: "aws:eks/nodeGroup:NodeGroup",
  policy: "no-shrink-below-live",
  ignorePolicy: "nodegroup-ignores-desired-size",
  nameKey: "nodeGroupName",
  scopeKey: "clusterName",
  required: ["scalingConfig"],
  identity,
  upgradesFirst,
  locate,
  rules: rulesForInputs("node-group", paths, "all-if-any"),
});
