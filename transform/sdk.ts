// The program's own copy of the Pulumi SDK, and the context in which it runs a transform.
import type * as Pulumi from "@pulumi/pulumi";
import { type AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";

export type Sdk = typeof Pulumi;

/** This package may have a copy of its own, which would know nothing of an inline program's run. */
export function programSdk(): Sdk {
  const paths = [require.main?.path ?? ".", process.cwd(), __dirname];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the path is known only now
  return require(require.resolve("@pulumi/pulumi", { paths })) as Sdk;
}

/** An inline program keeps its run in this, and the engine's callbacks arrive outside it. */
export const inlineStorage = () => (globalThis as { asyncLocalStorage?: AsyncLocalStorage<unknown> }).asyncLocalStorage;

const LOG_WAIT_MILLISECONDS = 5000;

/**
 * Waits for delivery, or the engine may stop before it has the message. But not for ever: the SDK queues it behind any line
 * that the program logged against a resource, and that resource may be waiting for this transform.
 */
export async function logError(pulumi: Sdk, message: string): Promise<void> {
  const isStuck = await Promise.race([pulumi.log.error(message), sleep(LOG_WAIT_MILLISECONDS, true, { ref: false })]);
  if (isStuck) console.error(message);
}

type Callbacks = { _callbacks?: Map<string, () => unknown> };

/** Registers a transform. Outside the program's context, the SDK would write secrets back as plain text. */
export function inProgramContext(pulumi: Sdk, transform: Pulumi.ResourceTransform): void {
  const [store, bound] = [inlineStorage()?.getStore(), AsyncResource.bind(transform)];
  pulumi.runtime.registerResourceTransform((args) => {
    if (store) inlineStorage()?.enterWith(store);
    return bound(args);
  });
  // The SDK reads the props before it calls a transform. Outside the context it drops an old CLI's unknown values.
  const callbacks = (pulumi.runtime as { getCallbacks?: () => Callbacks }).getCallbacks?.()._callbacks;
  const [token, callback] = [...(callbacks ?? [])].at(-1) ?? [];
  if (token && callback) callbacks?.set(token, AsyncResource.bind(callback));
}
