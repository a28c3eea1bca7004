// A component's `stateMigrations` can give its groups new URNs with no alias, and a transform is not shown that option.
// The engine stores the new URNs as it registers the component, so in an update a new export tells such a group from a
// new one. Exports are slow, and can fail during an update, so one is made only while a stored group is unaccounted for.
import { setTimeout as sleep } from "node:timers/promises";
import type { State } from "../core/model/resource";
import { once, remember } from "../core/model/values";
import type { Run } from "../core/run";
import type { Registered, Registry } from "./registry";

/** The stored groups of the same component are mostly registered at the same moment. A run waits for them once, this long. */
const WAIT_MILLISECONDS = 1000;
const MILLISECONDS_BETWEEN_LOOKS = 50;

export function migrationFinder(run: Run, registry: Registry) {
  // Every component above a group has been registered by now, so one export serves all groups of one parent.
  const exportsByParent = new Map<string, Promise<State | undefined>>();
  const endOfWait = once(() => performance.now() + WAIT_MILLISECONDS);

  /** The state in which to look for this group. Undefined if it may have been migrated, and the export has failed. */
  return async function stateFor(group: Registered, first: State): Promise<State | undefined> {
    if (run.mode !== "update" || run.cli.flags().command === "destroy") return first;
    const mayBeMigrated = () => registry.mayBeMigrated(group, first);
    while (mayBeMigrated() && performance.now() < endOfWait()) await sleep(MILLISECONDS_BETWEEN_LOOKS);
    if (!mayBeMigrated()) return first;
    const later = await remember(exportsByParent, group.parent, () => run.state.latest());
    return later ?? (mayBeMigrated() ? undefined : first);
  };
}
