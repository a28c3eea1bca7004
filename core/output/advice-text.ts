// Words advice: the line with the fix, and the way through if the change is meant.
import type { Autoscaler, Fixes } from "../advice/autoscaler";
import type { Advice } from "../advice/gather";
import type { RefreshHarm } from "../advice/refresh-harms";
import type { Verdict } from "../check";
import type { Step } from "../model/fixes/steps";
import { quote, shown } from "../model/text";
import { canIgnorePaths, canIgnoreSize, nearMissLines } from "./group-wording";
import { amountOf, sizeText, titleOf } from "./phrases";
import { transformCall } from "./spelling";
import { stepsText, type Subject } from "./step-text";

const RUN_AGAIN = "run again, since it has grown after the transform read it";
const UNSEEN_EDITS =
  "Only a preview shows the name and the ignored sizes that the program now has, and it gives any step that is left";
const NO_FIX = "undo the edit, since no change of its sizes alone is sure to keep the live one";

export function fixLine(verdict: Verdict, advice: Advice): string {
  const { group } = verdict;
  const { fix = [], fixIfScheduled = [], fixWithTransform = [], language } = advice;
  const subject = subjectOf(verdict, advice);
  const withTransform = transformCall(language) && stepsText(fixWithTransform, subject);
  const ignoresSize = fix.some((step) => step.action === "ignore");
  if (withTransform && ignoresSize && !canIgnoreSize(group, language)) return `Fix: ${withTransform}.`;

  const byHand = advice.howToShowProgram ? withPreviewText(advice, subject) : fixesText(advice, subject);
  const leadsWithTransform = withTransform && isAskedToCallTransform(verdict);
  const sentences = leadsWithTransform
    ? [`Fix: ${withTransform}.`, `Or, without that call, ${byHand}.`]
    : [`Fix: ${byHand}.`];
  sentences.push(...targetSentences(verdict, advice));
  const ifScheduled = !leadsWithTransform && canIgnorePaths(group, language) ? fixIfScheduled : [];
  if (ifScheduled.length > 0) {
    const steps = stepsText(ifScheduled, subject);
    sentences.push(`If a schedule moves the bounds, instead ${steps}. Later edits of the bounds then do nothing.`);
  }
  if (hasRefresh([...fix, ...ifScheduled])) sentences.push(harmsOfRefresh(advice));
  const isCuredByCall = withTransform && fixWithTransform.length === 1;
  if (isCuredByCall && !leadsWithTransform) sentences.push(`To prevent this for good, ${withTransform}.`);
  return sentences.filter(Boolean).join(" ");
}

/** Whether nodegroup-ignores-desired-size reports this group too, with the transform as its first fix. */
function isAskedToCallTransform({ group: { kind, rules, resource }, plan }: Verdict): boolean {
  const isMisspelt = nearMissLines(rules, resource.ignoreChanges).length > 0;
  return kind.ignorePolicy === "nodegroup-ignores-desired-size" && !plan.ignored.desired && !isMisspelt;
}

function withPreviewText({ fix = [], howToShowProgram }: Advice, subject: Subject): string {
  const steps = stepsText(fix, subject);
  return `${steps && `${steps}, and `}${howToShowProgram}. ${UNSEEN_EDITS}`;
}

/** One sentence, or two where it is in doubt whether something scales a service. It has no full stop at its end. */
export function fixesText({ fix, fixIfScaled, autoscaler }: Fixes, subject: Subject): string {
  if (!fix) return NO_FIX;
  const steps = stepsText(fix, subject) || RUN_AGAIN;
  const ifScaled = fixIfScaled && stepsText(fixIfScaled, subject);
  if (!ifScaled) return steps;
  if (autoscaler?.status === "unknown") return `if an autoscaler scales it, ${ifScaled}. If nothing does, ${steps}`;
  return `${steps}. It has no scalable target, but if something else scales it, ${ifScaled} instead`;
}

/** What a service's scalable target has to do with the fix. */
function targetSentences({ group, plan }: Verdict, { autoscaler, fix = [], fixIfScaled }: Advice): string[] {
  if (!autoscaler || autoscaler.status === "none") return [];
  const target = targetText(autoscaler, group.secrecy.names);
  const sentences: string[] = [];
  if (autoscaler.status === "unknown") {
    if (fixIfScaled) sentences.push(`The pack could not ask AWS for its scalable target: ${autoscaler.cause}.`);
  } else if (fix.some(({ action }) => action === "ignore")) {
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

/** A longer list of groups would bury the fix. */
const MOST_NAMED = 3;

/** A refresh covers every group of a stack, so a fix that asks for one names the groups that it would harm. */
function harmsOfRefresh({ refreshHarms, language }: Advice): string {
  if (refreshHarms.length === 0) return "";
  const sentences = refreshHarms.slice(0, MOST_NAMED).map((harm) => {
    const steps = harm.steps ? stepsText(harm.steps, { ...harm, language }) : "deploy it by itself";
    return `${titleOf(harm.group)} ${harmText(harm)}, so first ${steps}.`;
  });
  const unnamed = refreshHarms.length - MOST_NAMED;
  if (unnamed > 0) sentences.push(`\`pulumi preview --refresh\` shows ${unnamed} more.`);
  return ["But a refresh does harm elsewhere:", ...sentences].join(" ");
}

function harmText({ group, live, size }: RefreshHarm): string {
  if (!live) return `could not be read, and would go back to ${sizeText(group, size)}`;
  if (size === undefined) return "would have its update refused";
  return `would shrink from ${amountOf(group, live)} to ${sizeText(group, size)}`;
}
