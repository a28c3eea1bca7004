// What an update of its stack does to one group of a template.
import { ANY_SIZE, type Doubt, mapSizes, type PlannedSizes, type SizeName, SIZES } from "../../model/plan";
import { hasUnknown, textOf } from "../../model/values";
import { type Group, sizeOf } from "../kind";
import type { Member } from "./contents";
import { compareWithReferences, isOn, replacersOf, willReplace } from "./replacement";
import { choicesOf, compare, termAt } from "./terms";

export const PATHS = {
  asg: { min: "MinSize", max: "MaxSize", desired: "DesiredCapacity" },
  nodegroup: { min: "ScalingConfig.MinSize", max: "ScalingConfig.MaxSize", desired: "ScalingConfig.DesiredSize" },
};

export const UNKNOWN_SIZES: PlannedSizes = mapSizes(() => "unknown");

const NESTED = {
  cause: "it is unchecked, because the pack does not download a nested stack's template",
  remedy: "move the groups out of the nested stack, or check that template by hand and waive this",
};

const retains = ({ entry }: Member, policy: string) =>
  choicesOf(termAt(entry, policy)).every((it) => textOf(it)?.startsWith("Retain"));

const propertyOf = ({ entry }: Member, path: string) => termAt(entry, `Properties.${path}`);

/** A value that a preview does not know yet is no problem: `up` will know it. */
const unresolved = (least: Doubt["least"], term: unknown, path: string): Doubt => ({
  least,
  problem: hasUnknown(term)
    ? undefined
    : {
        cause: `its size is unchecked, because the template's ${path} cannot be resolved`,
        remedy: `write ${path} so that it follows from the template and its plain parameters`,
      },
});

/** `old` is the member in the stored template: "new" if that has none, "unread" if it cannot be read. */
export function groupOf(next: Member, old: Member | "new" | "unread", isRetagged = false): Omit<Group, "identity"> {
  const common = { part: next.id, locator: next.locator, isRetained: retains(next, "DeletionPolicy") };
  if (next.type === "nested")
    return { ...common, sizes: UNKNOWN_SIZES, doubts: [{ least: ANY_SIZE, problem: NESTED }] };

  const [paths, stored] = [PATHS[next.type], typeof old === "object" ? old : undefined];
  const choices = mapSizes((name) => choicesOf(propertyOf(next, paths[name])).map(sizeOf));
  const sizes = mapSizes((name) => (new Set(choices[name]).size === 1 ? choices[name][0] : "unknown"));
  const unsent = SIZES.filter((name) => stored && isUnsent(stored, next, paths[name], isRetagged));
  const least = leastOf(choices, unsent);
  const doubts = SIZES.filter((name) => sizes[name] === "unknown").map((name) =>
    unresolved(least, propertyOf(next, paths[name]), paths[name]),
  );

  const unitTerm = propertyOf(next, "DesiredCapacityType");
  const unit = unitTerm === undefined ? undefined : (textOf(unitTerm) ?? "unknown");
  if (unit === "unknown") doubts.push(unresolved(ANY_SIZE, unitTerm, "DesiredCapacityType"));
  if (next.exists !== true && !(stored && retains(stored, "DeletionPolicy")))
    doubts.push(unresolved(ANY_SIZE, next.exists, "Condition"));

  const replacers = old === "new" ? [] : replacersOf(stored, next);
  const replacedBy = replacers.filter(([, likeness]) => likeness === "differs").map(([name]) => name);
  const outlivesReplacement = retains(next, "UpdateReplacePolicy");
  for (const [name, likeness] of replacers) {
    if (likeness === "differs" || outlivesReplacement) continue;
    const otherwise = willReplace(next) ? ", or use a rolling update in place of WillReplace" : "";
    const problem = {
      cause: `its ${name} hangs on a value that the pack cannot compare, so CloudFormation may replace it by a smaller group`,
      remedy: `set ${paths.desired} to at least the live size in the template${otherwise}`,
    };
    doubts.push({ least: { ...least, update: least.replace }, problem: likeness === "later" ? undefined : problem });
  }
  return { ...common, sizes, unit, unsent, doubts, replacedBy, outlivesReplacement };
}

function isUnsent(old: Member, next: Member, path: string, isRetagged: boolean): boolean {
  // CloudFormation leaves a node group alone unless something of its own changes.
  if (next.type === "nodegroup") return !isRetagged && compareWithReferences(old, next, "Properties") === "same";
  const keepsUnedited = isOn(next, "AutoScalingScheduledAction.IgnoreUnmodifiedGroupSizeProperties") === true;
  return (
    keepsUnedited &&
    old.hasSchedule &&
    next.hasSchedule &&
    compare(propertyOf(old, path), propertyOf(next, path)) === "same"
  );
}

/** AWS refuses a desired size outside the bounds, and without one it moves the group no lower than the max. */
function leastOf(choices: Record<SizeName, PlannedSizes[SizeName][]>, unsent: SizeName[]): Doubt["least"] {
  const stated = (name: SizeName, omitted: number) =>
    Math.min(...choices[name].map((it) => (it === "unknown" ? 0 : (it ?? omitted))));
  const sent = (name: SizeName, omitted: number) => (unsent.includes(name) ? omitted : stated(name, omitted));
  return {
    update: Math.max(sent("min", 0), sent("desired", sent("max", Infinity))),
    replace: Math.max(stated("min", 0), stated("desired", 0)),
  };
}
