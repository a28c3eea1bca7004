import { type GroupType, pick, sizesAt } from "./group";
import { locateNodeGroup, nodeGroup } from "./node-group";

export const nativeNodeGroup: GroupType = {
  ...nodeGroup,
  type: "aws-native:eks:Nodegroup",
  measured: false,
  nameKey: "nodegroupName",
  groups: (props) => [
    {
      sizes: sizesAt(props, nodeGroup.paths),
      // What the aws-native SDK passes as `replaceOnChanges`. The engine compares inputs, so an omission counts.
      identity: pick(
        props,
        ["amiType", "capacityType", "clusterName", "diskSize", "instanceTypes", "nodeRole", "remoteAccess", "subnets"],
        ["nodegroupName"],
      ),
    },
  ],
  locate: (props) => locateNodeGroup(props.clusterName, props.nodegroupName),
};
