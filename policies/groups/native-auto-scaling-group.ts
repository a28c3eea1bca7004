import { textOf } from "../resource";
import { autoScalingGroup } from "./auto-scaling-group";
import { type GroupType, pick, sizesAt, unitOf } from "./group";

export const nativeAutoScalingGroup: GroupType = {
  ...autoScalingGroup,
  type: "aws-native:autoscaling:AutoScalingGroup",
  sends: "all-if-any",
  measured: false,
  nameKey: "autoScalingGroupName",
  groups: (props) => [
    {
      sizes: sizesAt(props, autoScalingGroup.paths),
      unit: unitOf(props.desiredCapacityType),
      identity: pick(props, ["instanceId"], ["autoScalingGroupName"]),
    },
  ],
  locate(props) {
    const name = textOf(props.autoScalingGroupName) ?? textOf(props.id);
    return name ? { name } : undefined;
  },
};
