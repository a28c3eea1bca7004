// A CloudFormation stack. Unchanged, it is safe; changed, each of its groups has to be shown to keep its size.
import { hasUnknown } from "../../model/values";
import { type Kind, planOnBridge } from "../kind";
import { pick } from "../props";
import { editedGroupsOf, groupsOf, quickGroupsOf } from "./stack-groups";

const TEMPLATE_KEYS = ["templateBody", "templateUrl"];

export const cloudFormationStack: Kind = {
  type: "aws:cloudformation/stack:Stack",
  policy: "no-shrink-below-live",
  ownsGroups: true,
  deletesFirst: "if-named",
  comparesWith: "outputs",
  nameKey: "name",
  otherNamingKeys: TEMPLATE_KEYS,
  required: TEMPLATE_KEYS,
  identity: (props) => pick(props, ["disableRollback", "onFailure", "timeoutInMinutes"], ["name"]),
  locate: () => undefined,
  groups: groupsOf,
  quickGroups: quickGroupsOf,
  // A template without groups may have had some.
  isAtStake: () => true,
  readPlan: planOnBridge,
  plannedSizes: () => undefined,
  readEdit: editedGroupsOf,
  // A refresh never rewrites the template in the inputs.
  lastProgram: ({ outputs }) => outputs,
  needsDecrypting: (outputs, memo) => hasUnknown(outputs) && quickGroupsOf(outputs, memo).length > 0,
};
