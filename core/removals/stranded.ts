// Any error ends an update between two steps. A group that has been deleted ahead of its replacement then stays deleted.
// This finds the groups that a block or a stop may strand in that way.
import { deletionSoFar } from "../match/deleted";
import { quickStoredGroups, type StoredGroup } from "../match/groups";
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

  async function stranded(isWorthAnExport = true): Promise<Stranded[]> {
    const state = await run.state.get();
    if (!state || run.mode !== "update") return [];
    const mayBeDeleted = (stored: StoredResource) =>
      !stored.retainOnDelete && (deletedFirst.has(stored.urn) || hasDependencies(stored));
    const groups = [...state.resources.values()]
      .filter(mayBeDeleted)
      .flatMap((stored) => quickStoredGroups(run, stored));
    const candidates = groups.filter(({ kind, isStandIn }) => kind.ownsGroups && !isStandIn);
    const later = isWorthAnExport && candidates.length > 0 ? await run.state.latest() : undefined;

    return candidates.flatMap((group) => {
      const own = deletedFirst.get(group.resource.urn);
      const deletion = deletionSoFar(run, group.resource, later, own?.urn);
      return deletion === "runs"
        ? []
        : [{ group: own?.group ?? group, isDeleted: deletion === "deleted", size: own?.size }];
    });
  }

  return {
    noteDeletedFirst: (deletion: DeletedFirst) => void deletedFirst.set(deletion.group.resource.urn, deletion),
    stranded,
  };
}
