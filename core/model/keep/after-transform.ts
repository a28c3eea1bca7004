// A run as the engine and the provider get it, once keepLiveSize() has decided on it.
import { type Situation, withIgnored, withPlan, withSize, withStart } from "../situation";
import { decide } from "./decide";

export function afterTransform(situation: Situation): Situation {
  if (!situation.plan.isManagedByTransform) return situation;
  const decision = decide(situation);
  switch (decision.action) {
    case "stop":
      return withPlan(situation, { action: "none" });
    case "send":
      return withSize(situation, "desired", decision.size);
    case "ignore": {
      const ignoring = withIgnored(situation, "desired");
      if (situation.startsAtOldInput) return withStart(ignoring, "desired", oldInputOf(situation));
      return typeof decision.start === "number" ? withStart(ignoring, "desired", decision.start) : ignoring;
    }
  }
}

/** A refresh rewrites the old input. */
const oldInputOf = ({ plan, stored, live }: Situation) =>
  plan.refresh === "yes" ? live.sizes.desired : stored?.inputs?.desired;
