// Serves the stand-in provider and inline programs to the real engine.
import * as grpc from "@grpc/grpc-js";
import { LanguageServer } from "@pulumi/pulumi/automation/server";
import { LanguageRuntimeService } from "@pulumi/pulumi/proto/language_grpc_pb";
import { ResourceProviderService } from "@pulumi/pulumi/proto/provider_grpc_pb";
import { ErrorResourceInitFailed } from "@pulumi/pulumi/proto/provider_pb";
import { Status } from "@pulumi/pulumi/proto/status_pb";
import { grpcClientOptions } from "@pulumi/pulumi/runtime/settings";
import { Struct } from "google-protobuf/google/protobuf/struct_pb";
import { execFile } from "node:child_process";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { PROVIDER_VERSION } from "./programs";
import { PartialFailure, Provider } from "./provider";

const from = (struct) => struct?.toJavaScript() ?? {};
const to = (object) => Struct.fromJavaScript(JSON.parse(JSON.stringify(object)));

async function serve(service, implementation) {
  const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
  server.addService(service, implementation);
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  return { port, stop: () => server.forceShutdown() };
}

// A blocked update ends with the program's last calls still out, and they fail as unhandled rejections at any time
// after. The SDK listens for those across the process, so one would fail the next program, or end a mocha worker.
const emit = process.emit.bind(process);
process.emit = (event, ...args) =>
  (event === "unhandledRejection" && /^(Error: )?(14 UNAVAILABLE|1 CANCELLED)/.test(args[0]?.message)) ||
  emit(event, ...args);

// Those calls also leave failed connections open, and gRPC shares connections across the process by address. A later
// engine that got the same port would seem down, and the SDK then ends the program in silence, with nothing registered.
grpcClientOptions["grpc.use_local_subchannel_pool"] = 1;

export async function serveProgram(program) {
  // The SDK keeps a stack trace for each of its promises, which under ts-node costs more than the engine's whole run.
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: 0, prepareStackTrace: undefined });
  const server = new LanguageServer(async () => void program());
  const runs = [];
  const run = server.run.bind(server);
  server.run = (call, callback) => runs.push(run(call, callback));
  const { port, stop } = await serve(LanguageRuntimeService, server);
  return {
    port,
    async stop() {
      await Promise.race([Promise.all(runs), sleep(5000, undefined, { ref: false })]);
      stop();
      Object.assign(Error, { stackTraceLimit, prepareStackTrace });
    },
  };
}

/** Runs a compiled program as Pulumi's hosts for Go, .NET and Java do: with its run in environment variables. */
export function serveCommand(command, options) {
  const { responseType: Plugins } = LanguageRuntimeService.getRequiredPlugins;
  const { responseType: Info } = LanguageRuntimeService.getPluginInfo;
  const { responseType: Result } = LanguageRuntimeService.run;
  return serve(LanguageRuntimeService, {
    getRequiredPlugins: (_, reply) => reply(null, new Plugins()),
    getPluginInfo: (_, reply) => reply(null, new Info()),
    run({ request }, reply) {
      const env = {
        ...options.env,
        PULUMI_MONITOR: request.getMonitorAddress(),
        PULUMI_ENGINE: request.getArgsList()[0],
        PULUMI_ORGANIZATION: request.getOrganization(),
        PULUMI_PROJECT: request.getProject(),
        PULUMI_STACK: request.getStack(),
        PULUMI_DRY_RUN: String(request.getDryrun()),
        PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().entries())),
        PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
      };
      execFile(command, { ...options, env }, (error) => reply(null, new Result().setError(error?.message ?? "")));
    },
  });
}

function withStoredState({ message, id, outputs }) {
  const detail = new ErrorResourceInitFailed().setId(id).setProperties(to(outputs)).setReasonsList([message]);
  const status = new Status();
  status.setCode(grpc.status.UNKNOWN);
  status.setMessage(message);
  status.addDetails().pack(detail.serializeBinary(), "pulumirpc.ErrorResourceInitFailed");
  const metadata = new grpc.Metadata();
  metadata.add("grpc-status-details-bin", Buffer.from(status.serializeBinary()));
  return { code: grpc.status.UNKNOWN, details: message, metadata };
}

// The raw service, because the SDK's provider host hides `preview` and `ignoreChanges`.
function providerService(provider) {
  const methods = {
    getPluginInfo: (_, reply) => reply.setVersion(PROVIDER_VERSION),
    cancel() {},
    checkConfig: (request, reply) => reply.setInputs(request.getNews()),
    diffConfig(request, reply) {
      const moved = from(request.getOlds()).region !== from(request.getNews()).region;
      if (moved) reply.setChanges(2).setReplacesList(["region"]);
    },
    configure(request, reply) {
      provider.configure(from(request.getArgs()));
      reply.setSupportspreview(true);
    },
    invoke: (r, reply) => reply.setReturn(to(provider.lookUp(from(r.getArgs())))),
    check(r, reply) {
      const failure = provider.failure(r.getUrn(), from(r.getNews()));
      if (failure) reply.addFailures().setReason(failure);
      reply.setInputs(to(provider.check(r.getUrn(), from(r.getOlds()), from(r.getNews()), r.getRandomseed_asU8())));
    },
    diff(r, reply) {
      const states = [r.getOldInputs(), r.getOlds(), r.getNews()].map(from);
      const diff = provider.diff(r.getUrn(), ...states, r.getIgnorechangesList());
      reply
        .setChanges(diff.changed.length > 0 ? 2 : 1)
        .setDiffsList(diff.changed)
        .setReplacesList(diff.replaces);
      reply.setDeletebeforereplace(diff.deleteBeforeReplace);
    },
    create(r, reply) {
      const { id, outputs } = provider.create(r.getUrn(), from(r.getProperties()), r.getPreview());
      reply.setId(id).setProperties(to(outputs));
    },
    update(r, reply) {
      const states = [r.getOlds(), r.getNews()].map(from);
      reply.setProperties(
        to(provider.update(r.getUrn(), r.getId(), ...states, r.getIgnorechangesList(), r.getPreview())),
      );
    },
    read(r, reply) {
      const outputs = provider.read(r.getUrn(), r.getId(), from(r.getProperties()));
      if (!outputs) return;
      reply.setId(r.getId()).setProperties(to(outputs));
      reply.setInputs(to(provider.refreshedInputs(from(r.getInputs()), outputs)));
    },
    delete: (r) => provider.delete(r.getId(), from(r.getProperties())),
  };
  const handler = (name) => (call, callback) => {
    try {
      const reply = new ResourceProviderService[name].responseType();
      methods[name](call.request, reply);
      callback(null, reply);
    } catch (error) {
      callback(error instanceof PartialFailure ? withStoredState(error) : error);
    }
  };
  return Object.fromEntries(Object.keys(methods).map((name) => [name, handler(name)]));
}

/** Each connection from plugins/provider.mjs gets a provider of its own, which lives as long as that plugin process. */
export const providerHost = (aws) =>
  createServer(async (socket) => {
    const { port, stop } = await serve(ResourceProviderService, providerService(new Provider(aws)));
    socket.on("error", stop).on("close", stop).resume().write(`${port}\n`);
  });
