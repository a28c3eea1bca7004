// `refresh: always` holds for every stack of a project, so a fix that sets it names the groups that it would shrink.
import { quote } from "../core/model/text";
import { remember } from "../core/model/values";
import type { AuditedGroup } from "./row";

const MOST_NAMED = 3;

export function withRefreshWarnings(groups: AuditedGroup[]): AuditedGroup[] {
  const endangered = new Map<string, AuditedGroup[]>();
  for (const group of groups) {
    if (group.byRefresh !== "keeps") remember(endangered, projectOf(group), () => []).push(group);
  }
  return groups.map((group) => {
    if (!group.fixSetsRefresh) return group;
    const others = (endangered.get(projectOf(group)) ?? []).filter((other) => other !== group);
    const fix = [group.row.fix, ...warningsFor(group, others)].join(". ");
    return { ...group, row: { ...group.row, fix } };
  });
}

const projectOf = ({ stackName }: AuditedGroup) => `${stackName.organization}/${stackName.project}`;

function warningsFor(group: AuditedGroup, others: AuditedGroup[]): string[] {
  const shrinking = others.filter(({ byRefresh }) => byRefresh === "shrinks");
  const unknown = others.filter(({ byRefresh }) => byRefresh === "unknown");
  const harms: string[] = [];
  if (shrinking.length > 0) harms.push(`would shrink ${listed(shrinking, group)}`);
  if (unknown.length > 0) harms.push(`may shrink ${listed(unknown, group)}, which could not be verified`);
  return harms.length > 0 ? [`But a refresh ${harms.join(", and ")}. Mend those rows before you set it`] : [];
}

/** Those of the reader's own stack come first. */
function listed(groups: AuditedGroup[], { row: { stack } }: AuditedGroup): string {
  const here = groups.filter(({ row }) => row.stack === stack);
  const elsewhere = groups.filter(({ row }) => row.stack !== stack);
  const names = [...here, ...elsewhere]
    .slice(0, MOST_NAMED)
    .map(({ row }) => (row.stack === stack ? quote(row.name) : `${quote(row.name)} in ${quote(row.stack)}`));
  const more = groups.length - names.length;
  return more > 0 ? `${names.join(", ")} and ${more} more` : names.join(" and ");
}
