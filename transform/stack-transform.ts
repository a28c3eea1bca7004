// The transform itself, which the engine calls for every resource of the stack.
import { transformKinds } from "../core/kinds";
import { hasRecord } from "../core/model/program-record";
import type { Props } from "../core/model/values";
import { createRun } from "../core/run";
import { createHandover } from "../core/stack/handover";
import { findCliListeningOn } from "../core/stack/process";
import type { Transform } from "./engine/callback-server";
import type { Engine } from "./engine/client";
import { decode, decodeProps, encodeProps, withIgnoreChanges } from "./engine/protocol";
import { unwrapped } from "./engine/wrapped-values";
import { createExceptions } from "./exceptions";
import { ignoreList } from "./ignore-list";
import { keepGroup, type Registration } from "./keep-group";
import { createLiveSizeReader } from "./live-size";
import { onlyIgnoredText } from "./notices";
import type { RunAddress } from "./run-address";
import type { Declared, Sources } from "./situation";
import { createStateSources } from "./state-sources";
import { createRegistry, type Registered } from "./registry";

export function createStackTransform(address: RunAddress, engine: Engine, except: string[]) {
  const sources = sourcesOf(address, engine);
  const registry = createRegistry(address);
  const exceptions = createExceptions(except, sources, engine);

  /** Undefined for a group that is left to the program. */
  async function keep(
    registered: Registered,
    declared: Declared,
    wrappedProps: Props,
  ): Promise<Registration | undefined> {
    const state = await sources.state.get();
    const selves = state && registry.storedSelves(registered, state);
    // Where the parent is not shown, only the state has the whole URN.
    const storedUrn = registered.parent ? undefined : selves?.find(({ name }) => name === declared.name)?.urn;
    const group = { ...declared, urn: storedUrn ?? declared.urn };
    // The record is there already if the program has asked for the transform twice.
    if (exceptions.includes(group) || hasRecord(group.options.ignoreChanges)) return undefined;
    return keepGroup(sources, engine, group, wrappedProps, selves);
  }

  /** The engine can delete a resource whose transform fails, so a fault leaves the size ignored instead. */
  async function afterFault(declared: Declared): Promise<Registration> {
    await engine.log("warning", onlyIgnoredText(declared, "fault"));
    const noRecord = { latest: {}, earlier: {} };
    return { ignoreChanges: ignoreList(declared.kind, declared.options.ignoreChanges, true, noRecord) };
  }

  const transform: Transform = async (request) => {
    const { name, type, parent } = request;
    const options = decode("Options", request.options);
    const registered = { name, type, parent, aliases: options.aliases };
    const urn = registry.add(registered);
    if (type === "pulumi:providers:aws") sources.providers.set(urn, unwrapped(decodeProps(request.props)) as Props);
    const kind = transformKinds.get(type);
    if (!kind) return {};

    const wrappedProps = decodeProps(request.props);
    const declared = { urn, name, type, kind, options, props: unwrapped(wrappedProps) as Props };
    const registration = await keep(registered, declared, wrappedProps).catch(() => afterFault(declared));
    if (!registration) return {};
    return {
      props: registration.props && encodeProps(registration.props),
      options: withIgnoreChanges(request.options, registration.ignoreChanges),
    };
  };

  return { transform, atRunEnd: exceptions.warnOfUnmatched };
}

function sourcesOf(address: RunAddress, engine: Engine): Sources {
  const cliProcess = findCliListeningOn(address.monitor);
  const run = createRun({
    mode: address.isPreview ? "preview" : "update",
    stack: `${address.organization}/${address.project}/${address.stack}`,
    cliProcess,
    env: cliProcess?.env ?? process.env,
    now: Date.now,
    // The engine stands in for an export that fails.
    warn: () => undefined,
  });
  const lastSizes = createHandover<number>(
    `transform ${run.stack} ${cliProcess?.folder}`,
    run.env,
    () => run.cli.flags().command,
    run.now,
  );
  // This clears what an earlier preview has left.
  if (address.isPreview) lastSizes.leave({});
  return {
    // The shell's region says nothing of the default provider's, which the stack's config can set.
    run: { ...run, env: {} },
    state: createStateSources(run, engine),
    readLiveSize: createLiveSizeReader(engine, address.isPreview),
    lastSizes,
    providers: new Map(),
  };
}
