// The calls that the transform makes to the engine of its run.
import { Client, credentials, type ServiceError, status } from "@grpc/grpc-js";
import { at, type Props } from "../../core/model/values";
import { decode, decodeProps, encode, encodeProps, type Options } from "./messages";
import { unwrapped } from "./wrapped-values";

/** What a program is told of its run. Each address is `<host>:<port>`. */
export interface RunAddress {
  monitor: string;
  engine: string;
  organization: string;
  project: string;
  stack: string;
  isPreview: boolean;
}

/** The options that choose a resource's provider. */
export type ProviderChoice = Pick<Options, "provider" | "version" | "pluginDownloadUrl">;

export type Engine = ReturnType<typeof connectToEngine>;

export const DEADLINE_SECONDS = 20;

const SEVERITIES = { warning: 2, error: 3 };

const CHANNEL_OPTIONS = {
  "grpc.max_receive_message_length": -1,
  "grpc.enable_http_proxy": 0,
  // A shared pool would hand this run the failed connection of an earlier engine that had the same port.
  "grpc.use_local_subchannel_pool": 1,
};

export const isTimeout = (error: unknown): boolean => at(error, "code") === status.DEADLINE_EXCEEDED;

/** Takes the scheme off the target of a gRPC channel, such as `dns:///127.0.0.1:50051`. */
export const addressOf = (target: string): string => target.replace(/^dns:\/*/, "");

function call(client: Client, method: string, request: Buffer): Promise<Buffer> {
  const asItIs = (bytes: Buffer) => bytes;
  const options = { deadline: Date.now() + DEADLINE_SECONDS * 1000 };
  return new Promise((resolve, reject) => {
    const settle = (error: ServiceError | null, reply?: Buffer) => (error ? reject(error) : resolve(reply as Buffer));
    client.makeUnaryRequest(`/pulumirpc.${method}`, asItIs, asItIs, request, options, settle);
  });
}

export function connectToEngine(run: RunAddress) {
  const monitor = new Client(run.monitor, credentials.createInsecure(), CHANNEL_OPTIONS);
  const logger = new Client(run.engine, credentials.createInsecure(), CHANNEL_OPTIONS);
  return {
    async registerTransform(target: string, token: string): Promise<void> {
      // Without acceptsByteString, the engine fails any resource that has a string which is not UTF-8.
      const callback = encode("Callback", { target, token, acceptsByteString: true });
      await call(monitor, "ResourceMonitor/RegisterStackTransform", callback);
    },

    /** Calls a provider's function, and gives its result without wrappers. */
    async invoke(token: string, args: Props, choice?: ProviderChoice): Promise<Props> {
      const request = encode("InvokeRequest", {
        token,
        args: encodeProps(args),
        provider: choice?.provider,
        version: choice?.version,
        pluginDownloadUrl: choice?.pluginDownloadUrl,
      });
      const { result, failures } = decode("InvokeResponse", await call(monitor, "ResourceMonitor/Invoke", request));
      if (failures.length > 0) throw new Error("the provider rejected the arguments");
      return unwrapped(decodeProps(result)) as Props;
    },

    /** Resolves once the engine has the line, so that a run which then stops has printed it. Never rejects. */
    async log(severity: keyof typeof SEVERITIES, text: string): Promise<void> {
      const request = encode("LogRequest", { severity: SEVERITIES[severity], message: `capacity-guard: ${text}` });
      await call(logger, "Engine/Log", request).catch(() => undefined);
    },

    close(): void {
      monitor.close();
      logger.close();
    },
  };
}
