// keepLiveSize() for Node.js programs, which serve the transform from their own process.
import type * as Pulumi from "@pulumi/pulumi";
import type { Client } from "@grpc/grpc-js";
import { setImmediate as nextTurn } from "node:timers/promises";
import { addressOf } from "./run-address";
import { serveTransform } from "./serve";

export interface KeepLiveSizeOptions {
  /** Groups to leave to the program: logical names or URNs, with `*` as a wildcard. */
  except?: string[];
}

const NOT_STARTED = "capacity-guard: keepLiveSize() could not be registered with the engine, and protects no group.";

/** Call it once, before the program creates its resources. */
export function keepLiveSize({ except = [] }: KeepLiveSizeOptions = {}): void {
  if (!Array.isArray(except) || except.some((pattern) => typeof pattern !== "string")) {
    throw new TypeError("keepLiveSize: except must be a list of logical names or URNs.");
  }
  const pulumi = programSdk();
  const monitor = addressOfClient(pulumi.runtime.getMonitor());
  const engine = addressOfClient(pulumi.runtime.getEngine());
  // A unit test under setMocks has no engine.
  if (!monitor || !engine) return;

  const address = {
    monitor,
    engine,
    organization: pulumi.getOrganization(),
    project: pulumi.getProject(),
    stack: pulumi.getStack(),
    isPreview: pulumi.runtime.isDryRun(),
  };
  // The program's own stack transforms go first, even those that it registers after this call.
  const ownTransforms = nextTurn().then(() => pulumi.runtime.awaitStackRegistrations());
  // A rejection would fail the registration of every resource, and an inline program would then have them deleted.
  const inPlace = serveTransform(address, except, { after: ownTransforms }).catch(
    () => void pulumi.log.error(NOT_STARTED),
  );
  holdResourcesUntil(pulumi, inPlace);
}

/** This package may have a copy of the SDK of its own, which would know nothing of the program's run. */
function programSdk(): typeof Pulumi {
  const paths = [require.main?.path ?? ".", process.cwd(), __dirname];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the path is known only now
  return require(require.resolve("@pulumi/pulumi", { paths })) as typeof Pulumi;
}

function addressOfClient(client: object | undefined): string | undefined {
  return client && "getChannel" in client ? addressOf((client as Client).getChannel().getTarget()) : undefined;
}

/** The SDK waits for a resource's dependencies before it registers it, and an empty list adds none. */
function holdResourcesUntil(pulumi: typeof Pulumi, inPlace: Promise<unknown>): void {
  let isHolding = true;
  const nothing = inPlace.then(() => {
    isHolding = false;
    return [];
  });
  pulumi.runtime.registerStackTransformation(({ props, opts }) => {
    if (!isHolding) return undefined;
    const own = opts.dependsOn ?? [];
    const dependsOn = [...(Array.isArray(own) ? own : [own]), nothing] as Pulumi.Input<Pulumi.Resource>[];
    return { props, opts: { ...opts, dependsOn } };
  });
}
