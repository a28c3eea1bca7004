// A stop ends an update wherever it is. This names each group that is then left deleted, halfway through its replacement.
import { strandedMessage } from "../core/output/stranded-message";
import { type DeletedFirst, watchDeletions } from "../core/removals/stranded";
import type { Run } from "../core/run";
import type { Engine } from "./engine/client";

export type Stops = ReturnType<typeof createStops>;

export function createStops(run: Run, engine: Engine) {
  const deletions = watchDeletions(run);
  const named = new Set<string>();
  let isStopping = false;

  /** Call this before the engine learns of a stop, since it prints nothing after that. */
  async function nameStranded(isWorthAnExport = true): Promise<void> {
    isStopping = true;
    const stranded = (await deletions.stranded(isWorthAnExport)).filter(({ group }) => !named.has(group.resource.urn));
    for (const { group } of stranded) named.add(group.resource.urn);
    if (stranded.length > 0) await engine.log("warning", strandedMessage(stranded));
  }

  return {
    nameStranded,

    /** The engine may still take up a group that is registered just after a stop. */
    async noteDeletedFirst(deletion: DeletedFirst): Promise<void> {
      deletions.noteDeletedFirst(deletion);
      if (isStopping) await nameStranded();
    },

    async stopRun(why: string): Promise<void> {
      await nameStranded();
      await engine.stopRun(why);
    },

    /** For a group that the transform cannot hold back. The engine could update it in the time that an export takes. */
    async stopRunAtOnce(why: string): Promise<void> {
      await nameStranded(false);
      await engine.stopRun(why);
    },
  };
}
