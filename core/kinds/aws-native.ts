// aws-native patches the stored outputs into the inputs on any update, and never reads ignoreChanges. Each `identity`
// is what its SDK passes as `replaceOnChanges`; the engine compares inputs, so an omission counts.
import { textOf } from "../model/values";
import { autoScalingGroup, locateByName } from "./auto-scaling-group";
import { ignoreFix, type Kind, pick, sizesAt, unitOf } from "./kind";
import { locateNodeGroup, nodeGroup } from "./node-group";

const REPLACED_BY = "amiType capacityType clusterName diskSize instanceTypes nodeRole remoteAccess subnets".split(" ");

export const nativeNodeGroup: Kind = {
  ...nodeGroup,
  type: "aws-native:eks:Nodegroup",
  bridged: false,
  lookup: undefined,
  nameKey: "nodegroupName",
  required: ["clusterName"],
  groups: (props) => [
    {
      sizes: sizesAt(props, nodeGroup.paths),
      identity: pick(props, REPLACED_BY, ["nodegroupName"]),
      content: { props },
    },
  ],
  locate: (props) => locateNodeGroup(props.clusterName, props.nodegroupName),
  sizeFix: () => ignoreFix(nodeGroup.paths.desired),
};

export const nativeAutoScalingGroup: Kind = {
  ...autoScalingGroup,
  type: "aws-native:autoscaling:AutoScalingGroup",
  bridged: false,
  lookup: undefined,
  sends: "all-if-any",
  nameKey: "autoScalingGroupName",
  groups(props) {
    const [sizes, unit] = [sizesAt(props, autoScalingGroup.paths), unitOf(props.desiredCapacityType)];
    return [{ sizes, unit, identity: pick(props, ["instanceId"], ["autoScalingGroupName"]), content: { props } }];
  },
  locate: (props) => locateByName(textOf(props.autoScalingGroupName) ?? textOf(props.id)),
  sizeFix: () => ignoreFix(autoScalingGroup.paths.desired),
};
