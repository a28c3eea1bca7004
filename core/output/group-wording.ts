// How messages name each type of group, and how they tell the user to set or ignore its size.
import type { GroupRules, GroupType } from "../kinds/rules";
import { nearMisses } from "../model/ignore-changes";
import { type About, typeChain } from "../model/resource";
import { quote } from "../model/text";
import type { Spelling } from "./spelling";

/** A group of the program, as far as its wording needs it. */
export interface WordedGroup {
  rules: GroupRules;
  resource: Pick<About, "urn">;
}

const NOUNS: Record<GroupType, string> = {
  "node-group": "Node group",
  "auto-scaling-group": "Auto Scaling group",
  service: "ECS service",
  "scalable-target": "The ECS service of scalable target",
  "nested-stack": "Nested stack",
};

export function titleFor({ type, hasSizeInputs }: GroupRules, { name, logicalId }: About): string {
  if (hasSizeInputs) return `${NOUNS[type]} ${quote(name)}`;
  const stack = `CloudFormation stack ${quote(name)}`;
  return logicalId ? `${NOUNS[type]} ${quote(logicalId)} in ${stack}` : stack;
}

/** Who sets the sizes, as the subject of a sentence. */
export const senderOf = ({ hasSizeInputs }: GroupRules): string =>
  hasSizeInputs ? "The program" : "The stack is about to be updated, and its template";

/** The eks component that made the resource, such as "eks.Cluster". Its children do not inherit its ignoreChanges. */
export function componentOf(urn: string): string | undefined {
  const [, parent = "", grandparent = ""] = typeChain(urn);
  const owner = parent === "aws:eks/cluster:Cluster" ? grandparent : parent;
  return /^eks:index:(ManagedNodeGroup|NodeGroupV2|NodeGroup|Cluster)$/.exec(owner)?.[0].replace(":index:", ".");
}

/** Empty, or a remark in brackets with a space before it. */
export const throughComponent = (component: string | undefined): string =>
  component ? ` (if the eks package created it, through the ${component}'s transforms option)` : "";

/** The eks components that have an argument for ignoring the size, by the type of their group. */
const WITH_ARGUMENT: Partial<Record<GroupType, string>> = {
  "node-group": "eks.ManagedNodeGroup",
  "auto-scaling-group": "eks.NodeGroupV2",
};

export function ignoreSizeText({ rules, resource }: WordedGroup, spell: Spelling): string {
  const entry = quote(rules.paths.desired);
  const ignoreChanges = spell.name("ignoreChanges");
  const [, awsx] = /^awsx:(?:x:)?ecs:(\w+)$/.exec(typeChain(resource.urn)[1] ?? "") ?? [];
  if (awsx && rules.type === "service") {
    return `give the awsx.ecs.${awsx} a transforms option that adds ${entry} to the ${ignoreChanges} of its child aws:ecs/service:Service, since awsx does not pass its own on`;
  }

  // An eks component makes no aws-native resources, which are those that ignore the option.
  const mayBeInEks = rules.type in WITH_ARGUMENT && rules.ignoredFrom === "stored-output";
  const component = mayBeInEks ? componentOf(resource.urn) : undefined;
  const argument = spell.setting("ignoreScalingChanges", true);
  if (component === "eks.Cluster" && rules.type === "auto-scaling-group") {
    return `set ${argument} ${inNodeGroupOptions(spell)}`;
  }
  if (component && component === WITH_ARGUMENT[rules.type]) {
    // A URN does not show the eks version, so the advice has to cover both.
    const before3 = `before that, add ${entry} to ${ignoreChanges} through its transforms option`;
    return `set ${argument} on the ${component} (eks 3.0 and later; ${before3})`;
  }
  return `add ${entry} to the resource's ${ignoreChanges} option${throughComponent(component)}`;
}

export const inNodeGroupOptions = (spell: Spelling): string =>
  `in the eks.Cluster's ${spell.name("nodeGroupOptions")}, and move its top-level node options there`;

/** An eks component writes the template, and has its own names for the sizes. */
export function setInTemplateText({ rules, resource }: WordedGroup, least: string, spell: Spelling): string {
  const component = componentOf(resource.urn);
  if (!component) return `set ${rules.paths.desired} to at least ${least} in the template`;
  return `set ${spell.name("desiredCapacity")} to at least ${least} on the ${component} (or move to eks.NodeGroupV2, which can ignore its size)`;
}

export function maxNameOf({ rules, resource }: WordedGroup, spell: Spelling): string {
  const isWrittenByComponent = !rules.hasSizeInputs && componentOf(resource.urn) !== undefined;
  return spell.name(isWrittenByComponent ? "maxSize" : rules.paths.max);
}

/** A sentence for each entry of ignoreChanges that looks meant for the size, and does not protect it. */
export function nearMissLines(rules: GroupRules, ignoreChanges: string[]): string[] {
  const line = (entry: string, why: string) => `ignoreChanges has ${quote(entry)}, which does not protect it: ${why}.`;
  if (!rules.hasSizeInputs) {
    return ignoreChanges
      .filter((entry) => /desired|scaling.?config/i.test(entry) && !entry.startsWith("parameters"))
      .map((entry) => line(entry, "Pulumi does not look inside a template"));
  }
  const path = rules.paths[rules.limitingSize];
  return nearMisses(ignoreChanges, path).map(
    ({ entry, why }) => `${line(entry, why)} The right spelling is ${quote(path)}.`,
  );
}
