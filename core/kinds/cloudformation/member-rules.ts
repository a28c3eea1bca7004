// The rules of the groups in a template. Any update of the stack sends all their sizes, and none can be ignored.
import type { About } from "../../model/resource";
import { mapSizes } from "../../model/sizes";
import { quote } from "../../model/text";
import { autoScalingGroup } from "../auto-scaling-group";
import { componentOf } from "../components";
import { nodeGroup } from "../node-group";
import { type GroupRules, nearMissLine, type Paths, type Wording } from "../rules";
import type { Member } from "./contents";
import { willReplace } from "./replacement";

const ASG_PATHS = { min: "MinSize", max: "MaxSize", desired: "DesiredCapacity" };
const NODE_GROUP_PATHS = mapSizes((name) => `ScalingConfig.${name === "desired" ? "DesiredSize" : ASG_PATHS[name]}`);

/** An eks component writes the template, and has its own spelling. */
function setSize(paths: Paths, otherwise = ""): Wording["sizeFix"] {
  return (urn, least) => {
    const component = componentOf(urn);
    if (!component) return `set ${paths.desired} to at least ${least} in the template${otherwise}`;
    return `set desiredCapacity to at least ${least} on the ${component} (or move to eks.NodeGroupV2, which can ignore its size)`;
  };
}

function nearMissLines(ignoreChanges: string[]): string[] {
  return ignoreChanges
    .filter((entry) => /desired|scaling.?config/i.test(entry) && !entry.startsWith("parameters"))
    .map((entry) => nearMissLine(entry, "Pulumi does not look inside a template"));
}

function rulesInTemplate(noun: string, paths: Paths, wording: Partial<Wording> = {}): GroupRules {
  function title({ name, logicalId }: About): string {
    const stack = `CloudFormation stack ${quote(name)}`;
    return logicalId ? `${noun} ${quote(logicalId)} in ${stack}` : stack;
  }
  return {
    paths,
    limitingSize: "desired",
    sends: "all",
    ignoredFrom: "stored-output",
    isResentByOtherEdits: true,
    hasSizeInputs: false,
    atRest: "none",
    ignoredSizes: () => mapSizes(() => false),
    wording: {
      title,
      sender: "The stack is about to be updated, and its template",
      sizeFix: setSize(paths),
      startFix: setSize(paths),
      maxName: (urn) => (componentOf(urn) ? "maxSize" : paths.max),
      nearMissLines,
      resizeCommand: autoScalingGroup.rules.wording.resizeCommand,
      hasRunbooks: false,
      ...wording,
    },
  };
}

export const ASG_RULES = rulesInTemplate("Auto Scaling group", ASG_PATHS, {
  sizeFix: setSize(ASG_PATHS, ", or leave it out"),
});

/** Without a desired size, each replacement would start the group at its min. */
const REPLACING_ASG_RULES = rulesInTemplate("Auto Scaling group", ASG_PATHS);

const NESTED_STACK_RULES = rulesInTemplate("Nested stack", ASG_PATHS);

const NODE_GROUP_RULES = rulesInTemplate("Node group", NODE_GROUP_PATHS, {
  resizeCommand: nodeGroup.rules.wording.resizeCommand,
  nameless: {
    cause: "its template gives neither its cluster's name nor its own",
    remedy: "in an update of its own, add an output to the template whose Value is a Ref to the node group",
  },
});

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
