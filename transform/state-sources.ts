// The stored state as a transform can get it. Only the CLI's export has the record. The engine has the outputs alone.
import { transformKinds } from "../core/catalog";
import { isForeignState, sightingsByEngine } from "../core/match/foreign-state";
import { withOldInputs } from "../core/model/property-path";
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
    if (exported && run.cliProcess?.isExact) return exported;
    const shown = await fromEngine();
    if (!shown) return exported;
    const groups = [...shown.resources.values()].filter(({ type }) => transformKinds.has(type));
    // A stack with no groups has no record to lose.
    if (groups.length === 0) return shown;
    // An inline program can give its CLI another backend than this process has.
    return exported && !(await isForeignState(sightingsByEngine(groups, exported))) ? exported : undefined;
  }

  // The export runs while the program starts.
  const state = load().catch(() => undefined);

  return {
    /** The export does not keep the program alive, so a timer does while it is awaited. */
    get(): Promise<State | undefined> {
      const keepAlive = setInterval(() => undefined, 60_000);
      return state.finally(() => clearInterval(keepAlive));
    },
    /** The same, for a caller that the program need not wait for. */
    inBackground: state,
    whyNone: () => run.state.error() ?? "the export has failed, or is from another backend than this run's",

    /** Only the outputs can be had decrypted, so they stand in for each input that is a secret. */
    async decrypted(stored: StoredResource): Promise<StoredResource> {
      if (!hasUnknown(stored.outputs)) return stored;
      const outputs = (await fromEngine())?.resources.get(stored.urn)?.outputs;
      return outputs
        ? { ...stored, inputs: withOldInputs(stored.inputs, outputs, stored.secretPaths), outputs }
        : stored;
    },
  };
}
