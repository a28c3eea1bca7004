// Works out whether the engine leaves a group alone, updates it or replaces it.
import type { Action, Cascade } from "../model/plan";
import type { Previewed } from "../model/previewed";
import type { Run } from "../run";
import { certainCauses, possibleCauses } from "./causes";
import { type Change, hasUnseenRefresh, type Pair } from "./change";

/** `previewed` is what this update's own preview saw. */
export function actionOf(
  run: Run,
  change: Change,
  pair: Pair,
  previewed: Previewed | undefined,
  cascade: Cascade | undefined,
): Action {
  const { causes, effect } = change;
  const { atRest } = pair.group.rules;
  if (run.mode === "analyze") return atRest;
  if (change.isLeftOut) return "left-out";
  if (cascade || causesInTemplate(change, pair).length > 0) return "replace";
  if (isResourceReplaced(change, pair, previewed)) {
    // A preview plans a replacement for an input that it does not know, though that may turn out unchanged.
    const isUncertain = causes.unknownInputs.length > 0 && possibleCauses(causes).length === 0;
    return isUncertain ? "update-or-replace" : "replace";
  }

  const hasNoPreview = run.mode === "update" && !previewed;
  if (hasNoPreview && possibleCauses(causes).length > 0) return "update-or-replace";
  if (effect !== "untouched") return "update";
  return atRest === "none" && hasUnseenRefresh(run) ? "none-or-update" : atRest;
}

/** A preview's plan is the truth. Without one, a replacement is inferred from the state. */
export function isResourceReplaced(change: Change, { stored }: Pair, previewed: Previewed | undefined): boolean {
  const { kind, planned, causes } = change;
  if (planned.status !== "unseen") return planned.status === "created";
  // A new scalable target acts on its service just as one that replaces another does.
  if (!kind.ownsGroups && !stored) return true;
  // The newest group has been deleted already, and the next one takes the place of an older one.
  if (stored?.resource.awaitsReplacement && stored.resource.leftovers.length > 0) return true;
  // Where the update cannot compare an input, it goes by its preview.
  if (typeof previewed === "object" && causes.doubtfulInputs.length > 0) return true;
  return certainCauses(causes).length > 0 && previewed !== "in-place";
}

/** What replaces the group inside a CloudFormation stack that is itself only updated. */
export const causesInTemplate = ({ effect }: Change, { group }: Pair): string[] =>
  effect === "untouched" ? [] : (group.replacedBy ?? []);
