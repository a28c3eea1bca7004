// The section of docs/runbooks.md that a finding calls for.
import type { Verdict } from "../check";
import { OUTCOMES } from "../model/codes";
import { known } from "../model/sizes";

export type Runbook =
  | "scale-down-on-purpose"
  | "change-the-instance-type"
  | "bluegreen"
  | "scale-to-zero-at-night"
  | "exempt-a-development-stack"
  | "deploy-while-aws-cannot-be-read";

/** The project has no public address, and every installed copy has its docs. */
export const runbookLink = (runbook: Runbook): string => `See docs/runbooks.md#${runbook}, in the pack.`;

export function runbookOf({ code, plan, live, group }: Verdict): Runbook | undefined {
  if (live.status === "unreadable") return code === "unverified" ? "deploy-while-aws-cannot-be-read" : undefined;
  const blocksNothing = code === "deferred" || OUTCOMES[code] === "safe";
  if (blocksNothing || !group.rules.wording.hasRunbooks) return undefined;

  if (plan.action === "replace" && group.kind.ownsGroups) {
    return code === "starts-smaller" || code === "unverified" ? "change-the-instance-type" : "bluegreen";
  }
  const isMaxBelowLive = live.status === "found" && (known(plan.sizes.max) ?? Infinity) < live.sizes.desired;
  return code === "sends-desired" || isMaxBelowLive ? "scale-down-on-purpose" : undefined;
}
