// What the Pulumi SDK knows of the run of a Node.js program.
import type * as Pulumi from "@pulumi/pulumi";
import { createRequire } from "node:module";
import { transformKinds } from "../core/catalog";
import type { GrpcClient } from "./engine/client";
import type { Earlier, KeepRequest } from "./keep-request";

export interface ProgramRun extends Omit<KeepRequest, "except"> {
  pulumi: typeof Pulumi;
  /** The program's own connections to the engine. */
  monitor: GrpcClient;
  logger: GrpcClient;
}

/** The SDK has no public way to ask for these. A connection's own target names the proxy, where there is one. */
interface SdkStore {
  settings: { options: { monitorAddr?: string; engineAddr?: string } };
  stackResource?: SdkResource;
}

interface SdkResource {
  __pulumiType?: string;
  __name?: string;
  __remote?: boolean;
  __childResources?: Set<SdkResource>;
}

const NO_RUN =
  "capacity-guard: keepLiveSize() finds no Pulumi run, and would protect no group. In an inline program, call it inside " +
  "the program's function. Otherwise a second copy of @pulumi/pulumi hides the run: see `npm ls @pulumi/pulumi`.";

/** A unit test under setMocks is "mocked". Throws where there is neither that nor a run. */
export function findProgramRun(): ProgramRun | "mocked" {
  // This package may have a copy of the SDK of its own, which would know nothing of the program's run.
  const paths = [require.main?.path ?? ".", process.cwd(), __dirname];
  const load = createRequire(require.resolve("@pulumi/pulumi", { paths }));
  const pulumi = load(".") as typeof Pulumi;
  const { settings, stackResource } = (load("./runtime/state") as { getStore(): SdkStore }).getStore();

  const monitor: object | undefined = pulumi.runtime.getMonitor();
  const logger: object | undefined = pulumi.runtime.getEngine();
  if (monitor && !("makeUnaryRequest" in monitor)) return "mocked";
  const { monitorAddr, engineAddr } = settings.options;
  if (!monitor || !monitorAddr || !engineAddr) throw withoutFrames(new pulumi.RunError(NO_RUN));

  return {
    pulumi,
    monitor: monitor as GrpcClient,
    logger: logger as GrpcClient,
    address: {
      monitor: monitorAddr,
      engine: engineAddr,
      organization: pulumi.getOrganization(),
      project: pulumi.getProject(),
      stack: pulumi.getStack(),
      isPreview: pulumi.runtime.isDryRun(),
    },
    earlier: declaredUnder(stackResource),
    isEarlierComplete: true,
  };
}

function declaredUnder(parent: SdkResource | undefined): Earlier[] {
  return [...(parent?.__childResources ?? [])].flatMap((child) => {
    const { __pulumiType: type = "", __name: name = "" } = child;
    // A remote component may hold groups that this process never sees.
    const own = transformKinds.has(type) || child.__remote ? [{ type, name }] : [];
    return [...own, ...declaredUnder(child)];
  });
}

/**
 * For an error that is thrown into the user's program. Pulumi colours its stack, and Node.js 20.20 loops on the frames of
 * Pulumi's own SDK until a string overflows. That would hold the message back for most of a minute.
 */
export function withoutFrames(error: Error): Error {
  error.stack = String(error);
  return error;
}
