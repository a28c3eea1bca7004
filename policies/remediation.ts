// Raises a desired size to the live one. Validation then sees the raised value even where the engine or the provider
// goes on to drop it, so this must hold back wherever that could happen.
import type { Verdict } from "../core/check";
import { known } from "../core/model/plan";
import { at } from "../core/model/values";

/** The size to put in the program's place, if there is one that is sure to be sent. */
export function remedyFor({ code, group, stored, plan, live }: Verdict): number | undefined {
  // Only the state can rule out a replacement.
  if (!stored || !["update", "idle"].includes(plan.action) || plan.ignored.desired) return undefined;
  if (live.kind !== "found" || code === "unit-changes") return undefined;
  const bound = (name: "min" | "max") => (plan.ignored[name] ? live.sizes[name] : known(plan.sizes[name]));
  const raised = Math.max(live.sizes.desired, bound("min") ?? 0);
  // A size inside a template is not among the props, and so is never raised.
  const isLow =
    at(group.resource.props, group.kind.paths.desired) !== undefined && Number(plan.sizes.desired) < live.sizes.desired;
  return isLow && raised <= (bound("max") ?? Infinity) ? raised : undefined;
}
