// The steps for a group that is replaced.
import type { Verdict } from "../../check";
import { known, type Sizes } from "../../model/sizes";
import { raiseMax, REFRESH, RUN_AGAIN, undoLowering } from "./steps";

export function replacementSteps(verdict: Verdict, live: Sizes): string[] {
  const { plan, group } = verdict;
  const { start } = plan.replacement;
  const least = Math.max(live.desired, known(start.min) ?? 0);
  const max = known(start.max) ?? Infinity;
  const size = known(start.desired ?? start.min);
  const startsWell = size !== undefined && least <= size && size <= max;

  const steps = [orderStep(verdict)];
  if (!startsWell) steps.push(startStep(verdict, least, max));
  if (max < least) steps.push(raiseMax(verdict, least));
  // Before CLI 3.249, a new group starts at the old input of a nested size that is ignored.
  const ignoresNestedSize = plan.ignored.desired && group.rules.paths.desired.includes(".");
  const mayStartAtOldInput = ignoresNestedSize && start.desired === group.sizes.desired;
  if (!startsWell && mayStartAtOldInput) steps.push(`${REFRESH} if the CLI is older than 3.249`);
  return steps.filter((step) => step !== undefined);
}

/** How to have the new group created before the old one is deleted. */
function orderStep({ code, plan, group }: Verdict): string | undefined {
  const { nameKey, deletesFirst } = group.kind;
  const removeName = `remove the explicit ${nameKey} so that the new group can be created first`;
  if (code === "name-taken") return removeName;
  if (code === "deleted-with-dependency") {
    return "have that resource created first, by removing its explicit name or its deleteBeforeReplace option";
  }
  if (code !== "delete-first") return undefined;
  if (group.resource.deleteBeforeReplace) return "remove the deleteBeforeReplace option";
  const needsOption = plan.replacement.causes.includes(nameKey) || deletesFirst === "always";
  return needsOption ? `set the option deleteBeforeReplace: false, with a new or automatic ${nameKey}` : removeName;
}

function startStep(verdict: Verdict, least: number, max: number): string | undefined {
  const { plan, group } = verdict;
  if (!plan.isManagedByTransform) return group.rules.wording.startFix(group.resource.urn, least);
  // keepLiveSize() starts a replacement at the live size. Only an old CLI drops that size where it is ignored.
  const hasSentLiveSize = !plan.ignored.desired && max >= least;
  return undoLowering(verdict) ?? (hasSentLiveSize ? RUN_AGAIN : undefined);
}
