// keepLiveSize() for Node.js programs, which serve the transform from their own process.
import type * as Pulumi from "@pulumi/pulumi";
import { setImmediate as nextTurn } from "node:timers/promises";
import { whyNodeIsTooOld } from "../core/node-version";
import { engineOver } from "./engine/client";
import { findProgramRun, withoutFrames } from "./program-run";
import { serveTransform } from "./serve";

export interface KeepLiveSizeOptions {
  /** Groups to leave to the program: logical names or URNs, with `*` as a wildcard. */
  except?: string[];
}

const NOT_IN_PLACE = "keepLiveSize() could not be registered with the engine, and stops the run. Fix: run again.";

/** Call it once, before the program creates its resources. */
export function keepLiveSize({ except = [] }: KeepLiveSizeOptions = {}): void {
  if (!Array.isArray(except) || except.some((pattern) => typeof pattern !== "string")) {
    throw withoutFrames(new TypeError("keepLiveSize: except must be a list of logical names or URNs."));
  }
  const obstacle = whyNodeIsTooOld();
  if (obstacle) throw withoutFrames(new Error(`capacity-guard: ${obstacle}.`));
  const run = findProgramRun();
  if (run === "mocked") return;

  const { pulumi, monitor, logger, ...request } = run;
  // The program's own stack transforms go first, even those that it registers after this call.
  const ownTransforms = nextTurn().then(() => pulumi.runtime.awaitStackRegistrations());
  // A rejection would fail the registration of every resource, and an inline program would then have them deleted. So
  // the engine is stopped first, over the program's own connections, which work if any resource can be registered.
  const inPlace = serveTransform({ ...request, except }, { after: ownTransforms })
    .then(({ checked }) => checked)
    .catch(() => engineOver(monitor, logger, request.address).stopRun(NOT_IN_PLACE));
  holdResourcesUntil(pulumi, inPlace);
}

/** The SDK waits for a resource's dependencies before it registers it, and an empty list adds none. */
function holdResourcesUntil(pulumi: typeof Pulumi, inPlace: Promise<unknown>): void {
  let isHolding = true;
  // A program with no later resource would otherwise end, and have its deletions done, before a stop.
  const letProgramEnd = pulumi.runtime.rpcKeepAlive();
  const nothing = inPlace.then(() => {
    letProgramEnd();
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
