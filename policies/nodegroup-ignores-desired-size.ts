import { definePolicy } from "./define-policy";
import { ignoreFix, nearMissLines } from "./findings/ignore-fixes";
import { quote } from "./findings/text";
import { groupTypes } from "./groups";
import { sizesAt } from "./groups/group";
import { protects } from "./groups/ignore-changes";
import { flag } from "./options/options";

export const nodegroupIgnoresDesiredSize = definePolicy({
  name: "nodegroup-ignores-desired-size",
  displayName: "Node groups ignore their desired size",
  description: "An EKS node group must leave its desired size to the autoscaler.",
  enforcementLevel: "mandatory",
  severity: "high",
  remediationSteps:
    'Add "scalingConfig.desiredSize" to ignoreChanges, or set ignoreScalingChanges on eks.ManagedNodeGroup.',
  options: { exemptFixedSize: flag(false, "Skip node groups whose minSize equals their maxSize.") },
  covers: (type) => groupTypes.get(type)?.kind === "node group",
  checkResource(resource, { exemptFixedSize }) {
    const type = groupTypes.get(resource.type);
    if (!type || protects(resource.ignoreChanges, type.paths.desired)) return [];
    const { min, max, desired } = sizesAt(resource.props, type.paths);
    if (exemptFixedSize && typeof min === "number" && min === max) return [];

    const size = typeof desired === "number" ? desired : "the program's size";
    const lines = [
      `Node group ${quote(resource.name)} does not ignore ${type.paths.desired}.`,
      `Once an autoscaler has grown it, an update can set it back to ${size}.`,
      ...(exemptFixedSize && [min, max].includes("unknown") ? ["Its min or max is unknown, so it is not exempt."] : []),
      ...nearMissLines(resource, type),
      `Fix: ${ignoreFix(resource, type)}.`,
    ];
    return [{ about: resource, message: lines.join("\n") }];
  },
});
