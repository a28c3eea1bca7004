// Any error ends an update between two steps. A group that has been deleted ahead of its replacement then stays deleted.
// This finds the groups that a block or a stop may strand in that way.
import { quickStoredGroups, type StoredGroup } from "../match/groups";
import { wasCascadePreviewed } from "../match/in-preview";
import { hasDependencies, type StoredResource } from "../model/resource";
import type { Run } from "../run";

export interface Stranded {
  group: StoredGroup;
  /** A later export shows that it has been deleted. */
  isDeleted: boolean;
  /** What it ran, where that was read. */
  size?: number;
}

/** A group that the engine goes on to delete before it creates the new one. `urn` is the program's, after any rename. */
export interface DeletedFirst {
  urn: string;
  group: StoredGroup;
  size?: number;
}

export function watchDeletions(run: Run) {
  const deletedFirst = new Map<string, DeletedFirst>();

  async function stranded(): Promise<Stranded[]> {
    const state = await run.state.get();
    if (!state || run.mode !== "update") return [];
    const mayBeDeleted = (stored: StoredResource) =>
      !stored.retainOnDelete && (deletedFirst.has(stored.urn) || hasDependencies(stored));
    const groups = [...state.resources.values()]
      .filter(mayBeDeleted)
      .flatMap((stored) => quickStoredGroups(run, stored));
    const candidates = groups.filter(({ kind, isStandIn }) => kind.ownsGroups && !isStandIn);
    // Pulumi Cloud need not show this update's steps. Then only this process and the preview know of them.
    const later = candidates.length > 0 ? await run.state.latest() : undefined;

    return candidates.flatMap((group) => {
      const stored = group.resource;
      const own = deletedFirst.get(stored.urn);
      const now = later?.resources.get(own?.urn ?? stored.urn) ?? later?.resources.get(stored.urn) ?? stored;
      const isDeleted = now.awaitsReplacement;
      const isBack = !isDeleted && now.created !== stored.created;
      const isUnderWay = own !== undefined || now.isBeingDeleted || wasCascadePreviewed(run, stored);
      const isStillServed = now.isLeftover || now.leftovers.length > 0;
      if (isBack || isStillServed || (!isDeleted && !isUnderWay)) return [];
      return [{ group: own?.group ?? group, isDeleted, size: own?.size }];
    });
  }

  return {
    noteDeletedFirst: (deletion: DeletedFirst) => void deletedFirst.set(deletion.group.resource.urn, deletion),
    stranded,
  };
}
