import { textOf } from "../resource";
import { type GroupType, pick, sizesAt, unitOf, unordered } from "./group";

const paths = { min: "minSize", max: "maxSize", desired: "desiredCapacity" };

export const autoScalingGroup: GroupType = {
  type: "aws:autoscaling/group:Group",
  kind: "Auto Scaling group",
  sends: "changed",
  measured: true,
  nameKey: "name",
  paths,
  groups: (props) => [
    {
      sizes: sizesAt(props, paths),
      unit: unitOf(props.desiredCapacityType),
      identity: {
        ...pick(props, [], ["name", "namePrefix"]),
        initialLifecycleHooks: unordered(props.initialLifecycleHooks) ?? null,
      },
    },
  ],
  locate(props) {
    const name = textOf(props.name) ?? textOf(props.id);
    return name ? { name } : undefined;
  },
};
