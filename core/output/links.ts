// The section of the manual that a finding points to.
import type { Verdict } from "../check";
import { OUTCOMES } from "../model/codes";
import type { PolicyName } from "../model/policy-names";
import { known } from "../model/sizes";

type Runbook =
  | "scale-down-on-purpose"
  | "change-the-instance-type"
  | "bluegreen"
  | "a-replacement-has-failed"
  | "deploy-while-aws-cannot-be-read";

type ServiceRunbook = "stop-a-service" | "replace-a-service" | "retire-a-service";

export type Link = `runbooks.md#${Runbook}` | `services.md#${ServiceRunbook}` | `${PolicyName}.md#how-to-fix`;

/** The project has no public address, and every installed copy has its docs. */
export const linkText = (link: Link): string => `See docs/${link}, in the pack.`;

export function linkFor(verdict: Verdict): Link | undefined {
  if (verdict.code === "deleted-on-error") return "runbooks.md#a-replacement-has-failed";
  const runbook = runbookOf(verdict);
  if (!runbook) return undefined;
  const isForNodes = runbook !== "deploy-while-aws-cannot-be-read";
  const isService = verdict.group.kind.policy === "no-service-shrink-below-live";
  return isService && isForNodes ? serviceLinkFor(verdict) : `runbooks.md#${runbook}`;
}

function serviceLinkFor({ plan, size, group }: Verdict): Link {
  if (plan.action === "replace" && group.kind.ownsGroups) return "services.md#replace-a-service";
  // The link would give a secret size of 0 away.
  const isSetToZero = size === 0 && !group.secrecy.sizes && !(plan.isDesiredLeftOut && group.kind.ownsGroups);
  return isSetToZero ? "services.md#stop-a-service" : "no-service-shrink-below-live.md#how-to-fix";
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
