// Bounds the time that a run can lose to AWS.
import { type Fault, timedOut, toFault } from "./faults";

const OUTAGE_MILLISECONDS = 5 * 60_000;

export type Outages = Map<string, { fault: Fault; until: number }>;

/**
 * Starts a deadline that several steps share. A step fails at once if its address failed a moment ago, so that a dead
 * endpoint costs one deadline and not one for each group.
 */
export function deadline(seconds: number, outages: Outages, now: () => number) {
  const end = now() + seconds * 1000;
  return async <T>(action: string, address: string, step: (signal: AbortSignal) => Promise<T>): Promise<T> => {
    const outage = outages.get(address);
    if (outage && now() < outage.until) throw outage.fault;

    const controller = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    // The signal alone is not enough: the SDK does not watch it between retries, nor in a credential provider.
    const expiry = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(timedOut(action, seconds)), end - now());
    });
    try {
      return await Promise.race([step(controller.signal), expiry]);
    } catch (error) {
      controller.abort();
      const fault = toFault(error, action);
      if (fault.outage) outages.set(address, { fault, until: now() + OUTAGE_MILLISECONDS });
      throw fault;
    } finally {
      clearTimeout(timer);
    }
  };
}
