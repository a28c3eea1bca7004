// The section of docs/runbooks.md that a finding calls for.
import type { Verdict } from "../check";
import { OUTCOMES } from "../model/codes";

export type Runbook =
  | "scale-down-on-purpose"
  | "change-the-instance-type"
  | "bluegreen"
  | "scale-to-zero-at-night"
  | "exempt-a-development-stack"
  | "deploy-while-aws-cannot-be-read";

/** The project has no public address, and every installed copy has its docs. */
export const runbookLine = (runbook: Runbook): string => `Runbook: docs/runbooks.md#${runbook}, in the pack.`;

export function runbookOf({ code, plan, live, group }: Verdict): Runbook | undefined {
  if (live.kind === "unreadable") return code === "unverified" ? "deploy-while-aws-cannot-be-read" : undefined;
  if (group.kind.revise || code === "deferred" || OUTCOMES[code] === "safe") return undefined;
  if (plan.action !== "replace" || plan.lever === "max") {
    const asksForLess =
      code === "sends-desired" || (live.kind === "found" && Number(plan.sizes.max) < live.sizes.desired);
    return asksForLess ? "scale-down-on-purpose" : undefined;
  }
  return code === "starts-smaller" || code === "unverified" ? "change-the-instance-type" : "bluegreen";
}
