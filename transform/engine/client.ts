// The calls that the transform makes to the engine of its run.
import { Client, credentials } from "@grpc/grpc-js";
import { setTimeout as sleep } from "node:timers/promises";
import type { Props } from "../../core/model/values";
import { startPatientTimer } from "../../core/stack/patient-timer";
import type { RunAddress } from "../keep-request";
import { decode, decodeProps, encode, encodeProps, type Options } from "./protocol";
import { unwrapped } from "./wrapped-values";

/** The options that choose a resource's provider. */
export type ProviderChoice = Pick<Options, "provider" | "version" | "pluginDownloadUrl">;

export type Engine = ReturnType<typeof engineOver>;

export const DEADLINE_SECONDS = 20;

const SHUTDOWN_MILLISECONDS = 200;

const SEVERITIES = { warning: 2, error: 3 };

const CHANNEL_OPTIONS = {
  "grpc.max_receive_message_length": -1,
  "grpc.enable_http_proxy": 0,
  // A shared pool would hand this run the failed connection of an earlier engine that had the same port.
  "grpc.use_local_subchannel_pool": 1,
};

export class Timeout extends Error {}

/** A program's own clients will do, from whichever copy of gRPC. */
export type GrpcClient = Pick<Client, "makeUnaryRequest" | "close">;

function call(client: GrpcClient, method: string, request: Buffer, seconds = DEADLINE_SECONDS): Promise<Buffer> {
  const asItIs = (bytes: Buffer) => bytes;
  return new Promise((resolve, reject) => {
    const pending = client.makeUnaryRequest(`/pulumirpc.${method}`, asItIs, asItIs, request, (error, reply) => {
      cancelTimer();
      if (error) reject(error);
      else resolve(reply as Buffer);
    });
    const cancelTimer = startPatientTimer(seconds, () => {
      reject(new Timeout());
      pending.cancel();
    });
  });
}

export function connectToEngine(run: RunAddress): Engine {
  const connect = (address: string) => new Client(address, credentials.createInsecure(), CHANNEL_OPTIONS);
  return engineOver(connect(run.monitor), connect(run.engine), run);
}

export function engineOver(monitor: GrpcClient, logger: GrpcClient, run: Pick<RunAddress, "project" | "stack">) {
  return {
    async registerTransform(target: string, token: string): Promise<void> {
      // Without acceptsByteString, the engine fails any resource that has a string which is not UTF-8.
      const callback = encode("Callback", { target, token, acceptsByteString: true });
      await call(monitor, "ResourceMonitor/RegisterStackTransform", callback);
    },

    /** Calls a provider's function, and gives its result without wrappers. */
    async invoke(token: string, args: Props, choice?: ProviderChoice, seconds = DEADLINE_SECONDS): Promise<Props> {
      const request = encode("InvokeRequest", {
        token,
        args: encodeProps(args),
        provider: choice?.provider,
        version: choice?.version,
        pluginDownloadUrl: choice?.pluginDownloadUrl,
      });
      const reply = await call(monitor, "ResourceMonitor/Invoke", request, seconds);
      const { result, failures } = decode("InvokeResponse", reply);
      if (failures.length > 0) throw new Error("the provider rejected the arguments");
      return unwrapped(decodeProps(result)) as Props;
    },

    /**
     * False once the run is ending, for an error or a stop. The engine then cancels the calls that are under way, a moment
     * before it refuses new ones. An engine that is only slow still has to be stopped.
     */
    async isRunning(): Promise<boolean> {
      await sleep(SHUTDOWN_MILLISECONDS);
      return call(monitor, "ResourceMonitor/SupportsFeature", encode("Empty", {})).then(
        () => true,
        (error) => error instanceof Timeout,
      );
    },

    /** Whether the program has registered a resource so far. */
    isRegistered(urn: string): Promise<boolean> {
      return this.invoke("pulumi:pulumi:getResource", { urn }).then(
        () => true,
        () => false,
      );
    },

    /** Resolves once the engine has the line, so that a run which then stops has printed it. Never rejects. */
    async log(severity: keyof typeof SEVERITIES, text: string, urn?: string): Promise<void> {
      const request = encode("LogRequest", { severity: SEVERITIES[severity], message: `capacity-guard: ${text}`, urn });
      await call(logger, "Engine/Log", request).catch(() => undefined);
    },

    /**
     * Prints why, and asks to read a resource under a parent that does not exist. The engine then fails the run before
     * any deletion, even under --continue-on-error, and stores nothing of it. Resolves once it has.
     */
    async stopRun(why: string): Promise<void> {
      const prefix = `urn:pulumi:${run.stack}::${run.project}::capacity-guard:index:Stop`;
      // A resource of any other type would first be given a default provider.
      const type = "pulumi:providers:none";
      const name = "keepLiveSize";
      // The CLI prints resources in no fixed order, so only a line under the same one is sure to precede the engine's error.
      await this.log("error", why, `${prefix}$${type}::${name}`);
      const parent = `${prefix}::keepLiveSize() has stopped this run`;
      const request = encode("ReadRequest", { id: "none", type, name, parent });
      await call(monitor, "ResourceMonitor/ReadResource", request, Infinity).catch(() => undefined);
    },

    close(): void {
      monitor.close();
      logger.close();
    },
  };
}
