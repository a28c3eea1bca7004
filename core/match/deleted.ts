// Whether Pulumi itself has deleted a stored group, ahead of its replacement. To block that group would keep it gone.
// The state says so for an earlier update. This update deletes a group that depends on a replaced resource before it
// shows the group to anyone, and only a later export can tell.
import type { Live } from "../model/live";
import type { Plan } from "../model/plan";
import { hasDependencies, type State, type StoredResource } from "../model/resource";
import type { Run } from "../run";
import { wasCascadePreviewed } from "./in-preview";

export const mayBeDeletedUnseen = (run: Run, stored: StoredResource): boolean =>
  run.mode === "update" && !stored.awaitsReplacement && hasDependencies(stored);

/** The state's last entry for a group that has been deleted. An export is slow, so the caller says if it is worth one. */
export async function deletedSelf(
  run: Run,
  stored: StoredResource,
  isWorthAnExport: boolean,
): Promise<StoredResource | undefined> {
  if (stored.awaitsReplacement) return stored;
  const later = isWorthAnExport && mayBeDeletedUnseen(run, stored) ? await run.state.latest() : undefined;
  if (!later) return undefined;
  const self = later.resources.get(stored.urn);
  if (self) return self.awaitsReplacement ? self : undefined;
  // This update's refresh has dropped it.
  return run.cli.flags().refresh === "no" ? undefined : stored;
}

/** The same question for a group that AWS cannot show. Its plan can answer where an export lags. */
export async function isDeletedByPulumi(run: Run, stored: StoredResource, plan: Plan, live: Live): Promise<boolean> {
  const { cascade } = plan.replacement;
  const isNotInAws = live.status === "unconfirmed";
  // A name's shape only hints at a cascade, and so does a preview of a program that may have been edited since.
  const isSeenByOwnPreview = cascade?.origin !== undefined && run.cli.flags().command === "up";
  if (run.mode === "update" && (isSeenByOwnPreview || (cascade && isNotInAws))) return true;
  return (await deletedSelf(run, stored, isNotInAws || plan.action === "replace")) !== undefined;
}

/**
 * The same question as an update stops, when the group may be back already. `passedAs` is the program's URN for a group
 * that this process has let the engine delete first. A `later` export need not show this update's steps.
 */
export function deletionSoFar(
  run: Run,
  stored: StoredResource,
  later: State | undefined,
  passedAs: string | undefined,
): "deleted" | "may-be-deleted" | "runs" {
  const now = later?.resources.get(passedAs ?? stored.urn) ?? later?.resources.get(stored.urn) ?? stored;
  const isStillServed = now.isLeftover || now.leftovers.length > 0;
  if (isStillServed) return "runs";
  if (now.awaitsReplacement) return "deleted";
  const isBack = now.created !== stored.created;
  const isUnderWay = passedAs !== undefined || now.isBeingDeleted || wasCascadePreviewed(run, stored);
  return isUnderWay && !isBack ? "may-be-deleted" : "runs";
}
