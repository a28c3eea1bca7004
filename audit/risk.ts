// What a later run would do to a stored group, or why that cannot be told.
import { type Drop, lowestDrop } from "../core/model/at-rest";
import type { Problem } from "../core/model/doubt";
import type { Live } from "../core/model/live";
import { type Situation, withPlan } from "../core/model/situation";
import { mapSizes, type PlannedSizes } from "../core/model/sizes";
import { DECRYPT } from "./stored-groups";

export type Risk =
  | ({ status: "armed" | "stale" } & Drop)
  | ({ status: "unverified"; size?: undefined } & Problem)
  | { status: "none"; size?: undefined };

const SECRET = { cause: "its size is a secret in the state that could not be decrypted", remedy: DECRYPT };

const unverified = ({ cause, remedy }: Problem): Risk => ({ status: "unverified", cause, remedy });

export function riskOf({ plan, stored, live }: Situation<Live>): Risk {
  const { doubts = [] } = plan;
  if (live.status === "missing") {
    // An encrypted template may hold a node group, which AWS cannot be asked for without its name.
    const isEncrypted = doubts.some(({ problem }) => !problem);
    return isEncrypted ? unverified(SECRET) : { status: "none" };
  }
  if (live.status !== "found") return unverified(live);
  const situation = { plan, stored, live };
  const drop = lowestDrop(situation);
  if (drop) return { ...drop, status: drop.isIgnored ? "stale" : "armed" };

  const doubt = doubts.find(({ least }) => least.update < live.sizes.desired);
  if (doubt) return unverified(doubt.problem ?? SECRET);
  const hangsOnSecret = doubts.length === 0 && lowestDrop(withSecretSizesAtZero(situation)) !== undefined;
  return hangsOnSecret ? unverified(SECRET) : { status: "none" };
}

/** The worst that the secrets can turn out to be. */
function withSecretSizesAtZero(situation: Situation): Situation {
  const { plan, stored } = situation;
  const atZero = (sizes: PlannedSizes) => mapSizes((name) => (sizes[name] === "unknown" ? 0 : sizes[name]));
  return {
    ...withPlan(situation, { sizes: atZero(plan.sizes), program: atZero(plan.program as PlannedSizes) }),
    stored: stored && { ...stored, outputs: atZero(stored.outputs) },
  };
}
