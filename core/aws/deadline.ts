// Bounds the time that a run can lose to AWS.
import type { TimeLimit } from "../model/time-limit";
import { type Fault, timedOut, toFault } from "./faults";

/** An address is left alone for the first of these, and for twice as long each time that it is still down. */
const FIRST_PAUSE = 15_000;
const LONGEST_PAUSE = 300_000;

export type Outages = Map<string, { fault: Fault; until: number; pause: number }>;

/**
 * Starts a deadline that several steps share. A step fails at once if its address failed a moment ago, so that a dead
 * endpoint costs one deadline and not one for each group.
 */
export function deadline(limit: TimeLimit, outages: Outages, now: () => number) {
  const end = now() + limit.seconds * 1000;
  return async <T>(action: string, address: string, step: (signal: AbortSignal) => Promise<T>): Promise<T> => {
    const outage = outages.get(address);
    if (outage && now() < outage.until) throw outage.fault;

    const controller = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    // The signal alone is not enough: the SDK does not watch it between retries, nor in a credential provider.
    const expiry = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(timedOut(action, limit)), end - now());
    });
    try {
      const result = await Promise.race([step(controller.signal), expiry]);
      outages.delete(address);
      return result;
    } catch (error) {
      controller.abort();
      const fault = toFault(error, action);
      const pause = outage ? Math.min(2 * outage.pause, LONGEST_PAUSE) : FIRST_PAUSE;
      if (fault.outage) outages.set(address, { fault, pause, until: now() + pause });
      throw fault;
    } finally {
      clearTimeout(timer);
    }
  };
}
