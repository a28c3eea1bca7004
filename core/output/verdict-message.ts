// Words a verdict: what will happen, with numbers; why; what to do. It decides nothing.
import type { Advice, PlainReference } from "../advice/gather";
import type { Verdict } from "../check";
import { type Harm, isHarm, OUTCOMES } from "../model/codes";
import { changedSincePreview } from "../model/doubt";
import type { Found } from "../model/live";
import type { Cause, EngineReason, Replacement } from "../model/plan";
import { mapSizes } from "../model/sizes";
import { quote, shown } from "../model/text";
import type { Language } from "../stack/project";
import { fixLine } from "./advice-text";
import { nearMissLines, nounFor, senderOf } from "./group-wording";
import { amountOf, liveSizeNote, sizeText, titleOf, unverifiedMessage } from "./phrases";
import { spellingFor } from "./spelling";
import { referenceNoun, referenceText } from "./step-text";

/** For a verdict that is a harm or is unverified. */
export function verdictMessage(verdict: Verdict, advice: Advice): string {
  const { group, live } = verdict;
  if (verdict.code === "unverified") {
    const fix = advice.fix?.length || advice.howToShowProgram ? fixLine(verdict, advice) : undefined;
    return unverifiedMessage(titleOf(group), verdict.problem, riskText(verdict), fix);
  }
  if (!isHarm(verdict) || live.status !== "found") throw new Error(`The verdict ${verdict.code} blocks nothing`);
  return harmMessage(verdict, live, advice);
}

/** For any other verdict. Undefined when there is nothing to say. */
export function noticeMessage(verdict: Verdict): string | undefined {
  const title = titleOf(verdict.group);
  if (verdict.code === "nothing-to-check") {
    return `${title}: ${verdict.problem.cause}. AWS shows no Auto Scaling group in it that could shrink.`;
  }
  const notice = noticeText(verdict);
  return notice && `${title} ${notice}.`;
}

export function leftBehindMessage({ group }: Verdict, reference: PlainReference, language?: Language): string {
  const what = `${titleOf(group)} is replaced under a new name, which leaves its ${referenceNoun(reference)} on the deleted one.`;
  return `${what}\nFix: ${referenceText(reference, spellingFor(language))}.`;
}

function harmMessage(verdict: Verdict & Harm, live: Found, advice: Advice): string {
  const { group } = verdict;
  const nearMisses = nearMissLines(group.rules, group.resource.ignoreChanges);
  const changes = verdict.plan.action === "replace" ? verdict.changesSincePreview : [];
  const droppedPreview =
    changes.length > 0 ? [`Its preview does not count, since ${changedSincePreview(changes)}.`] : [];
  return [
    `${titleOf(group)} ${whatHappens(verdict, live)}.`,
    [`${whyItHappens(verdict, live)}.`, liveSizeNote(group, live), ...nearMisses, ...droppedPreview]
      .filter(Boolean)
      .join(" "),
    fixLine(verdict, advice),
  ].join("\n");
}

/** The size that the group would end with. The 0 of a group that is deleted follows from no secret. */
export const isEndSizeSecret = ({ group, ...forecast }: Verdict): boolean => {
  const harm = forecast.code === "unverified" ? forecast.risk : forecast.code;
  const deletions = ["delete-first", "deleted-with-dependency", "starts-empty", "may-start-empty", "deleted-on-error"];
  return group.secrecy.sizes && !deletions.includes(harm ?? "");
};

export const endSizeText = (verdict: Verdict): string => shown(verdict.size, isEndSizeSecret(verdict));

function whatHappens(verdict: Verdict & Harm, live: Found): string {
  const { code, group } = verdict;
  const size = endSizeText(verdict);
  const amount = amountOf(group, live);
  if (code === "waits-in-vain") {
    const before = verdict.size < live.sizes.desired ? `would shrink from ${amount} to ${size}` : `runs ${amount}`;
    return `${before}, and its update would hang and then fail`;
  }
  switch (OUTCOMES[code]) {
    case "armed":
      return `runs ${amount}, and is set to shrink to ${size}`;
    case "shrinks":
      return `would shrink from ${amount} to ${size}`;
    case "refused":
      return `runs ${amount}, and AWS would refuse this change halfway through the update`;
    case "incomparable":
      return `runs ${amount}, and the units cannot be compared with the plan's`;
  }
}

function whyItHappens(verdict: Verdict & Harm, live: Found): string {
  const { code, plan, group } = verdict;
  const size = endSizeText(verdict);
  const { paths } = group.rules;
  const noun = nounFor(group.rules);
  const replaced = `It would be replaced${causesText(plan.replacement)}`;
  switch (code) {
    case "armed":
      return `${whatProgramSets(verdict, " and does not ignore it")}. This run does not send it, but a refresh or a later update will`;
    case "sends-desired":
      return `${whatProgramSets(verdict)}, which the update sends to AWS`;
    case "max-too-low":
      return `${senderOf(group.rules)} sets ${paths.max} to ${size}, and AWS lowers the ${noun} to fit`;
    case "sends-stale":
      return whyStaleSizeIsSent(verdict);
    case "starts-smaller":
      return `${replaced}, and the new ${noun} starts at ${size}`;
    case "starts-empty":
      return `${replaced}, and the old ${noun} is deleted as soon as AWS has accepted the new one, before that runs anything`;
    case "deleted-on-error":
      return `${replaced}, and under --continue-on-error the old ${noun} is deleted even if the new one fails to start`;
    case "delete-first":
      return `${replaced}, and the old ${noun} has to be deleted before the new one is created`;
    case "deleted-with-dependency":
      return `${whatItDependsOn(plan.replacement)} is deleted before being replaced, and this ${noun} is deleted ahead of it`;
    case "name-taken":
      return `${replaced}, and the new ${noun} cannot be created while the old one has its ${group.kind.nameKey}`;
    case "out-of-bounds":
      return whyOutOfBounds(verdict);
    case "waits-in-vain":
      return whyItHangs(verdict);
    case "unit-changes":
      return whyUnitsDiffer(plan.counting.unit ?? "units", live.unit ?? "units", group.secrecy.unit);
  }
}

/** Empty, or a list in brackets with a space before it. */
function causesText({ causes }: Replacement): string {
  return causes.length > 0 ? ` (${causes.map(causeText).join(", ")})` : "";
}

function causeText(cause: Cause): string {
  if (!("path" in cause)) return ENGINE_CAUSES[cause.reason];
  switch (cause.reason) {
    case "input":
      return cause.isDrifted ? `${cause.path}, which a refresh has stored and the program lacks` : cause.path;
    case "secret-input":
      return `a secret ${cause.path}`;
    case "versioned-input":
      return `a changed ${cause.path}`;
  }
}

const ENGINE_CAUSES: Record<EngineReason, string> = {
  flag: "--replace",
  taint: "taint",
  leftover: "an unfinished replacement",
  region: "region",
  provider: "provider",
  "provider-of-unknown-region": "another provider",
  "watched-input": "replaceOnChanges",
  trigger: "replacementTrigger",
  "other-resource": "replaceWith or deletedWith",
};

function whatItDependsOn({ cascade }: Replacement): string {
  if (cascade?.origin === undefined) return "A resource that it depends on";
  return `${cascade.input ? `Its ${cascade.input}` : "It"} depends on ${quote(cascade.origin)}, which`;
}

function whyUnitsDiffer(planned: string, live: string, isSecret: boolean): string {
  if (planned === live) return "The plan gives its instances more weight, so the same size would be fewer of them";
  return `AWS counts its capacity in ${shown(quote(live), isSecret)}, and the plan in ${shown(quote(planned), isSecret)}`;
}

function whatProgramSets({ size, limitedBy, plan, group }: Verdict & Harm, ifStated = ""): string {
  const { paths } = group.rules;
  const path = paths[limitedBy ?? plan.rules.limitingSize];
  if (plan.isDesiredLeftOut && path === paths.desired)
    return `${senderOf(group.rules)} leaves ${path} out, and that counts as ${sizeText(group, size)}`;
  return `${senderOf(group.rules)} sets ${path} to ${sizeText(group, size)}${ifStated}`;
}

function whyStaleSizeIsSent({ size, isRefreshed, plan, group }: Verdict & Harm): string {
  const source = isRefreshed ? "that the refresh read from EKS" : "in Pulumi's state";
  const stale = `the ignored ${group.rules.paths[plan.rules.limitingSize]} ${source} is still ${sizeText(group, size)}`;
  if (plan.ignoredFrom === "old-input") {
    return `This provider does not read ignoreChanges, so an update can send an old size, and ${stale}`;
  }
  if (plan.rules.limitingSize === "max")
    return `Any change but to its tags makes the provider send both bounds, and ${stale}`;
  return `A change to the min or max makes the provider send all three sizes, and ${stale}`;
}

function whyItHangs({ awaited, size, plan, group }: Verdict & Harm): string {
  const { min, desired } = group.rules.paths;
  const isForElb = awaited === plan.wait?.elbCapacity;
  const source = isForElb ? "its waitForElbCapacity" : `the larger of ${min} and the ${desired} in Pulumi's state`;
  return `After this edit the provider waits for exactly ${sizeText(group, awaited)}, ${source}, but the group will have ${sizeText(group, size)}`;
}

function whyOutOfBounds({ request, plan, group }: Verdict & Harm): string {
  const { paths } = group.rules;
  const { min, max, desired } = mapSizes((name) => sizeText(group, request?.[name]));
  if (plan.rules.limitingSize === "max")
    return `The request's ${paths.min} of ${min} is above its ${paths.max} of ${max}`;
  const isStale = plan.ignored.desired && plan.action !== "replace";
  const aside = isStale ? ", the ignored value in Pulumi's state," : "";
  return `The request's ${paths.desired} of ${desired}${aside} is outside its bounds of ${min} to ${max}`;
}

const IF_REPLACED: Partial<Record<string, (size: string) => string>> = {
  "starts-smaller": (size) => `the new one starts at ${size}`,
  "starts-unseen": (size) => `the new one may start as low as ${size}`,
  "may-start-empty": () => "it may be deleted before the new one runs anything",
  "starts-empty": () => "it is deleted before the new one runs anything",
  "deleted-on-error": () => "--continue-on-error deletes it even if the new one fails to start",
  "delete-first": () => "it is deleted before the new one is created",
  "name-taken": () => "the new one cannot be created under its name",
};

/** What the update would do to a group that is large enough. */
function riskText(verdict: Verdict & { code: "unverified" }): string {
  const { risk, group, plan, live } = verdict;
  const size = endSizeText(verdict);
  const limitingSize = plan.rules.limitingSize === "max" ? "max" : "desired size";
  const noun = nounFor(group.rules);
  const deleted = `The update deletes the ${noun} before it creates another, which leaves 0`;
  const replaces = `The update replaces it${causesText(plan.replacement)}`;
  const sentences = {
    armed: `The program sets its ${limitingSize} to ${size}, which a refresh or a later update sends`,
    "sends-desired": `The update sends a desired size of ${size}`,
    "sends-stale": `The update sends a ${limitingSize} of ${size}, the ignored value in Pulumi's state`,
    "max-too-low": `The update sends a max of ${size}`,
    "out-of-bounds": `The update sends sizes that are outside their bounds, and as low as ${size}`,
    "starts-smaller": `${replaces} with a ${noun} of ${size}`,
    "starts-unseen": `${replaces} with a ${noun} that may start as low as ${size}`,
    "may-start-empty": `${replaces}, and may delete it before the new ${noun} runs anything, which leaves 0`,
    "sends-late": `The update sends a desired size of ${size}, but only at its end`,
    "waits-in-vain": "The update waits for a size that the group may never have",
    "seems-new": `It looks new, but may take the place of a running ${noun}`,
    "may-be-import": `It looks new, but may be the import of a running ${noun}, which the update would lower to ${size}`,
    "starts-empty": `${replaces}, and deletes it before the new ${noun} runs anything, which leaves 0`,
    "deleted-on-error": `${replaces}, and under --continue-on-error deletes it even if the new ${noun} fails to start`,
    "delete-first": deleted,
    "deleted-with-dependency": deleted,
    "name-taken": "The update replaces it under a name that is taken, and could leave 0",
    "unit-changes": "The update sends sizes in another unit, which could come to 0",
  };
  if (!risk) return `What the update sends cannot be worked out, and could be ${size}`;
  const ifReplaced = plan.action === "update-or-replace" && plan.canDefer ? IF_REPLACED[risk] : undefined;
  if (!ifReplaced) return sentences[risk];
  const runs = live.status === "found" ? `runs ${amountOf(group, live)}, and ` : "";
  return `It ${runs}may be replaced, in which case ${ifReplaced(size)}`;
}

/** For a verdict that blocks nothing, but has something to tell. */
function noticeText({ code, group, plan, live, changesSincePreview: changes }: Verdict): string | undefined {
  const toPreview =
    changes.length > 0
      ? `Its preview does not count, since ${changedSincePreview(changes)}. Keep that the same in both`
      : "Run `pulumi up` without --skip-preview";
  const amount = live.status === "found" ? `(${amountOf(group, live)}) ` : "";
  const unknown = plan.counting.hasUnknownWeights ? "an instance weight" : "a size";
  const notices: Partial<Record<Verdict["code"], string>> = {
    deferred: `has ${unknown} that this preview cannot know. The check is deferred to \`pulumi up\`, which enforces it`,
    "may-be-updated":
      "is unchanged in the program, but would shrink if this run's refresh has found its stack changed outside Pulumi, " +
      "which only a preview shows. Run `pulumi refresh` first, or `pulumi up` without --skip-preview",
    "may-be-replaced":
      `${amount}has ${plan.replacement.causes.map(causeText).join(" and ")}, ` +
      `so it may be replaced by a smaller ${nounFor(group.rules)}, which only a preview shows. ${toPreview}`,
  };
  return notices[code];
}
