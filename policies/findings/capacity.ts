// Turns an assessment into words: what will happen, with numbers; why; what to do.
import type { Assessment } from "../assess";
import { forecast } from "../forecast";
import type { Sizes } from "../forecast/types";
import type { GroupType } from "../groups/group";
import { isPreview, settings } from "../run";
import type { About, Finding } from "./finding";
import { nearMissLines } from "./ignore-fixes";
import { type Blocking, sizeFixes } from "./size-fixes";
import { quote } from "./text";

export function titleOf({ name, part }: About, { kind }: GroupType): string {
  if (kind === "node group") return `Node group ${quote(name)}`;
  if (kind === "Auto Scaling group") return `Auto Scaling group ${quote(name)}`;
  return `${part ? `Auto Scaling group ${quote(part)} in ` : ""}CloudFormation stack ${quote(name)}`;
}

export const amount = (size: number, unit = "units"): string =>
  unit === "units" ? `${size} ${size === 1 ? "node" : "nodes"}` : `${size} ${unit}`;

export const aboutOf = ({ resource: { urn, name, type }, group }: Assessment): About => ({
  urn,
  name,
  type,
  part: group.part,
});

export function unverified(about: About, title: string, fault: { cause: string; remedy: string }, size = 0): Finding {
  const message = `${title}: could not verify that it keeps its capacity.\nCause: ${fault.cause}.\nFix: ${fault.remedy}.`;
  return { about, size, message, warning: settings.onUnverified === "warn" };
}

export function findingOf(assessment: Assessment): Finding | undefined {
  const { outcome, live, type } = assessment;
  const about = aboutOf(assessment);
  const title = titleOf(about, type);
  const notice = (text?: string) => (text ? { about, message: `${title} ${text}`, warning: true } : undefined);
  switch (outcome.kind) {
    case "safe":
    case "absent":
      return notice(caveat(assessment));
    case "deferred":
      return notice(
        "has a size that this preview cannot know. The check is deferred to `pulumi up`, which enforces it.",
      );
    case "unverified":
      return unverified(about, title, outcome, outcome.size);
    case "shrinks":
    case "armed":
    case "refused":
    case "incomparable": {
      if (live.kind !== "found") throw new Error("an outcome with numbers needs a reading");
      const [what, why, fixes] = explain(assessment, outcome, live.sizes, live.unit);
      const misses = nearMissLines(assessment.resource, type);
      const fix = `Fix: ${fixes.join(", and ")}.`;
      return { about, size: outcome.size, message: [`${title} ${what}`, why, ...misses, fix].join("\n") };
    }
  }
}

/** What a pass could not see. */
function caveat({ plan, hidden, replacement, stored, live, group, inState, type }: Assessment): string | undefined {
  if (group.problem && inState && plan.action !== "none" && live.kind === "missing") {
    return `has no Auto Scaling group of its own in AWS, but ${group.problem.cause}.`;
  }
  if (live.kind !== "found" || isPreview()) return undefined;
  const now = amount(live.sizes.desired, live.unit);
  if (plan.action !== "update" && plan.ignored.desired && live.sizes.desired > Number(plan.sizes.min)) {
    return `(${now}) is being replaced, and only a preview shows whether the ignored ${type.paths.desired} carries over.`;
  }
  if (hidden.length > 0 && forecast({ ...plan, action: replacement }, stored, live).kind !== "safe") {
    return `(${now}) has secret ${hidden.join(", ")} in the state, so only a preview shows whether it is replaced.`;
  }
  return undefined;
}

type Words = [what: string, why: string, fixes: string[]];

function explain(assessment: Assessment, outcome: Blocking, live: Sizes, unit?: string): Words {
  const { plan, type, causes } = assessment;
  const { desired, max } = type.paths;
  const now = amount(live.desired, unit);
  const fixes = sizeFixes(assessment, outcome, live);

  if (outcome.kind === "incomparable") {
    return [
      `runs ${now}, and the units cannot be compared with the plan's.`,
      `AWS counts its capacity in ${quote(unit ?? "units")}, and the plan in ${quote(plan.unit ?? "units")}.`,
      [`keep desiredCapacityType as ${quote(unit ?? "units")}, or work out the new sizes by hand and waive the change`],
    ];
  }
  if (outcome.kind === "armed") {
    const why = `The program sets ${desired} to ${outcome.size} and does not ignore it. This run does not send it, but a refresh or a later update will.`;
    return [`runs ${now}, and is set to shrink to ${outcome.size}.`, why, fixes];
  }
  if (outcome.kind === "refused") {
    const { request } = outcome;
    const source = plan.ignored.desired && plan.action === "update" ? ", the ignored value in Pulumi's state," : "";
    const why = `The request's ${desired} of ${request.desired}${source} is outside its bounds of ${request.min} to ${request.max}.`;
    return [`runs ${now}, and AWS would refuse this change halfway through the update.`, why, fixes];
  }

  const what = `would shrink from ${now} to ${outcome.size}.`;
  const replaced = `It would be replaced${causes.length > 0 ? ` (${causes.join(", ")})` : ""}`;
  const sender = type.kind === "CloudFormation" ? "The stack is about to be updated, and its template" : "The program";
  switch (outcome.cause) {
    case "desired":
      return [what, `${sender} sets ${desired} to ${outcome.size}, which the update sends to AWS.`, fixes];
    case "max":
      return [what, `${sender} sets ${max} to ${outcome.size}, and AWS lowers the group to fit.`, fixes];
    case "stale": {
      const holder = outcome.refreshed ? "that the refresh read from EKS" : "in Pulumi's state";
      const why = `A change to the min or max makes the provider send all three sizes, and the ignored ${desired} ${holder} is still ${outcome.size}.`;
      return [what, why, fixes];
    }
    case "replacement":
      return [what, `${replaced}, and the new group starts at ${outcome.size}.`, fixes];
    case "delete-first":
      return [what, `${replaced}, and the old group has to be deleted before the new one is created.`, fixes];
  }
}
