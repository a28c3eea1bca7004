// What an update of its stack does to one group of a template.
import { ANY_SIZE, type Doubt } from "../../model/doubt";
import { mapSizes, type PlannedSize, type PlannedSizes, type SizeName, SIZES } from "../../model/sizes";
import { hasUnknown, textOf } from "../../model/values";
import type { Group } from "../kind";
import { sizeOf } from "../props";
import type { Member } from "./contents";
import { rulesOf } from "./member-rules";
import { compareWithReferences, isOn, replacersOf, willReplace } from "./replacement";
import { choicesOf, compare, type Likeness, termAt } from "./terms";

export const UNKNOWN_SIZES: PlannedSizes = mapSizes(() => "unknown");

const NESTED = {
  cause: "it is unchecked, because the pack does not download a nested stack's template",
  remedy: "move the groups out of the nested stack, or check that template by hand and waive this",
};

/** `old` is the member in the stored template: "new" if that has none, "unread" if it cannot be read. */
export function groupOf(next: Member, old: Member | "new" | "unread", isRetagged = false): Group {
  const rules = rulesOf(next);
  const known = {
    logicalId: next.id,
    locator: next.locator,
    outlivesRemoval: retains(next, "DeletionPolicy"),
    outlivesReplacement: retains(next, "UpdateReplacePolicy"),
  };
  if (next.type === "nested") {
    const doubts = [{ least: ANY_SIZE, problem: NESTED }];
    return { rules, sizes: UNKNOWN_SIZES, ...known, doubts };
  }

  const { paths } = rules;
  const stored = typeof old === "object" ? old : undefined;
  const choices = mapSizes((name) => choicesOf(propertyOf(next, paths[name])).map(sizeOf));
  const sizes = mapSizes((name) => (new Set(choices[name]).size === 1 ? choices[name][0] : "unknown"));
  const unsent = SIZES.filter((name) => stored && isUnsent(stored, next, paths[name], isRetagged));
  const least = leastOf(choices, unsent);
  const unknownSizes = SIZES.filter((name) => sizes[name] === "unknown");
  const doubts = unknownSizes.map((name) => unresolved(least, propertyOf(next, paths[name]), paths[name]));

  const unitTerm = propertyOf(next, "DesiredCapacityType");
  const unit = unitTerm === undefined ? undefined : (textOf(unitTerm) ?? "unknown");
  if (unit === "unknown") doubts.push(unresolved(ANY_SIZE, unitTerm, "DesiredCapacityType"));

  const outlivesCondition = stored !== undefined && retains(stored, "DeletionPolicy");
  if (next.exists !== true && !outlivesCondition) doubts.push(unresolved(ANY_SIZE, next.exists, "Condition"));

  const replacedBy: string[] = [];
  for (const [name, likeness] of old === "new" ? [] : replacersOf(stored, next)) {
    if (likeness === "differs") replacedBy.push(name);
    else if (!known.outlivesReplacement) doubts.push(possibleReplacement(next, name, likeness, least.replace));
  }
  return { rules, sizes, unit, ...known, doubts, unsent, replacedBy };
}

const retains = ({ entry }: Member, policy: string) =>
  choicesOf(termAt(entry, policy)).every((choice) => textOf(choice)?.startsWith("Retain"));

const propertyOf = ({ entry }: Member, path: string) => termAt(entry, `Properties.${path}`);

function unresolved(least: Doubt["least"], term: unknown, path: string): Doubt {
  // A value that a preview does not know yet is no problem: `up` will know it.
  if (hasUnknown(term)) return { least };
  const cause = `its size is unchecked, because the template's ${path} cannot be resolved`;
  const remedy = `write ${path} so that it follows from the template and its plain parameters`;
  return { least, problem: { cause, remedy } };
}

function possibleReplacement(member: Member, property: string, likeness: Likeness, start: number): Doubt {
  const least = { update: start, replace: start };
  if (likeness === "later") return { least };
  const otherwise = willReplace(member) ? ", or use a rolling update in place of WillReplace" : "";
  const cause = `its ${property} hangs on a value that the pack cannot compare, so CloudFormation may replace it by a smaller group`;
  const remedy = `set ${rulesOf(member).paths.desired} to at least the live size in the template${otherwise}`;
  return { least, problem: { cause, remedy } };
}

function isUnsent(old: Member, next: Member, path: string, isRetagged: boolean): boolean {
  // CloudFormation leaves a node group alone unless something of its own changes.
  if (next.type === "nodegroup") return !isRetagged && compareWithReferences(old, next, "Properties") === "same";
  const ignoresUnedited = isOn(next, "AutoScalingScheduledAction.IgnoreUnmodifiedGroupSizeProperties") === true;
  const isScheduled = old.hasSchedule && next.hasSchedule;
  if (!ignoresUnedited || !isScheduled) return false;
  return compare(propertyOf(old, path), propertyOf(next, path)) === "same";
}

/** AWS refuses a desired size outside the bounds, and without one it moves the group no lower than the max. */
function leastOf(choices: Record<SizeName, PlannedSize[]>, unsent: SizeName[]): Doubt["least"] {
  const stated = (name: SizeName, ifOmitted: number) =>
    Math.min(...choices[name].map((choice) => (choice === "unknown" ? 0 : (choice ?? ifOmitted))));
  const sent = (name: SizeName, ifOmitted: number) => (unsent.includes(name) ? ifOmitted : stated(name, ifOmitted));
  return {
    update: Math.max(sent("min", 0), sent("desired", sent("max", Infinity))),
    replace: Math.max(stated("min", 0), stated("desired", 0)),
  };
}
