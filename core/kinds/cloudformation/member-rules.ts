// The rules of the groups in a template. Any update of the stack sends all their sizes, and none can be ignored.
import { mapSizes } from "../../model/sizes";
import type { GroupRules, GroupType, Paths } from "../rules";
import type { Member } from "./contents";
import { willReplace } from "./replacement";

const ASG_PATHS = { min: "MinSize", max: "MaxSize", desired: "DesiredCapacity" };
const NODE_GROUP_PATHS = mapSizes((name) => `ScalingConfig.${name === "desired" ? "DesiredSize" : ASG_PATHS[name]}`);

const rulesInTemplate = (type: GroupType, paths: Paths): GroupRules => ({
  type,
  paths,
  limitingSize: "desired",
  sends: "all",
  ignoredFrom: "stored-output",
  isResentByOtherEdits: true,
  hasSizeInputs: false,
  atRest: "none",
  ignoredSizes: () => mapSizes(() => false),
});

/** Without a desired size, each replacement would start the group at its min. */
const REPLACING_ASG_RULES = rulesInTemplate("auto-scaling-group", ASG_PATHS);

export const ASG_RULES: GroupRules = { ...REPLACING_ASG_RULES, canLeaveSizeOut: true };

const NESTED_STACK_RULES = rulesInTemplate("nested-stack", ASG_PATHS);

const NODE_GROUP_RULES: GroupRules = {
  ...rulesInTemplate("node-group", NODE_GROUP_PATHS),
  nameless: {
    cause: "its template gives neither its cluster's name nor its own",
    remedy: "in an update of its own, add an output to the template whose Value is a Ref to the node group",
  },
};

export function rulesOf(member: Member): GroupRules {
  switch (member.type) {
    case "asg":
      return willReplace(member) ? REPLACING_ASG_RULES : ASG_RULES;
    case "nodegroup":
      return NODE_GROUP_RULES;
    case "nested":
      return NESTED_STACK_RULES;
  }
}
