// The audit's last lines.
import { isSameService } from "../../core/match/targets";
import { counted } from "../../core/output/phrases";
import type { Audit } from "../fleet";
import type { AuditedGroup, Protection } from "../row";
import { listedRows } from "./cells";

export function protectionCounts({ groups }: Audit): Record<Protection, number> {
  const counts = { transform: 0, "ignored-size": 0, nothing: 0 };
  for (const { row } of groups) counts[row.protection] += 1;
  return counts;
}

export function closingLines(audit: Audit): string[] {
  if (audit.groups.length === 0) return [totalOf(audit)];
  const unlisted = audit.groups.length - listedRows(audit).length;
  const counts = protectionCounts(audit);
  return [
    ...(unlisted > 0 ? [`Not listed: ${counted(unlisted, "groups")} with no risk. --json has every group.`] : []),
    `Protection: ${counts.transform} by the transform, ${counts["ignored-size"]} by an ignored size, ${counts.nothing} by nothing.`,
    totalOf(audit),
  ];
}

export function totalOf({ stacks, groups, unreadable }: Audit): string {
  const exposed = groups.filter(({ row }) => row.risk === "armed" || row.risk === "stale");
  const unverified = groups.filter(({ row }) => row.risk === "unverified").length;
  const excepted = groups.filter(({ row }) => row.excepted).length;

  const units = [...new Set(exposed.map(({ row }) => row.unit))];
  const amounts = units.map((unit) => amountAtRisk(exposed, unit)).join(" and ");
  const noRisk = unverified > 0 || unreadable.length > 0 ? "no known risk in any" : "no risk in any";
  const risk = exposed.length > 0 ? `${amounts} at risk in ${exposed.length}` : noRisk;

  const parts = [`${risk} of ${counted(groups.length, "groups")}, in ${counted(stacks, "stacks")}`];
  if (unverified > 0) parts.push(`${counted(unverified, "groups")} unverified`);
  if (excepted > 0) parts.push(`${counted(excepted, "groups")} excepted`);
  if (unreadable.length > 0) parts.push(`${counted(unreadable.length, "stacks")} could not be read`);
  return `Total: ${parts.join("; ")}.`;
}

/** A service and its scalable target put the same tasks at risk, so the larger loss stands for both. */
function amountAtRisk(exposed: AuditedGroup[], unit: string): string {
  const own = exposed.filter(({ row }) => row.unit === unit);
  const worstFirst = [...own].sort((one, other) => (other.row.atRisk ?? 0) - (one.row.atRisk ?? 0));
  const distinct: AuditedGroup[] = [];
  for (const group of worstFirst) {
    if (!distinct.some((other) => holdSameTasks(group, other))) distinct.push(group);
  }
  const amount = counted(
    distinct.reduce((sum, { row }) => sum + (row.atRisk ?? 0), 0),
    unit,
  );
  const hasSecretLoss = distinct.some(({ row }) => row.atRisk === null);
  return hasSecretLoss ? `more than ${amount}` : amount;
}

function holdSameTasks({ place: one }: AuditedGroup, { place: other }: AuditedGroup): boolean {
  if (!one || !other || !isSameService(one, other)) return false;
  // An old provider stores no ARN for a target. Two such targets may be for namesakes in different accounts.
  const hasService = [one, other].some(({ locator }) => locator.service === "ecs" && !locator.withTarget);
  return hasService || (one.account !== undefined && other.account !== undefined);
}
