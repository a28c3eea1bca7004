// The steps that together get a blocked group through.
import type { Verdict } from "../../check";
import type { Harm } from "../../model/codes";
import type { Found } from "../../model/live";
import type { Sizes } from "../../model/sizes";
import { quote } from "../../model/text";
import { replacementSteps } from "./for-replacement";
import { managedSteps, maxSteps, updateSteps } from "./for-update";

export function sizeFixes(verdict: Verdict & Harm, { sizes: live, unit = "units" }: Found): string[] {
  if (verdict.code === "unit-changes") {
    return [`keep desiredCapacityType as ${quote(unit)}, or work out the new sizes by hand and waive the change`];
  }
  const steps = stepsFor(verdict, live);
  if (steps.length > 0) return steps;
  // What is left is a bound that is at odds with the other one in AWS, which the update does not send.
  const { min, max } = verdict.group.rules.paths;
  return [`make ${min} and ${max} fit the group's bounds in AWS, ${live.min} to ${live.max}`];
}

function stepsFor(verdict: Verdict & Harm, live: Sizes): string[] {
  const { plan } = verdict;
  if (plan.limitingSize === "max") return maxSteps(verdict, live);
  if (plan.action === "replace") return replacementSteps(verdict, live);
  return plan.isManagedByTransform ? managedSteps(verdict, live) : updateSteps(verdict, live);
}
