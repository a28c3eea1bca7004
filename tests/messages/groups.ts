// The groups that the examples of messages are about. Each has a state, a program, and a reading of AWS by its name.
import { ASG, entry, found, NODE_GROUP, shown, STACK, urnOf } from "../support/core";
import { template } from "../support/eks-fixtures";

export const SERVICE = "aws:ecs/service:Service";
export const TARGET = "aws:appautoscaling/target:Target";
export const PROVIDER = {
  urn: urnOf("pulumi:providers:aws", "default"),
  type: "pulumi:providers:aws",
  inputs: { region: "us-east-1" },
};

export const scaling = ({ min = 1, max = 40, desired = 2 } = {}) => ({
  scalingConfig: { minSize: min, maxSize: max, desiredSize: desired },
});
export const tasks = (desired, rest = {}) => ({ ...found(desired, 0, Infinity), unit: "tasks", ...rest });
export const DENIED = {
  status: "unreadable",
  cause: "access was denied to autoscaling:DescribeAutoScalingGroups",
  remedy: "allow autoscaling:DescribeAutoScalingGroups for the identity that runs Pulumi",
};

/**
 * `was` has the inputs of the last update, and `edit` what the program has changed since. `ignores` ignores the size, `stored`
 * has more fields of the state, and `inside` is the type of a component. With `isReplaced`, a preview plans a new group.
 */
function groupOf(type, defaultName, nameKey, sizePath, inputs) {
  return ({
    name = defaultName,
    was = {},
    edit = {},
    ignores = false,
    stored = {},
    inside = undefined,
    isReplaced = false,
    ...options
  } = {}) => {
    const isNamed = nameKey in was;
    const before = { [nameKey]: `${name}-1a2b3c4`, ...inputs, ...was };
    const place = inside && { urn: urnOf(`${inside}$${type}`, name), parent: urnOf(inside, name) };
    const ignoreChanges = options.ignoreChanges ?? (ignores ? [sizePath] : []);
    const id = type === NODE_GROUP ? `main:${before[nameKey]}` : before[nameKey];
    const state = entry(
      type,
      { ...before, __defaults: isNamed ? [] : [nameKey] },
      { name, id, ignoreChanges, ...place, ...stored },
    );
    const resource = shown(type, { ...before, ...edit }, { name, ...place, ...options, ignoreChanges });
    return { state, resource, isReplaced, nameKey, isNamed };
  };
}

export const nodeGroup = groupOf(NODE_GROUP, "workers", "nodeGroupName", "scalingConfig.desiredSize", {
  clusterName: "main",
  instanceTypes: ["m5.xlarge"],
  ...scaling(),
});
export const asg = groupOf(ASG, "web", "name", "desiredCapacity", { minSize: 1, maxSize: 40, desiredCapacity: 2 });
export const service = groupOf(SERVICE, "api", "name", "desiredCount", {
  cluster: "main",
  desiredCount: 2,
  launchType: "EC2",
});
export const stack = groupOf(STACK, "nodes", "name", "", { templateBody: template({ max: 40 }) });
const targetOf = groupOf(TARGET, "api", "resourceId", "maxCapacity", { minCapacity: 2, maxCapacity: 50 });
export const target = (options = {}) =>
  targetOf({ ...options, was: { resourceId: "service/main/api-1a2b3c4", ...options.was } });

export const removed = (group) => ({ ...group, resource: undefined });
export const added = (group) => ({ ...group, state: undefined, isReplaced: true });

/** The old group of an unfinished replacement, which is called "old" in AWS. */
export function leftoverOf({ state, nameKey }) {
  const outputs = { ...state.outputs, [nameKey]: "old", id: "old" };
  return { state: { ...state, id: "old", inputs: { ...state.inputs, [nameKey]: "old" }, outputs, delete: true } };
}
