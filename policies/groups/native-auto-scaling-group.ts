import { textOf } from "../resource";
import { autoScalingGroup, unitOf } from "./auto-scaling-group";
import { type GroupType, pick, sizesAt } from "./group";

export const nativeAutoScalingGroup: GroupType = {
  ...autoScalingGroup,
  type: "aws-native:autoscaling:AutoScalingGroup",
  sends: "all-if-any",
  measured: false,
  nameKey: "autoScalingGroupName",
  groups: (props) => [
    {
      sizes: sizesAt(props, autoScalingGroup.paths),
      unit: unitOf(props),
      identity: pick(props, ["instanceId"], ["autoScalingGroupName"]),
    },
  ],
  locate(props) {
    const name = textOf(props.autoScalingGroupName) ?? textOf(props.id);
    return name ? { name } : undefined;
  },
};
