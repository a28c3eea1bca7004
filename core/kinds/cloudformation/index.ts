// A CloudFormation stack. Unchanged, it is safe; changed, each of its groups has to be shown to keep its size.
import type { About } from "../../model/resource";
import { quote } from "../../model/text";
import { resizeCommand } from "../auto-scaling-group";
import { componentOf, type Group, type Kind } from "../kind";
import { nodeGroup } from "../node-group";
import type { Member } from "./contents";
import { PATHS } from "./member";
import { willReplace } from "./replacement";
import { groupsOf, revise, type StackGroup } from "./stack-groups";

const withKind = ({ member, ...group }: StackGroup): Group =>
  member ? { ...group, kind: willReplace(member) ? replacingGroup : MEMBER_KINDS[member.type] } : group;

const titled =
  (noun: string) =>
  ({ name, part }: About) =>
    `${part ? `${noun} ${quote(part)} in ` : ""}CloudFormation stack ${quote(name)}`;

/** An eks component writes the template, and has its own spelling. */
const sizeFix =
  (path: string, mayBeLeftOut: boolean): Kind["sizeFix"] =>
  (urn, least, isReplaced) =>
    componentOf(urn)
      ? `set desiredCapacity to at least ${least} on the ${componentOf(urn)} (or move to eks.NodeGroupV2, which can ignore its size)`
      : `set ${path} to at least ${least} in the template${mayBeLeftOut && !isReplaced ? ", or leave it out" : ""}`;

export const cloudFormationStack: Kind = {
  type: "aws:cloudformation/stack:Stack",
  policy: "no-shrink-below-live",
  bridged: true,
  sends: "all",
  atRest: "none",
  nameKey: "name",
  required: ["templateBody", "templateUrl"],
  paths: PATHS.asg,
  groups: (...args) => groupsOf(...args).map(withKind),
  revise(...args) {
    const { groups, dropped } = revise(...args);
    return { groups: groups.map(withKind), dropped: dropped.map(withKind) };
  },
  locate: () => undefined,
  title: titled("Auto Scaling group"),
  sender: "The stack is about to be updated, and its template",
  resizeCommand,
  sizeFix: sizeFix(PATHS.asg.desired, true),
  maxName: (urn) => componentOf(urn) && "maxSize",
};

/** Without a desired size, each replacement would start it at its min. */
const replacingGroup: Kind = { ...cloudFormationStack, sizeFix: sizeFix(PATHS.asg.desired, false) };

const MEMBER_KINDS: Record<Member["type"], Kind> = {
  asg: cloudFormationStack,
  nested: { ...cloudFormationStack, title: titled("Nested stack") },
  nodegroup: {
    ...cloudFormationStack,
    paths: PATHS.nodegroup,
    title: titled("Node group"),
    resizeCommand: nodeGroup.resizeCommand,
    sizeFix: sizeFix(PATHS.nodegroup.desired, false),
    nameless: {
      cause: "its template gives neither its cluster's name nor its own",
      remedy: "in an update of its own, add an output to the template whose Value is a Ref to the node group",
    },
  },
};
