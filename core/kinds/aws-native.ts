// aws-native patches the stored outputs into the inputs on any update, and never reads ignoreChanges. It has not been
// measured, so where its source leaves room, these rules assume the worst.
import { diffOf, mayDiffer } from "../model/diff";
import { hasUnknown, textOf } from "../model/values";
import { autoScalingGroup, locateByName, readAutoScalingGroup } from "./auto-scaling-group";
import { locateNodeGroup, nodeGroup } from "./node-group";
import { pick } from "./props";
import type { GroupRules } from "./rules";
import { type KindDefinition, singleGroupKind } from "./single-group";

const NATIVE = {
  policy: "no-shrink-below-live",
  deletesFirst: "always",
  comparesWith: "inputs",
  readPlan: (outputs) => ({ status: "unseen", outputs }),
  needsDecrypting: hasUnknown,
  effectOf({ props, stored }) {
    if (!stored || stored.failed) return "updated";
    return mayDiffer(diffOf({ props }, { props: stored.inputs })) ? "updated" : "untouched";
  },
} satisfies Partial<KindDefinition>;

const nativeRules = (rules: GroupRules): GroupRules => ({
  ...rules,
  sends: "all-if-any",
  ignoredFrom: "old-input",
  isResentByOtherEdits: true,
});

// Each identity is what the SDK passes as `replaceOnChanges`. The engine compares inputs, so an omission counts.
const REPLACED_BY = "amiType capacityType clusterName diskSize instanceTypes nodeRole remoteAccess subnets".split(" ");

export const nativeNodeGroup = singleGroupKind({
  ...NATIVE,
  type: "aws-native:eks:Nodegroup",
  ignorePolicy: nodeGroup.ignorePolicy,
  nameKey: "nodegroupName",
  scopeKey: "clusterName",
  required: ["clusterName"],
  identity: (props) => pick(props, REPLACED_BY, ["nodegroupName"]),
  locate: (props) => locateNodeGroup(props.clusterName, props.nodegroupName),
  rules: nativeRules(nodeGroup.rules),
});

export const nativeAutoScalingGroup = singleGroupKind({
  ...NATIVE,
  type: "aws-native:autoscaling:AutoScalingGroup",
  ignorePolicy: autoScalingGroup.ignorePolicy,
  nameKey: "autoScalingGroupName",
  required: ["maxSize"],
  readGroup: readAutoScalingGroup,
  identity: (props) => pick(props, ["instanceId"], ["autoScalingGroupName"]),
  locate: (props) => locateByName(textOf(props.autoScalingGroupName) ?? textOf(props.id)),
  rules: nativeRules(autoScalingGroup.rules),
});
