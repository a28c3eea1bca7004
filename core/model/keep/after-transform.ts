// A run as the engine and the provider get it, once keepLiveSize() has decided on it. A run that the transform would stop
// is given as it would have gone on, so that a stop never passes for a cure.
import { type Situation, withIgnored, withSize, withStart } from "../situation";
import { withinBounds } from "./bounds";
import { decide } from "./decide";
import { programOf } from "./program-edit";

export function afterTransform(situation: Situation): Situation {
  if (!situation.plan.isManagedByTransform) return situation;
  const decision = decide(situation);
  if (decision.action === "send") return withSize(situation, "desired", decision.size);

  const heldToMax = withinBounds(programOf(situation), situation.live.sizes.desired);
  const ignoring = withIgnored(situation, "desired");
  if (decision.action === "stop") {
    return decision.cause === "above-max" ? withSize(situation, "desired", heldToMax) : ignoring;
  }
  if (situation.startsAtOldInput) return withStart(ignoring, "desired", oldInputOf(situation));
  const start = decision.start === "forbidden" ? heldToMax : decision.start;
  return typeof start === "number" ? withStart(ignoring, "desired", start) : ignoring;
}

/** A refresh rewrites the old input. */
const oldInputOf = ({ plan, stored, live }: Situation) =>
  plan.refresh === "yes" ? live.sizes.desired : stored?.inputs?.desired;
