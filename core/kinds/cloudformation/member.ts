// What an update of its stack does to one group of a template.
import { ANY_SIZE, type Doubt, mapSizes, type PlannedSizes, type Problem, SIZES } from "../../model/plan";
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

/** `old` is the member in the stored template: "new" if that has none, "unread" if it cannot be read. */
export function groupOf(next: Member, old: Member | "new" | "unread", isRetagged = false): Omit<Group, "identity"> {
  const common = { part: next.id, locator: next.locator, isRetained: retains(next, "DeletionPolicy") };
  if (next.type === "nested")
    return { ...common, sizes: UNKNOWN_SIZES, doubts: [{ least: ANY_SIZE, problem: NESTED }] };

  const [paths, known] = [PATHS[next.type], typeof old === "object" ? old : undefined];
  const termOf = (member: Member, path: string) => termAt(member.entry, `Properties.${path}`);
  const choices = mapSizes((name) => choicesOf(termOf(next, paths[name])).map(sizeOf));
  const sizes = mapSizes((name) => (new Set(choices[name]).size === 1 ? choices[name][0] : "unknown"));
  const isSame = (path: string) => known !== undefined && compare(termOf(known, path), termOf(next, path)) === "same";
  const keepsUnedited =
    next.hasSchedule &&
    known?.hasSchedule &&
    isOn(next, "AutoScalingScheduledAction.IgnoreUnmodifiedGroupSizeProperties") === true;
  // CloudFormation leaves a node group alone unless something of its own changes.
  const isLeftAlone =
    next.type === "nodegroup" && known && !isRetagged && compareWithReferences(known, next, "Properties") === "same";
  const unsent = SIZES.filter((name) => isLeftAlone || (keepsUnedited && isSame(paths[name])));

  // AWS refuses a desired size outside the bounds, and without one it moves the group no lower than the max.
  const floor = (name: keyof PlannedSizes, omitted: number, isUpdate = true) =>
    isUpdate && unsent.includes(name)
      ? omitted
      : Math.min(...choices[name].map((it) => (it === "unknown" ? 0 : (it ?? omitted))));
  const least = {
    update: Math.max(floor("min", 0), floor("desired", floor("max", Infinity))),
    replace: Math.max(floor("min", 0, false), floor("desired", 0, false)),
  };
  const doubts: Doubt[] = [];
  const doubt = (least: Doubt["least"], isForLater: boolean, problem: Problem) =>
    doubts.push({ least, problem: isForLater ? undefined : problem });
  const unresolved = (path: string) => ({
    cause: `its size is unchecked, because the template's ${path} cannot be resolved`,
    remedy: `write ${path} so that it follows from the template and its plain parameters`,
  });
  for (const name of SIZES.filter((it) => sizes[it] === "unknown")) {
    doubt(least, hasUnknown(termOf(next, paths[name])), unresolved(paths[name]));
  }
  const unitTerm = termOf(next, "DesiredCapacityType");
  const unit = unitTerm === undefined || textOf(unitTerm) ? textOf(unitTerm) : "unknown";
  if (unit === "unknown") doubt(ANY_SIZE, hasUnknown(unitTerm), unresolved("DesiredCapacityType"));
  if (next.exists !== true && !(known && retains(known, "DeletionPolicy")))
    doubt(ANY_SIZE, hasUnknown(next.exists), unresolved("Condition"));

  const replacers = old === "new" ? [] : replacersOf(known, next);
  const replacedBy = replacers.filter(([, likeness]) => likeness === "differs").map(([name]) => name);
  const outlivesReplacement = retains(next, "UpdateReplacePolicy");
  for (const [name, likeness] of outlivesReplacement ? [] : replacers.filter(([it]) => !replacedBy.includes(it))) {
    const otherwise = willReplace(next) ? ", or use a rolling update in place of WillReplace" : "";
    doubt({ update: least.replace, replace: least.replace }, likeness === "later", {
      cause: `its ${name} hangs on a value that the pack cannot compare, so CloudFormation may replace it by a smaller group`,
      remedy: `set ${paths.desired} to at least the live size in the template${otherwise}`,
    });
  }
  return { ...common, sizes, unit, unsent, doubts, replacedBy, outlivesReplacement };
}
