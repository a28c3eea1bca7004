// What the policies of one pack share while the engine takes them through a stack.
import { changesInState, type RefreshHarm, refreshHarmsIn } from "../core/advice/refresh-harms";
import { check, type Verdict } from "../core/check";
import { placesYetToJudge } from "../core/match/in-aws";
import type { PolicyName } from "../core/model/policy-names";
import type { Provider, Resource } from "../core/model/resource";
import { once, remember } from "../core/model/values";
import { type Change, changeOf } from "../core/plan/change";
import { type Preview, survey } from "../core/preview/survey";
import { type Removal, removalsOf } from "../core/removals/removals";
import { watchDeletions } from "../core/removals/stranded";
import { watchUpdate } from "../core/removals/without-preview";
import { createRun, type Settings } from "../core/run";
import { type PackHost, resourceReader } from "./engine";
import type { Config } from "./options";
import { createReport } from "./report";
import { createFileWriter, type RunStage } from "./report/files";

export type Session = ReturnType<typeof createSession>;

export function createSession(host: PackHost) {
  const configs = new Map<PolicyName, Config>();
  // The engine shows each policy only its own options, at the stack's first resource. The run is needed after that.
  const run = once(() => createRun(host, configs.get("no-shrink-below-live")?.values as Settings | undefined));
  const program = new Map<string, Resource>();
  const changes = new Map<string, Promise<Change | undefined>>();
  const verdicts = new Map<Change, Promise<Verdict[]>>();
  const removals = new Map<PolicyName, Promise<Removal[]>>();
  const prefetches = new Map<string, Promise<void>>();
  const watch = once(() => watchUpdate(run()));
  let preview: Promise<Preview> | undefined;

  const report = createReport();
  const writeFiles = createFileWriter(host, report);
  // This replaces any report that an earlier run left.
  writeFiles("start");

  async function startReading(provider: Provider | undefined, policy: PolicyName): Promise<void> {
    const exported = run().state.get();
    run().aws.warmUp();
    for (const place of placesYetToJudge(run(), await exported, provider, policy)) void run().aws.read(place);
  }

  async function findRefreshHarms(): Promise<RefreshHarm[]> {
    const providers = [...program.values()].flatMap(({ provider }) => provider ?? []);
    const all = preview ? (await preview).changes : await changesInState(run(), providers);
    return refreshHarmsIn(run(), all);
  }

  return {
    host,
    configs,
    run,
    report,
    /** Each resource that can hold groups, as the resource hook saw it. */
    program,
    /** The same for each launch template. */
    templates: [] as Resource[],
    toResource: resourceReader(host),
    writeFiles: (stage: RunStage) => writeFiles(stage, run()),

    /** What `up` does to a resource. Like the next three, this is worked out once for all policies. */
    change: (resource: Resource) => remember(changes, resource.urn, () => changeOf(run(), resource)),
    verdicts: (change: Change, overview?: Preview) => remember(verdicts, change, () => check(run(), change, overview)),
    preview(resources: Resource[]): Promise<Preview> {
      preview ??= survey(run(), resources, program);
      return preview;
    },
    removals: (seen: Preview, policy: PolicyName) =>
      remember(removals, policy, () => removalsOf(run(), seen, [...program.values()], policy)),

    /** Undefined unless this is an update that may have had no preview. */
    watch,
    /** Tells that watch of a resource of any type, before the engine acts on it. */
    noteShown: async (resource: Resource, policy: PolicyName) => (await watch())?.noteShown(resource, policy),

    /** The groups that an update deletes ahead of their replacements. */
    deletions: once(() => watchDeletions(run())),

    refreshHarms: once(findRefreshHarms),
    /** Every policy reads the stack's waivers, and only the first to meet a faulty one reports it. */
    reportedErrors: new Set<string>(),

    /** Starts the export, and then the reads that it calls for, while the engine carries on. */
    prefetch(provider: Provider | undefined, policy: PolicyName): void {
      // Whatever goes wrong here happens again when the group is judged, and is reported then.
      const start = () => startReading(provider, policy).catch(() => undefined);
      void remember(prefetches, `${policy} ${provider?.urn}`, start);
    },
  };
}
