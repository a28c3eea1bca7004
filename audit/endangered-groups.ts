// `refresh: always` holds for every stack of a project, so a fix that sets it names the groups that it would shrink.
import { quote } from "../core/model/text";
import { remember } from "../core/model/values";
import { refreshWarning } from "../core/output/refresh-warning";
import type { AuditedGroup } from "./row";

export function withRefreshWarnings(groups: AuditedGroup[]): AuditedGroup[] {
  const endangered = new Map<string, AuditedGroup[]>();
  for (const group of groups) {
    if (group.byRefresh !== "keeps") remember(endangered, projectOf(group), () => []).push(group);
  }
  return groups.map((group) => {
    if (!group.fixSetsRefresh) return group;
    const others = (endangered.get(projectOf(group)) ?? []).filter((other) => other !== group);
    // A row's fix has no full stop at its end.
    const fix = [group.row.fix, warningFor(group, others).slice(0, -1)].filter(Boolean).join(". ");
    return { ...group, row: { ...group.row, fix } };
  });
}

const projectOf = ({ stackName }: AuditedGroup) => `${stackName.organization}/${stackName.project}`;

/** The groups of the reader's own stack come first. */
function warningFor({ row: { stack } }: AuditedGroup, others: AuditedGroup[]): string {
  const here = others.filter(({ row }) => row.stack === stack);
  const elsewhere = others.filter(({ row }) => row.stack !== stack);
  const endangered = [...here, ...elsewhere].map(({ row, byRefresh }) => ({
    title: row.stack === stack ? quote(row.name) : `${quote(row.name)} in ${quote(row.stack)}`,
    harm: byRefresh === "shrinks" ? "would shrink" : "could not be verified, and may shrink",
    step: "fix its row",
  }));
  return refreshWarning(endangered, "The audit");
}
