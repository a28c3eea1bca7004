import type { PolicyDefinition } from "./adapter";
import { ignorePolicy } from "./ignore-policy";
import { flag } from "./options";

export const nodegroupIgnoresDesiredSize: PolicyDefinition = {
  displayName: "Node groups ignore their desired size",
  description: "An EKS node group must leave its desired size to the autoscaler.",
  enforcementLevel: "mandatory",
  severity: "high",
  remediationSteps:
    'Add "scalingConfig.desiredSize" to ignoreChanges, or set ignoreScalingChanges on eks.ManagedNodeGroup.',
  options: { exemptFixedSize: flag(false, "Skip node groups whose minSize equals their maxSize.") },
  ...ignorePolicy("nodegroup-ignores-desired-size", false, ({ rules, sizes: { min, max } }, { exemptFixedSize }) => {
    if (exemptFixedSize && typeof min === "number" && min === max) return undefined;
    const unknown =
      exemptFixedSize && [min, max].includes("unknown") ? " Its min or max is unknown, so it is not exempt." : "";
    return (size) =>
      `does not ignore ${rules.paths.desired}.\nOnce an autoscaler has grown it, an update can set it back to ${size}.${unknown}`;
  }),
};
