// Words the steps of a fix.
import type { PlainReference } from "../advice/gather";
import type { Verdict } from "../check";
import { scalableTarget } from "../kinds/scalable-target";
import { componentOf, hasInvertedWait } from "../model/components";
import type { Step } from "../model/fixes/steps";
import type { Found } from "../model/live";
import type { Cascade } from "../model/plan";
import { rootOf } from "../model/property-path";
import { quote, shown } from "../model/text";
import { wayToCreateFirst } from "../plan/order";
import type { Language } from "../stack/project";
import { resizeCommand } from "./aws-command";
import {
  boundName,
  canIgnorePaths,
  ignorePathsText,
  ignoreSizeText,
  nounFor,
  raiseMaxText,
  setInTemplateText,
} from "./group-wording";
import { amountOf, sizeText } from "./phrases";
import { type Spelling, spellingFor, transformCall } from "./spelling";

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
  const spell = spellingFor(language);
  const ignoreText = (paths: string[]) => ignorePathsText(group, paths, spell);

  switch (step.action) {
    case "refresh":
      return "run with --refresh";
    case "untaint":
      return "run `pulumi state untaint` on its URN, or the next update replaces it";
    case "ignore":
      if (step.names.includes("desired")) return ignoreSizeText(group, spell);
      return ignoreText(step.names.map((name) => group.rules.paths[name]));
    case "set":
      return step.name === "max" ? setMaxText(step, subject, spell) : setSizeText(step, subject, spell);
    case "resize-in-aws": {
      const command = live && resizeCommand(subject, live.sizes, step.size);
      return command ? `run ${command}` : `set its size to ${sizeText(group, step.size)} in AWS`;
    }
    case "ignore-inputs": {
      const inputs = [...new Set(step.inputs.map(rootOf))];
      if (canIgnorePaths(group, language)) return ignoreText(inputs);
      return `state ${inputs.map((input) => spell.name(input)).join(" and ")} in the program, just as AWS has it`;
    }
    case "break-cascade":
      return cascadeText(step.cascade, subject, spell);
    case "create-first":
      return [orderText(subject, spell), ...plainReferences.map((it) => referenceText(it, spell))].join(", and ");
    case "await-start":
      return awaitStartText(subject, spell);
    case "stop-on-error":
      return "run without --continue-on-error and PULUMI_CONTINUE_ON_ERROR";
    case "blue-green": {
      const size = live && !group.hasNoSize ? ` with ${amountOf(group, live)}` : "";
      return `undo the edit, add the new ${nounFor(group.rules)} beside this one under another name${size}, and remove this one once its work has moved`;
    }
    case "keep-unit":
      return unitText(subject, spell);
    case "hold-upgrade":
      return "hold the new version or launch template back for an update of its own";
    case "skip-wait":
      return `set ${spell.name("waitForCapacityTimeout")} to "0" for this one update`;
    case "call-transform":
      return transformCall(language) ?? "";
  }
}

type SetStep = Step & { action: "set" };

/** Nobody can set a size to "[secret]". */
const sizeToSet = ({ secrecy }: Subject["group"], size: number) =>
  secrecy.sizes ? "the size that AWS shows" : String(size);

function setMaxText({ value, min, unignores }: SetStep, { group, live }: Subject, spell: Spelling): string {
  const raise = raiseMaxText(group, live, value, spell);
  const max = unignores ? `${raise} and take it out of ${spell.name("ignoreChanges")}` : raise;
  if (min === undefined) return max;
  return `${max}, and set ${boundName(group, "min", spell)} to ${sizeToSet(group, min)} (its min in AWS)`;
}

function setSizeText({ value, unignores, isForStart, leavesRoom }: SetStep, subject: Subject, spell: Spelling): string {
  const { group, live } = subject;
  const { paths, hasSizeInputs, canLeaveSizeOut } = group.rules;
  const size = sizeToSet(group, value);
  const now = sizeText(group, live?.sizes.desired);
  const room =
    leavesRoom && !group.secrecy.sizes ? `, which leaves room for it to grow past ${now} before you deploy` : "";
  if (!hasSizeInputs) {
    const mayLeaveOut = canLeaveSizeOut && !isForStart && !componentOf(group.resource);
    return setInTemplateText(group, size, spell) + (mayLeaveOut ? ", or leave it out" : room);
  }
  const set = `set ${spell.name(paths.desired)} to ${size}`;
  if (isForStart) return `${set} in the program${room}`;
  if (!unignores) return set;
  return `${set}, take it out of ${spell.name("ignoreChanges")} for this one update, and waive ${group.kind.ignorePolicy} if it objects`;
}

/** The engine goes by the dependencies in the state, so it takes an update to drop one. */
function cascadeText({ origin, input = "", isOnlyAwaited }: Cascade, { group }: Subject, spell: Spelling): string {
  const name = origin === undefined ? "that resource" : quote(origin);
  if (!isOnlyAwaited) {
    return `have ${name} created first, by removing its explicit name or its ${spell.name("deleteBeforeReplace")} option`;
  }
  const detached = `the ${nounFor(group.rules)}'s ${spell.name(input)} does not depend on ${name}`;
  return `hold this edit back until you have deployed a program in which ${detached} (the ${spell.name("dependsOn")} option is safe)`;
}

function awaitStartText({ group }: Subject, spell: Spelling): string {
  if (group.rules.type !== "service") {
    return `take ${spell.name("waitForCapacityTimeout")} out so that the provider waits for the new instances`;
  }
  return hasInvertedWait(group.resource)
    ? `set ${spell.setting("continueBeforeSteadyState", false)} on the ${componentOf(group.resource)}`
    : `set ${spell.setting("waitForSteadyState", true)}`;
}

function orderText({ plan, group }: Subject, spell: Spelling): string {
  const name = spell.name(group.kind.nameKey);
  switch (wayToCreateFirst(group, plan.replacement)) {
    case "remove-name":
      return `remove the explicit ${name} so that the new ${nounFor(group.rules)} can be created first`;
    case "remove-option":
      return `remove the ${spell.name("deleteBeforeReplace")} option`;
    case "set-option":
      return `set the option ${spell.setting("deleteBeforeReplace", false)}, with a new or automatic ${name}`;
  }
}

export const referenceNoun = ({ type }: PlainReference): string =>
  type === scalableTarget.type ? "scalable target" : "schedule";

export function referenceText(reference: PlainReference, spell: Spelling): string {
  const holder = `${referenceNoun(reference)} ${quote(reference.resource.name)}`;
  return `build the ${spell.name(reference.key)} of ${holder} from this resource's name output, since it has the old name in plain text`;
}

function unitText({ group, plan, live }: Subject, spell: Spelling): string {
  const liveUnit = live?.unit ?? "units";
  const isUnitKept = (plan.counting.unit ?? "units") === liveUnit;
  if (isUnitKept) return "leave the instance weights as AWS has them";
  const input = spell.name("desiredCapacityType");
  // To state the default is an edit too, after which the provider waits.
  if (live?.unit === undefined) return `leave ${input} out`;
  return `keep ${input} as ${shown(quote(liveUnit), group.secrecy.unit)}`;
}
