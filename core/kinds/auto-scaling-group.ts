import type { Locator } from "../model/locator";
import type { Wait } from "../model/plan";
import { known } from "../model/sizes";
import { quote } from "../model/text";
import { at, listOf, type Props, textOf, UNKNOWN } from "../model/values";
import { isUnknownWeight, type TypeAndWeight, weightsOf } from "../model/weights";
import { componentOf, ignoreFix } from "./components";
import { pick, sizeOf, sizesAt, unitOf, unordered } from "./props";
import { rulesForInputs, type Wording } from "./rules";
import { singleGroupKind } from "./single-group";

const paths = { min: "minSize", max: "maxSize", desired: "desiredCapacity" };

export const locateByName = (name?: string): Locator | undefined =>
  name ? { service: "autoscaling", name } : undefined;

export function readAutoScalingGroup(props: Props) {
  const overrides = at(props, "mixedInstancesPolicy.launchTemplate.overrides");
  const typesAndWeights = listOf(overrides).map(typeAndWeightOf);
  return {
    sizes: sizesAt(props, paths),
    unit: unitOf(props.desiredCapacityType),
    weights: weightsOf(typesAndWeights),
    hasUnknownWeights: overrides === UNKNOWN || typesAndWeights.some(isUnknownWeight),
  };
}

/** The timeout is 10 minutes by default. A duration of zero, such as "0" or "0s", turns the wait off. */
function waitOf({ waitForCapacityTimeout: timeout, waitForElbCapacity }: Props): Wait | undefined {
  const isTurnedOff = typeof timeout === "string" && !/[1-9]/.test(timeout);
  return isTurnedOff ? undefined : { elbCapacity: known(sizeOf(waitForElbCapacity)) || undefined };
}

function typeAndWeightOf(override: unknown): TypeAndWeight {
  return [at(override, "instanceType"), at(override, "weightedCapacity")];
}

const resizeCommand: Wording["resizeCommand"] = ({ name }, { min, max, desired }, shown) => {
  const flags = Object.entries({ "--desired-capacity": desired, "--min-size": min, "--max-size": max });
  const sizes = flags.flatMap(([flag, size]) => (size === undefined ? [] : [flag, size]));
  if (!name) return undefined;
  return ["autoscaling", "update-auto-scaling-group", "--auto-scaling-group-name", shown(name), ...sizes];
};

function sizeFix(urn: string): string {
  if (componentOf(urn) !== "eks.Cluster") return ignoreFix(paths.desired, componentOf(urn), "eks.NodeGroupV2");
  return "set ignoreScalingChanges: true in the eks.Cluster's nodeGroupOptions, and move its top-level node options there";
}

export const autoScalingGroup = singleGroupKind({
  type: "aws:autoscaling/group:Group",
  policy: "no-shrink-below-live",
  ignorePolicy: "asg-ignores-desired-capacity",
  nameKey: "name",
  required: ["maxSize"],
  readGroup: (props) => ({ ...readAutoScalingGroup(props), wait: waitOf(props), startsEmpty: !waitOf(props) }),
  identity: (props) => ({
    ...pick(props, [], ["name", "namePrefix"]),
    initialLifecycleHooks: unordered(props.initialLifecycleHooks) ?? null,
  }),
  referenceTo: ({ name }) =>
    name
      ? { type: "aws:autoscaling/schedule:Schedule", noun: "schedule", key: "autoscalingGroupName", value: name }
      : undefined,
  locate: (props) => locateByName(textOf(props.name) ?? textOf(props.id)),
  rules: rulesForInputs(paths, "changed", {
    title: ({ name }) => `Auto Scaling group ${quote(name)}`,
    sizeFix,
    resizeCommand,
    waitFix: "take waitForCapacityTimeout out so that the provider waits for the new instances",
  }),
});
