// The stack's stored state: exported when it is first needed, and dropped if it proves to be some other stack's.
import pLimit from "p-limit";
import type { State } from "../model/resource";
import { once } from "../model/values";

/** Each promise gives undefined when there is no state to be had, and never rejects. */
export interface StoredState {
  get(): Promise<State | undefined>;
  /** A second export, for the rare verdict that hangs on the old value of a secret. */
  decrypted(): Promise<State | undefined>;
  /**
   * A new export, which may show the steps that this update has taken so far. It need not: Pulumi Cloud keeps those in
   * a journal, and PULUMI_SKIP_CHECKPOINTS keeps them in memory.
   */
  latest(): Promise<State | undefined>;
  /** Like `latest`, but made only once. The engine waits for a policy, so an export for each group would slow an update. */
  midway(): Promise<State | undefined>;
  discard(): void;
  /** Why the state could not be used, once that has turned out. */
  error(): string | undefined;
}

export type LoadState = (secrets: "encrypted" | "decrypted") => Promise<State>;

export function storedState(load: LoadState | undefined, warn: (message: string) => void): StoredState {
  let error: string | undefined;
  function giveUp(reason: string): undefined {
    error = reason;
    warn(`The stored state could not be used: ${reason}. Without it, a removal or a rename goes unseen.`);
  }
  const first = once(async () => load?.("encrypted").catch((failure: Error) => giveUp(failure.message)));

  // One new export runs at a time, and all who ask while the next one waits for its turn share it.
  const oneAtATime = pLimit(1);
  let waiting: Promise<State | undefined> | undefined;
  function latest(): Promise<State | undefined> {
    waiting ??= oneAtATime(async () => {
      waiting = undefined;
      return load?.("encrypted").catch(() => undefined);
    });
    return waiting;
  }

  return {
    get: async () => (error === undefined ? first() : undefined),
    decrypted: once(async () => load?.("decrypted").catch(() => undefined)),
    latest,
    midway: once(latest),
    discard: () => giveUp("it does not match what the engine shows, so it may come from another backend"),
    error: () => error,
  };
}
