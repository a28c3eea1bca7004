// Words the steps of a fix.
import type { PlainReference } from "../advice/plain-references";
import type { Verdict } from "../check";
import type { Step } from "../model/fixes/steps";
import type { Found } from "../model/live";
import type { Cascade } from "../model/plan";
import { rootOf } from "../model/property-path";
import { quote, shown } from "../model/text";
import type { Language } from "../stack/project";
import { resizeCommand } from "./aws-command";
import { sizeText } from "./phrases";
import { spell, transformCall } from "./spelling";

/** The group that the steps are for. */
export interface Subject extends Pick<Verdict, "group" | "plan" | "place"> {
  live?: Found;
  language?: Language;
  plainReferences?: PlainReference[];
}

export const stepsText = (steps: Step[], subject: Subject): string =>
  steps.map((step) => stepText(step, subject)).join(", and ");

function stepText(step: Step, subject: Subject): string {
  const { group, live, language, plainReferences = [] } = subject;
  const { paths, wording } = group.rules;
  switch (step.action) {
    case "refresh":
      return "run with --refresh";
    case "always-refresh":
      return "set options: { refresh: always } in Pulumi.yaml";
    case "untaint":
      return "run `pulumi state untaint` on its URN, or the next update replaces it";
    case "ignore": {
      if (step.names.includes("desired")) return spell(wording.sizeFix(group.resource.urn), language);
      const entries = step.names.map((name) => `"${paths[name]}"`).join(" and ");
      const bounds = live && `${sizeText(group, live.sizes.min)} and ${sizeText(group, live.sizes.max)}`;
      const inAws = bounds ? `, since something else has set them to ${bounds}` : "";
      return spell(`add ${entries} to the resource's ignoreChanges option${inAws}`, language);
    }
    case "set":
      return spell(setText(step, subject), language);
    case "resize-in-aws": {
      const command = live && resizeCommand(subject, live.sizes, step.size);
      return command ? `run ${command}` : `set its size to ${sizeText(group, step.size)} in AWS`;
    }
    case "ignore-inputs": {
      const entries = new Set(step.inputs.map((path) => quote(rootOf(path))));
      return spell(`add ${[...entries].join(" and ")} to the resource's ignoreChanges option`, language);
    }
    case "break-cascade":
      return cascadeText(step.cascade, language);
    case "create-first":
      return [spell(orderText(subject), language), ...plainReferences.map((it) => referenceText(it, language))].join(
        ", and ",
      );
    case "await-start":
      return spell(wording.waitFix ?? "", language);
    case "blue-green":
      return "undo the edit, add the new service beside this one under another name, and remove this one once its work has moved";
    case "keep-unit":
      return unitText(subject);
    case "hold-upgrade":
      return "hold the new version or launch template back for an update of its own";
    case "skip-wait":
      return spell('set waitForCapacityTimeout to "0" for this one update', language);
    case "call-transform":
      return transformCall(language) ?? "";
  }
}

function setText(
  { name, value, unignores, isForStart, leavesRoom }: Step & { action: "set" },
  { group, live }: Subject,
): string {
  const { paths, wording } = group.rules;
  const { urn } = group.resource;
  const size = sizeText(group, value);
  if (name === "max") {
    const isAwsMax = value === live?.sizes.max && value > live.sizes.desired;
    const raise = `raise ${wording.maxName(urn)} to at least ${size}${isAwsMax ? " (its max in AWS)" : ""}`;
    return unignores ? `${raise} and take it out of ignoreChanges` : raise;
  }
  if (isForStart) {
    const now = sizeText(group, live?.sizes.desired);
    const room = leavesRoom ? `, which leaves room for it to grow past ${now} before you deploy` : "";
    return wording.startFix(urn, size) + room;
  }
  if (!group.rules.hasSizeInputs) return wording.sizeFix(urn, size);
  const set = `set ${paths.desired} to ${size}`;
  if (!unignores) return set;
  return `${set}, take it out of ignoreChanges for this one update, and waive ${group.kind.ignorePolicy} if it objects`;
}

/** The engine goes by the dependencies in the state, so it takes an update to drop one. */
function cascadeText({ origin, input, isOnlyAwaited }: Cascade, language: Language | undefined): string {
  const name = origin === undefined ? "that resource" : quote(origin);
  if (!isOnlyAwaited) {
    return `have ${name} created first, by removing its explicit name or its ${spell("deleteBeforeReplace", language)} option`;
  }
  const detached = `the group's ${spell(input ?? "", language)} does not depend on ${name}`;
  return `hold this edit back until you have deployed a program in which ${detached} (the ${spell("dependsOn", language)} option is safe)`;
}

/** How to have the new group created before the old one is deleted. */
function orderText({ plan, group }: Subject): string {
  const { order, causes } = plan.replacement;
  const { nameKey, deletesFirst } = group.kind;
  const removeName = `remove the explicit ${nameKey} so that the new group can be created first`;
  if (order === "name-taken") return removeName;
  if (group.resource.deleteBeforeReplace) return "remove the deleteBeforeReplace option";
  const needsOption = causes.includes(nameKey) || deletesFirst === "always";
  return needsOption ? `set the option deleteBeforeReplace: false, with a new or automatic ${nameKey}` : removeName;
}

export function referenceText({ noun, key, resource }: PlainReference, language: Language | undefined): string {
  return `build the ${spell(key, language)} of ${noun} ${quote(resource.name)} from this resource's name output, since it has the old name in plain text`;
}

function unitText({ group, plan, live, language }: Subject): string {
  const liveUnit = live?.unit ?? "units";
  const isUnitKept = (plan.unit ?? "units") === liveUnit;
  if (isUnitKept) return "leave the instance weights as AWS has them";
  const input = spell("desiredCapacityType", language);
  // To state the default is an edit too, after which the provider waits.
  return live?.unit === undefined
    ? `leave ${input} out`
    : `keep ${input} as ${shown(quote(liveUnit), group.secrecy.unit)}`;
}
