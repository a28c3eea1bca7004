// The stack's stored state: exported when it is first needed, and dropped if it proves to be some other stack's.
import type { State } from "../model/resource";
import { once } from "../model/values";

/** Each promise gives undefined when there is no state to be had, and never rejects. */
export interface StoredState {
  get(): Promise<State | undefined>;
  /** A second export, for the rare verdict that hangs on the old value of a secret. */
  decrypted(): Promise<State | undefined>;
  discard(): void;
  /** Why it could not be used, once that has turned out. */
  error(): string | undefined;
}

export type LoadState = (secrets: "encrypted" | "decrypted") => Promise<State>;

export function storedState(load: LoadState | undefined, warn: (message: string) => void): StoredState {
  let error: string | undefined;
  const fallBack = (reason: string) =>
    void warn(
      `The stored state could not be used: ${(error = reason)}. Judging by the plan and AWS alone, which cannot see a renamed ` +
        "or removed group or a dropped subnet tag, nor a replacement in an update without a preview.",
    );
  let get = once(async () => load?.("encrypted").catch((failure: Error) => fallBack(failure.message)));
  return {
    get: () => get(),
    error: () => error,
    decrypted: once(async () => load?.("decrypted").catch(() => undefined)),
    discard() {
      fallBack("it does not match what the engine shows, so it may come from another backend");
      get = () => Promise.resolve(undefined);
    },
  };
}
