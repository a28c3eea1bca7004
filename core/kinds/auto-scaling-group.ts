import type { Locator } from "../model/locator";
import { quote } from "../model/text";
import { textOf } from "../model/values";
import { componentOf, ignoreFix, type Kind, type Lookup, pick, sizesAt, unitOf, unordered } from "./kind";

const paths = { min: "minSize", max: "maxSize", desired: "desiredCapacity" };

export const locateByName = (name?: string): Locator | undefined =>
  name ? { service: "autoscaling", name } : undefined;

export const lookupByName = (name: string): Lookup => ({
  token: "aws:autoscaling/getGroup:getGroup",
  args: { name },
  action: "autoscaling:DescribeAutoScalingGroups",
  read: (reply) => ({ sizes: sizesAt(reply, paths) }),
});

export const resizeCommand: Kind["resizeCommand"] = ({ name }, { min, max, desired }) => {
  const flags = Object.entries({ "--desired-capacity": desired, "--min-size": min, "--max-size": max });
  const sizes = flags.flatMap(([flag, size]) => (size === undefined ? [] : [flag, String(size)]));
  return name ? ["autoscaling", "update-auto-scaling-group", "--auto-scaling-group-name", name, ...sizes] : undefined;
};

export const autoScalingGroup: Kind = {
  type: "aws:autoscaling/group:Group",
  policy: "no-shrink-below-live",
  bridged: true,
  sends: "changed",
  atRest: "idle",
  nameKey: "name",
  required: ["maxSize"],
  paths,
  ignorePolicy: "asg-ignores-desired-capacity",
  groups(props) {
    const initialLifecycleHooks = unordered(props.initialLifecycleHooks) ?? null;
    const identity = { ...pick(props, [], ["name", "namePrefix"]), initialLifecycleHooks };
    return [{ sizes: sizesAt(props, paths), unit: unitOf(props.desiredCapacityType), identity }];
  },
  locate: (props) => locateByName(textOf(props.name) ?? textOf(props.id)),
  lookup: ({ name }) => (name ? lookupByName(name) : undefined),
  title: ({ name }) => `Auto Scaling group ${quote(name)}`,
  sender: "The program",
  resizeCommand,
  sizeFix: (urn) =>
    componentOf(urn) === "eks.Cluster"
      ? "set nodeGroupOptions: { ignoreScalingChanges: true } on the eks.Cluster, and move its top-level node options inside nodeGroupOptions"
      : ignoreFix(paths.desired, componentOf(urn), "eks.NodeGroupV2"),
};
