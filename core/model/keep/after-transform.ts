// Applies the decision of keepLiveSize() to a situation, so that the forecast can judge the result. Where the transform
// would stop the run, the result is the harm that it stops. The search for a fix then does not take a stop for a cure.
import { type Situation, withIgnored, withSize, withStart } from "../situation";
import { known } from "../sizes";
import { withinBounds } from "./bounds";
import { decide } from "./decide";

export function afterTransform(situation: Situation): Situation {
  if (!situation.plan.transform.manages) return situation;
  const { sizes, desiredInAws = sizes.desired } = situation.live;
  const decision = decide({ ...situation, live: { ...situation.live, sizes: { ...sizes, desired: desiredInAws } } });
  if (decision.action === "send") return withSize(situation, "desired", decision.size);

  const heldToMax = withinBounds(situation.plan.program, situation.live.sizes.desired);
  const ignoring = withIgnored(situation, "desired");
  if (decision.action === "stop") {
    if (decision.cause === "count-not-its-own")
      return withSize(situation, "desired", known(situation.plan.program.desired));
    return decision.cause === "above-max" ? withSize(situation, "desired", heldToMax) : ignoring;
  }
  if (situation.startsAtOldInput) return withStart(ignoring, "desired", oldInputOf(situation));
  const start = decision.start === "forbidden" ? heldToMax : decision.start;
  return typeof start === "number" ? withStart(ignoring, "desired", start) : ignoring;
}

/** The stored input of the desired size, which a refresh sets to the live one. */
const oldInputOf = ({ plan, stored, live }: Situation) =>
  plan.refresh === "yes" ? live.sizes.desired : stored?.inputs?.desired;
