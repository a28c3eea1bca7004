// The GitHub Actions job summary: every group and finding, worst first.
import { logicalName } from "../../core/model/resource";
import { markdown, quote } from "../../core/model/text";
import { type Entry, type Report, type ReportRow, tally, WORST_FIRST } from ".";

/** GitHub drops a summary of over 1 MB. */
const MOST_ROWS = 200;

const STATUSES = ["violation", "warning", "waived", "passed"];

interface Line {
  resource: string;
  policy: string;
  status: string;
  text: string;
}

/** Empty when there is nothing to tell. */
export function summaryOf(report: Report, title: string): string {
  const groups = report.groups().sort((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome));
  const others = report.otherFindings.map((entry) => lineOf(entry.urn ? quote(logicalName(entry.urn)) : "", entry));
  const lines = [...groups.flatMap(linesOfGroup), ...others];
  if (lines.length === 0) return "";
  lines.sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));

  const counts = tally(groups);
  const table = [
    "| Resource | Policy | Status | Finding |",
    "| --- | --- | --- | --- |",
    ...lines.slice(0, MOST_ROWS).map(tableRow),
  ];
  const blocks = [`### Capacity Guard: ${markdown(title)}`];
  if (counts) blocks.push(`It ${counts}.`);
  blocks.push(table.join("\n"));
  if (lines.length > MOST_ROWS) blocks.push("The log has the rest.");
  return `\n${blocks.join("\n\n")}\n`;
}

function linesOfGroup({ name, logicalId, outcome, live, findings }: ReportRow): Line[] {
  const resource = quote(logicalId ? `${name}/${logicalId}` : name);
  if (findings.length > 0) return findings.map((entry) => lineOf(resource, entry));
  const word = outcome === "absent" ? "new" : outcome;
  const text = typeof live?.desired === "number" ? `${word}, at ${live.desired}` : word;
  return [{ resource, policy: "", status: "passed", text }];
}

function lineOf(resource: string, { policy, status, message, waiver }: Entry): Line {
  return { resource, policy, status, text: waiver ? `${message}\nWaived: ${quote(waiver.reason)}` : message };
}

const tableRow = ({ resource, policy, status, text }: Line) =>
  `| ${[resource, policy, status, text].map(markdown).join(" | ")} |`;
