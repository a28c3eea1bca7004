// What a later update would do to a stored group, from its state and its live size alone.
import type { Doubt, Found, Live, Problem } from "../core/model/plan";

/** A size that some later update sends. */
export interface Trigger {
  risk: "armed" | "stale";
  name: "max" | "desired";
  size: number | "unknown";
}

export type Risk =
  | (Trigger & { size: number })
  | ({ risk: "unverified"; size?: undefined } & Problem)
  | { risk: "none"; size?: undefined };

export const DECRYPT =
  "let `pulumi stack export --show-secrets` run without a prompt, or audit a file that it has saved";
const SECRET = { cause: "its size is a secret in the state that could not be decrypted", remedy: DECRYPT };
const UNCONFIRMED = {
  cause: "AWS does not show it, and skipRequestingAccountId keeps the account from being confirmed",
  remedy: "use credentials for its account, or run `pulumi refresh` if it was deleted",
};

export function riskOf({ triggers, doubts = [] }: { triggers: Trigger[]; doubts?: Doubt[] }, live: Live): Risk {
  if (live.kind === "missing") {
    // An encrypted template may hold a node group, which AWS cannot be asked for without its name.
    const problem = live.isUnconfirmed ? UNCONFIRMED : doubts.some((doubt) => !doubt.problem) && SECRET;
    return problem ? { risk: "unverified", ...problem } : { risk: "none" };
  }
  if (live.kind !== "found") return { risk: "unverified", cause: live.cause, remedy: live.remedy };
  const harmful = triggers.filter((it): it is Trigger & { size: number } => isHarmful(it, live));
  const [worst] = harmful.sort((a, b) => a.size - b.size);
  if (worst) return worst;

  const doubt = doubts.find(({ least }) => least.update < live.sizes.desired);
  const isSecret = doubts.length === 0 && live.sizes.desired > 0 && triggers.some(({ size }) => size === "unknown");
  return doubt || isSecret ? { risk: "unverified", ...(doubt?.problem ?? SECRET) } : { risk: "none" };
}

/** A max does harm only where AWS has another one, which an update would put back. */
const isHarmful = ({ name, size }: Trigger, { sizes }: Found) =>
  size !== "unknown" && size < sizes.desired && (name === "desired" || size !== sizes.max);
