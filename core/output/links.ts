// The section of the manual that a finding points to.
import type { Verdict } from "../check";
import { OUTCOMES } from "../model/codes";
import type { PolicyName } from "../model/policy-names";
import { known } from "../model/sizes";

type Runbook = "scale-down-on-purpose" | "change-the-instance-type" | "bluegreen" | "deploy-while-aws-cannot-be-read";

export type Link = `runbooks.md#${Runbook}` | `${PolicyName}.md#how-to-fix`;

/** The project has no public address, and every installed copy has its docs. */
export const linkText = (link: Link): string => `See docs/${link}, in the pack.`;

export function linkFor(verdict: Verdict): Link | undefined {
  const runbook = runbookOf(verdict);
  return runbook && `runbooks.md#${runbook}`;
}

function runbookOf({ code, plan, live, group }: Verdict): Runbook | undefined {
  if (live.status === "unreadable") return code === "unverified" ? "deploy-while-aws-cannot-be-read" : undefined;
  // No runbook helps with what the pack could not tell, unless that is where a replacement starts.
  if (code === "unverified" && (plan.action !== "replace" || live.status !== "found")) return undefined;
  const blocksNothing = code === "deferred" || OUTCOMES[code] === "safe";
  // The runbooks' steps do not apply inside a template.
  if (blocksNothing || !group.rules.hasSizeInputs) return undefined;

  if (plan.action === "replace" && group.kind.ownsGroups) {
    return code === "starts-smaller" || code === "unverified" ? "change-the-instance-type" : "bluegreen";
  }
  const isMaxBelowLive = live.status === "found" && (known(plan.sizes.max) ?? Infinity) < live.sizes.desired;
  return code === "sends-desired" || isMaxBelowLive ? "scale-down-on-purpose" : undefined;
}
