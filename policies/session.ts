// What the policies of one pack share while the engine takes them through a stack.
import { storedPlaces } from "../core/match/in-state";
import type { Provider, Resource } from "../core/model/resource";
import { once, remember } from "../core/model/values";
import type { PolicyName } from "../core/model/waivers";
import { createFiles } from "./report/files";
import { createReport } from "./report";
import { type Preview, survey } from "../core/preview/survey";
import { createRun, type Settings } from "../core/run";
import { type PackHost, resourceReader } from "./engine";
import type { Config } from "./options";

export type Session = ReturnType<typeof createSession>;

export function createSession(host: PackHost) {
  const configs = new Map<PolicyName, Config>();
  // The engine shows each policy only its own options, at the stack's first resource. The run is needed after that.
  const run = once(() => createRun(host, configs.get("no-shrink-below-live")?.values as Settings | undefined));
  /** Each resource that can hold groups, as the resource hook saw it. */
  const program = new Map<string, Resource>();
  const prefetched = new Map<string, unknown>();
  let preview: Promise<Preview> | undefined;
  const report = createReport();
  const write = createFiles(host, report);
  // Replaces any report that an earlier run left.
  write("now");
  return {
    ...{ host, configs, run, program, report },
    toResource: resourceReader(),
    /** The policies that have reported a violation. If the run goes on, they are advisory. */
    violated: new Set<PolicyName>(),
    write: (when: Parameters<typeof write>[0]) => write(when, run()),
    preview: (resources: Resource[]) => (preview ??= survey(run(), resources, program)),

    /** Starts the export, and then the reads that it calls for, while the engine carries on. */
    prefetch(provider: Provider | undefined, policy: PolicyName): void {
      const start = async () => {
        const exported = run().state.get();
        run().aws.warmUp();
        for (const place of storedPlaces(run(), await exported, provider, policy)) void run().aws.read(place);
      };
      // Whatever goes wrong here happens again when the group is judged, and is reported then.
      remember(prefetched, `${policy} ${provider?.urn}`, () => start().catch(() => undefined));
    },
  };
}
