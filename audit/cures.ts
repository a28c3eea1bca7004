// What takes a stored group out of the risk that the audit has found.
import { transformKinds } from "../core/kinds";
import type { Exposure } from "./exposure";
import type { Risk } from "./risk";

const ALWAYS_REFRESH = "set options: { refresh: always } in Pulumi.yaml";

export function cureFor({ urn, type, logicalId, rules }: Exposure, risk: Risk, live: number): string | undefined {
  const { paths, wording } = rules;
  if (risk.status === "none") return undefined;
  if (risk.status === "unverified") return risk.remedy;
  if (risk.isByReplacement)
    return "it is tainted, and the next update replaces it: run `pulumi state untaint` on its URN";

  if (risk.limitedBy === "max") {
    const isMendedByRefresh = risk.status === "stale" && rules.ignoredFrom === "stored-output";
    return isMendedByRefresh ? ALWAYS_REFRESH : `raise ${wording.maxName(urn)} to at least ${live}`;
  }
  if (logicalId) return wording.sizeFix(urn, live);
  if (!transformKinds.has(type)) return `set ${paths.desired} to ${live}, and do not ignore it while you deploy that`;

  const steps: string[] = [];
  if (risk.status === "armed") steps.push(wording.sizeFix(urn, live));
  if (rules.sends === "all-if-any") steps.push(ALWAYS_REFRESH);
  return `call keepLiveSize() in the program, or ${steps.join(" and ")}`;
}
