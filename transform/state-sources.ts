// The stored state as a transform can get it: from the CLI's export, and from the engine, which has no inputs or options.
import { kinds } from "../core/kinds";
import type { State, StoredResource } from "../core/model/resource";
import { at, hasUnknown, isObject, once, type Props } from "../core/model/values";
import { isWanted, type Run } from "../core/run";
import { toState } from "../core/stack/deployment";
import type { Engine } from "./engine/client";

export type StateSources = ReturnType<typeof createStateSources>;

export function createStateSources(run: Run, engine: Engine) {
  const { stack = "" } = run;

  const fromEngine = once(async (): Promise<State | undefined> => {
    const reply = await engine.invoke("pulumi:pulumi:readStackResourceOutputs", { stackName: stack }).catch(() => ({}));
    const outputs = at(reply, "outputs");
    if (!isObject(outputs)) return undefined;
    const resources = Object.entries(outputs).map(([urn, entry]) => ({ ...(entry as Props), urn }));
    return toState({ deployment: { resources } }, stack, isWanted);
  });

  async function load(): Promise<State | undefined> {
    const exported = await run.state.get();
    if (exported && run.cliProcess) return exported;
    // An inline program can give its CLI another backend than this process has, so the engine must agree with the export.
    const shown = await fromEngine();
    if (!exported || !shown) return exported ?? shown;
    return groupIds(exported) === groupIds(shown) ? exported : shown;
  }

  // The export runs while the program starts.
  const state = load().catch(() => undefined);

  return {
    get: () => state,

    /** Only the outputs can be had decrypted. */
    async decrypted(stored: StoredResource): Promise<StoredResource> {
      if (!hasUnknown(stored.outputs)) return stored;
      const outputs = (await fromEngine())?.resources.get(stored.urn)?.outputs;
      return outputs ? { ...stored, outputs } : stored;
    },

    /** A group that this very update has deleted ahead of a resource that it depends on, as a new export has it. */
    async deletedByNow(stored: StoredResource): Promise<StoredResource | undefined> {
      const hasDependencies = Object.values(stored.propertyDependencies).flat().length > 0;
      if (run.mode !== "update" || !hasDependencies) return undefined;
      const current = (await run.state.latest())?.resources.get(stored.urn);
      return current?.awaitsReplacement ? current : undefined;
    },
  };
}

function groupIds(state: State): string {
  const groups = [...state.resources.values()].filter(({ type }) => kinds.has(type));
  const ids = groups.map(({ urn, outputs }) => `${urn} ${String(outputs.id)}`);
  return ids.sort().join("\n");
}
