import type { Locator } from "../model/locator";
import type { Wait } from "../model/plan";
import { known } from "../model/sizes";
import { isUnknownWeight, type TypeAndWeight, weightsOf } from "../model/units";
import { at, listOf, type Props, textOf, UNKNOWN } from "../model/values";
import { pick, sizeOf, sizesAt, unitOf, unordered } from "./props";
import { rulesForInputs } from "./rules";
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

export const autoScalingGroup = singleGroupKind({
  type: "aws:autoscaling/group:Group",
  policy: "no-shrink-below-live",
  ignorePolicy: "asg-ignores-desired-capacity",
  nameKey: "name",
  required: ["maxSize"],
  waitKey: "waitForCapacityTimeout",
  countingKeys: ["desiredCapacityType", "mixedInstancesPolicy"],
  readGroup: (props) => ({
    ...readAutoScalingGroup(props),
    wait: waitOf(props),
    startsEmpty: props.waitForCapacityTimeout === UNKNOWN ? "unknown" : !waitOf(props),
  }),
  identity: (props) => ({
    ...pick(props, [], ["name", "namePrefix"]),
    initialLifecycleHooks: unordered(props.initialLifecycleHooks) ?? null,
  }),
  referenceTo: ({ name }) =>
    name ? { type: "aws:autoscaling/schedule:Schedule", key: "autoscalingGroupName", value: name } : undefined,
  locate: (props) => locateByName(textOf(props.name) ?? textOf(props.id)),
  rules: rulesForInputs("auto-scaling-group", paths, "changed"),
});
