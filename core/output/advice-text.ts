// Words advice: the line with the fix, and the way through if the change is meant.
import type { Autoscaler } from "../advice/autoscaler";
import type { Advice } from "../advice/gather";
import type { RefreshHarm } from "../advice/refresh-harms";
import type { Verdict } from "../check";
import type { Step } from "../model/fixes/steps";
import { quote, shown } from "../model/text";
import { canIgnorePaths, canIgnoreSize } from "./group-wording";
import { amountOf, sizeText, titleOf } from "./phrases";
import { refreshWarning } from "./refresh-warning";
import { transformCall } from "./spelling";
import { stepsText, type Subject } from "./step-text";

const RUN_AGAIN = "run again, since it has grown after the transform read it";
const UNSEEN_EDITS =
  "This update is still shown the old name and the old ignored sizes after the program has changed them. That run " +
  "sees the program's own, and gives any step that is left";
const NO_FIX = "undo the edit, since no change of its sizes alone is sure to keep the live one";

export function fixLine(verdict: Verdict, advice: Advice): string {
  const { group } = verdict;
  const { fix = [], fixIfScheduled = [], language, isCuredByTransform } = advice;
  const call = isCuredByTransform ? transformCall(language) : undefined;
  const ignoresSize = fix.some((step) => step.action === "ignore");
  if (call && ignoresSize && !canIgnoreSize(group, language)) return `Fix: ${call}.`;

  const sentences = [`Fix: ${fixText(verdict, advice)}.`, ...targetSentences(verdict, advice)];
  const ifScheduled = canIgnorePaths(group, language) ? fixIfScheduled : [];
  if (ifScheduled.length > 0) {
    const steps = stepsText(ifScheduled, subjectOf(verdict, advice));
    sentences.push(`If a schedule moves the bounds, instead ${steps}. Later edits of the bounds then do nothing.`);
  }
  if (hasRefresh([...fix, ...ifScheduled])) sentences.push(harmsOfRefresh(advice));
  if (call) sentences.push(`To prevent this for good, ${call}.`);
  return sentences.filter(Boolean).join(" ");
}

function fixText(verdict: Verdict, advice: Advice): string {
  const { fix, howToShowProgram } = advice;
  if (!fix) return NO_FIX;
  const steps = stepsText(fix, subjectOf(verdict, advice));
  if (howToShowProgram) return `${steps && `${steps}, and `}${howToShowProgram}. ${UNSEEN_EDITS}`;
  const ifScaled = advice.fixIfScaled && stepsText(advice.fixIfScaled, subjectOf(verdict, advice));
  if (!ifScaled) return steps || RUN_AGAIN;
  if (advice.autoscaler?.status !== "unknown") {
    return `${steps || RUN_AGAIN}. It has no scalable target. If something else scales it, ${ifScaled} instead`;
  }
  const cause = `The pack could not ask AWS for its scalable target: ${advice.autoscaler.cause}`;
  return `if an autoscaler scales it, ${ifScaled}. If nothing does, ${steps || RUN_AGAIN}. ${cause}`;
}

/** What a service's scalable target has to do with the fix. */
function targetSentences({ group, plan }: Verdict, { autoscaler, fix = [] }: Advice): string[] {
  if (!autoscaler || autoscaler.status === "none") return [];
  const target = targetText(autoscaler, group.secrecy.names);
  const sentences: string[] = [];
  if (autoscaler.status !== "unknown" && fix.some(({ action }) => action === "ignore")) {
    sentences.push(`Its count is set by ${target}.`);
  }
  const isReplaced = plan.action === "replace" && !fix.some(({ action }) => action === "ignore-inputs");
  if (isReplaced && fix.length > 0) {
    sentences.push(
      `The new service has another name in AWS, and ${target} must follow it to that name, or nothing scales it.`,
    );
  }
  return sentences;
}

function targetText(autoscaler: Exclude<Autoscaler, { status: "none" }>, areNamesSecret: boolean): string {
  switch (autoscaler.status) {
    case "in-stack":
      return `the scalable target ${quote(autoscaler.name)}`;
    case "elsewhere":
      return `the scalable target ${shown(quote(autoscaler.resourceId), areNamesSecret)} outside this stack`;
    case "unknown":
      return "any scalable target that it has";
  }
}

/** Undefined unless the way through is a scale-down in AWS. */
export function scaleDownLine(verdict: Verdict, advice: Advice): string | undefined {
  const { wayThrough, fix = [], refreshHarms } = advice;
  if (wayThrough?.action !== "scale-down") return undefined;
  const way = `If ${sizeText(verdict.group, wayThrough.size)} is meant, ${stepsText(wayThrough.steps, subjectOf(verdict, advice))}.`;
  if (refreshHarms.length > 0 && hasRefresh(fix))
    return `${way} First fix the groups that are listed above, or the refresh will harm them.`;
  return [way, harmsOfRefresh(advice)].filter(Boolean).join(" ");
}

const hasRefresh = (steps: Step[]) => steps.some(({ action }) => action === "refresh");

function subjectOf({ group, plan, place, live }: Verdict, { language, plainReferences }: Advice): Subject {
  return { group, plan, place, language, plainReferences, live: live.status === "found" ? live : undefined };
}

function harmsOfRefresh({ refreshHarms, language }: Advice): string {
  const endangered = refreshHarms.map((harm) => ({
    title: titleOf(harm.group),
    harm: harmText(harm),
    step: harm.steps ? stepsText(harm.steps, { ...harm, language }) : "deploy it by itself",
  }));
  return refreshWarning(endangered, "`pulumi preview --refresh`");
}

function harmText({ group, live, size }: RefreshHarm): string {
  if (!live) return `could not be read, and would go back to ${sizeText(group, size)}`;
  if (size === undefined) return "would have its update refused";
  return `would shrink from ${amountOf(group, live)} to ${sizeText(group, size)}`;
}
