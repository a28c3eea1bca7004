// The transform itself, which the engine calls for every resource of the stack.
import { transformKinds } from "../core/catalog";
import { scalableTarget } from "../core/kinds/scalable-target";
import { hasRecord } from "../core/model/program-record";
import { once, type Props } from "../core/model/values";
import { createRun, type Host, mayUpdateFollow, type Run } from "../core/run";
import { createHandover, noHandover } from "../core/stack/handover";
import { findCliListeningOn } from "../core/stack/process";
import { createEarlierGroupCheck } from "./earlier-groups";
import type { Transform } from "./engine/callback-server";
import type { Engine } from "./engine/client";
import { decode, decodeProps, encodeProps, withIgnoreChanges } from "./engine/protocol";
import { sourcesOfValue, unwrapped, wrappedSecretPaths } from "./engine/wrapped-values";
import { createExclusions } from "./exclusions";
import { keepGroup, type Registration } from "./keep-group";
import type { KeepRequest } from "./keep-request";
import { createLiveSizeReader } from "./live-size";
import { faultText, noStateText } from "./messages";
import { migrationFinder } from "./migrations";
import type { DeclaredGroup, Sources } from "./observe";
import { createRegistry, type Registered } from "./registry";
import { createStateSources } from "./state-sources";
import { createWatchers } from "./watchers";

/** A large state can take a minute to come from Pulumi Cloud, and the run stops without it. */
const EXPORT_SECONDS = 300;

export function createStackTransform(request: KeepRequest, engine: Engine) {
  const run = runOf(request);
  const sources = sourcesOf(run, engine);
  const watchers = createWatchers(run, engine);
  const { stops, newTargets } = watchers;
  const registry = createRegistry(request.address);
  const stateFor = migrationFinder(run, registry);
  const exclusions = createExclusions(request.except, sources, engine);
  const earlierGroups = createEarlierGroupCheck(sources, engine, stops, registry, exclusions.includes);

  // The end of a run also ends its exports.
  const stopWithoutState = once(async () => {
    if (await engine.isRunning()) await stops.stopRun(noStateText(sources.state.whyNone()));
  });

  /** Undefined for a group that is left to the program, and once the run has been stopped. */
  async function keep(
    registered: Registered,
    declared: DeclaredGroup,
    wrappedProps: Props,
  ): Promise<Registration | undefined> {
    const firstState = await sources.state.get();
    const state = firstState && (await stateFor(registered, firstState));
    const selves = state ? registry.storedSelves(registered, state) : [];
    // Where the parent is not shown, only the state has the whole URN.
    const storedUrn = registered.parent ? undefined : selves.find(({ name }) => name === declared.name)?.urn;
    const group = { ...declared, urn: storedUrn ?? declared.urn };
    // The record is there already if the program has asked for the transform twice.
    if (exclusions.includes(group) || hasRecord(group.options.ignoreChanges)) return undefined;
    if (state) return keepGroup(sources, watchers, engine, group, wrappedProps, selves);
    if (sources.run.cli.flags().command !== "destroy") await stopWithoutState();
    return undefined;
  }

  /** The engine can delete a resource whose transform fails, so a fault stops the run in another way. */
  async function afterFault(declared: DeclaredGroup): Promise<undefined> {
    await stops.stopRun(faultText(declared));
  }

  const transform: Transform = async ({ name, type, parent, ...encoded }) => {
    const options = decode("Options", encoded.options);
    const registered = { name, type, parent, aliases: options.aliases };
    const urn = registry.add(registered);
    if (type === "pulumi:providers:aws") sources.providers.set(urn, unwrapped(decodeProps(encoded.props)) as Props);
    if (type === scalableTarget.type) {
      const wrapped = decodeProps(encoded.props);
      const target = { urn, name, type, options, props: unwrapped(wrapped) as Props };
      await newTargets.noteTarget({ ...target, dependsOn: sourcesOfValue(wrapped.resourceId) });
    }
    const kind = transformKinds.get(type);
    if (!kind) return {};

    const wrappedProps = decodeProps(encoded.props);
    const props = unwrapped(wrappedProps) as Props;
    const declared = { urn, name, type, kind, options, props, secretPaths: wrappedSecretPaths(wrappedProps) };
    const registration = await keep(registered, declared, wrappedProps).catch(() => afterFault(declared));
    if (!registration) return {};
    return {
      props: registration.props && encodeProps(registration.props),
      options: withIgnoreChanges(encoded.options, registration.ignoreChanges),
    };
  };

  return {
    transform,
    checkEarlierGroups: () => earlierGroups.check(request),
    atRunEnd: async () => {
      sources.run.cli.stop();
      await exclusions.warnOfUnmatched();
    },
  };
}

function runOf({ address }: KeepRequest): Run {
  // Not by the monitor's port: Pulumi's Node host gives a program one of its own.
  const cliProcess = findCliListeningOn(address.engine);
  const host: Host = {
    mode: address.isPreview ? "preview" : "update",
    stack: `${address.organization}/${address.project}/${address.stack}`,
    cliProcess,
    env: cliProcess?.env ?? process.env,
    now: Date.now,
    timeLimit: { seconds: EXPORT_SECONDS },
    // A program with no group has no need of the state.
    exportsInBackground: true,
    // The transform has its own words for an export that fails.
    warn: () => undefined,
  };
  return createRun(host);
}

function sourcesOf(run: Run, engine: Engine): Sources {
  const { cliProcess } = run;
  const isPreview = run.mode === "preview";
  // The last size of a deleted group holds whatever is edited, so even a run whose CLI cannot be seen may take it.
  const hasUpdate = !isPreview || !cliProcess || mayUpdateFollow(run);
  const lastSizes = hasUpdate
    ? createHandover<number>(`transform ${run.stack}`, run.env, cliProcess)
    : noHandover<number>();
  // This clears what an earlier preview has left.
  if (isPreview) lastSizes.leave({});
  return {
    // The shell's region says nothing of the default provider's, which the stack's config can set.
    run: { ...run, env: {} },
    state: createStateSources(run, engine),
    aws: createLiveSizeReader(engine, isPreview),
    lastSizes,
    providers: new Map(),
  };
}
