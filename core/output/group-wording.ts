// How messages name each type of group, and how they tell the user to set or ignore its size.
import type { GroupRules, GroupType } from "../kinds/rules";
import type { Secrecy } from "../match/secrecy";
import { componentOf } from "../model/components";
import { nearMisses } from "../model/ignore-changes";
import type { Found } from "../model/live";
import { rootOf } from "../model/property-path";
import type { About } from "../model/resource";
import type { Bound } from "../model/sizes";
import { quote } from "../model/text";
import type { Language } from "../stack/project";
import { ignoreTransform } from "./option-code";
import type { Spelling } from "./spelling";

/** A group of the program, as far as its wording needs it. */
export interface WordedGroup {
  rules: GroupRules;
  resource: About & { parent?: string };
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

/** What a sentence calls it, once its title has been given. */
export const nounFor = ({ type }: GroupRules): string =>
  type === "service" || type === "scalable-target" ? "service" : "group";

/** Who sets the sizes, as the subject of a sentence. */
export const senderOf = ({ hasSizeInputs }: GroupRules): string =>
  hasSizeInputs ? "The program" : "The stack is about to be updated, and its template";

/** The eks components that have an argument for ignoring the size, by the type of their group. */
const WITH_ARGUMENT: Partial<Record<GroupType, string[]>> = {
  "node-group": ["eks.ManagedNodeGroup"],
  "auto-scaling-group": ["eks.NodeGroupV2", "eks.Cluster"],
};

export function ignoreSizeText(group: WordedGroup, spell: Spelling): string {
  const { rules, resource } = group;
  const component = componentOf(resource);
  const argument = spell.setting("ignoreScalingChanges", true);
  if (component === "eks.Cluster" && rules.type === "auto-scaling-group") {
    // A group of the user's own can have the cluster's name too.
    const ifOwn = `add ${quote(rules.paths.desired)} to its ${spell.name("ignoreChanges")} option instead`;
    return `set ${argument} ${inNodeGroupOptions(spell)} (if you declare this group yourself, ${ifOwn})`;
  }
  if (component && WITH_ARGUMENT[rules.type]?.includes(component)) {
    // A URN does not show the eks version, so the advice has to cover both.
    const before3 = "before that, see docs/nodegroup-ignores-desired-size.md#in-a-component";
    return `set ${argument} on the ${component} (eks 3.0 and later; ${before3})`;
  }
  return ignorePathsText(group, [rules.paths.desired], spell);
}

/** Whether the program can have any input of the group ignored, which inside a component takes code. */
export const canIgnorePaths = ({ resource }: WordedGroup, language?: Language): boolean =>
  !componentOf(resource) || language === "nodejs";

/** Whether it can have the desired size ignored, for which some components have an argument. */
export function canIgnoreSize(group: WordedGroup, language?: Language): boolean {
  const component = componentOf(group.resource) ?? "";
  return canIgnorePaths(group, language) || (WITH_ARGUMENT[group.rules.type]?.includes(component) ?? false);
}

export function ignorePathsText({ resource }: WordedGroup, paths: string[], spell: Spelling): string {
  const entries = paths.map(quote).join(" and ");
  const ignoreChanges = spell.name("ignoreChanges");
  const component = componentOf(resource);
  if (!component) return `add ${entries} to the resource's ${ignoreChanges} option`;

  if (spell.language === "nodejs") {
    return `ignore ${entries}, by giving the ${component} the option \`${ignoreTransform(resource, paths)}\``;
  }
  if (!spell.language)
    return `ignore ${entries} inside the ${component} (see docs/no-service-shrink-below-live.md#in-awsx)`;
  return (
    `declare the resource yourself, and add ${entries} to its ${ignoreChanges} option, since ` +
    `the project's language has no safe way to set that inside an ${component} (the pack then gives the alias for the move)`
  );
}

export const inNodeGroupOptions = (spell: Spelling): string =>
  `in the eks.Cluster's ${spell.name("nodeGroupOptions")}, and move its top-level node options there`;

/** An eks component writes the template, and has its own names for the sizes. */
export function setInTemplateText({ rules, resource }: WordedGroup, least: string, spell: Spelling): string {
  const component = componentOf(resource);
  if (!component) return `set ${rules.paths.desired} to at least ${least} in the template`;
  return `set ${spell.name("desiredCapacity")} to at least ${least} on the ${component} (or move to eks.NodeGroupV2, which can ignore its size)`;
}

export function boundName({ rules, resource }: WordedGroup, bound: Bound, spell: Spelling): string {
  const isWrittenByComponent = !rules.hasSizeInputs && componentOf(resource) !== undefined;
  return spell.name(isWrittenByComponent ? `${bound}Size` : rules.paths[bound]);
}

export function raiseMaxText(
  group: WordedGroup & { secrecy: Secrecy },
  live: Found | undefined,
  max: number,
  spell: Spelling,
): string {
  const isAwsMax = max === live?.sizes.max && max > live.sizes.desired;
  const raise = `raise ${boundName(group, "max", spell)} to at least`;
  if (group.secrecy.sizes) return `${raise} its ${isAwsMax ? "max" : "size"} in AWS`;
  return `${raise} ${max}${isAwsMax ? " (its max in AWS)" : ""}`;
}

/** A sentence for each entry of ignoreChanges that looks meant for the size, and does not protect it. */
export function nearMissLines(rules: GroupRules, ignoreChanges: string[]): string[] {
  const line = (entry: string, why: string) => `ignoreChanges has ${quote(entry)}, which does not protect it: ${why}.`;
  if (!rules.hasSizeInputs) {
    return ignoreChanges
      .filter((entry) => /desired|scaling.?config/i.test(entry) && rootOf(entry) !== "parameters")
      .map((entry) => line(entry, "Pulumi does not look inside a template"));
  }
  const path = rules.paths[rules.limitingSize];
  return nearMisses(ignoreChanges, path).map(
    ({ entry, why }) => `${line(entry, why)} The right spelling is ${quote(path)}.`,
  );
}
