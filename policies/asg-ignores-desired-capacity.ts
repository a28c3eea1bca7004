import { definePolicy } from "./define-policy";
import { ignoreFix, nearMissLines } from "./findings/ignore-fixes";
import { quote } from "./findings/text";
import { groupTypes } from "./groups";
import { sizesAt } from "./groups/group";
import { protects } from "./groups/ignore-changes";
import { at, listOf, textOf } from "./resource";

// Not `kubernetes.io/cluster/…`: every self-managed group has that, autoscaled or not.
const AUTOSCALER_TAG = /^(k8s\.io\/cluster-autoscaler\/|AmazonECSManaged$)/;

export const asgIgnoresDesiredCapacity = definePolicy({
  name: "asg-ignores-desired-capacity",
  displayName: "Autoscaled groups ignore their desired capacity",
  description: "An autoscaled Auto Scaling group should leave its desired capacity to the autoscaler.",
  enforcementLevel: "advisory",
  severity: "medium",
  remediationSteps: 'Add "desiredCapacity" to ignoreChanges, or leave desiredCapacity out.',
  options: {},
  covers: (type) => groupTypes.get(type)?.kind === "Auto Scaling group",
  checkResource(resource) {
    const type = groupTypes.get(resource.type);
    if (!type || protects(resource.ignoreChanges, type.paths.desired)) return [];
    const { desired } = sizesAt(resource.props, type.paths);
    const keys = listOf(resource.props.tags).map((tag) => textOf(at(tag, "key")) ?? "");
    const mark = keys.find((key) => AUTOSCALER_TAG.test(key));
    if (desired === undefined || mark === undefined) return [];

    const size = typeof desired === "number" ? desired : "the program's size";
    const lines = [
      `Auto Scaling group ${quote(resource.name)} sets desiredCapacity and does not ignore it.`,
      `Its tag ${quote(mark)} shows an autoscaler, and an update can set the group back to ${size}.`,
      ...nearMissLines(resource, type),
      `Fix: ${ignoreFix(resource, type)}.`,
    ];
    return [{ about: resource, message: lines.join("\n") }];
  },
});
