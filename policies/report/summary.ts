// The GitHub Actions job summary: every group and finding, worst first.
import { logicalName } from "../../core/model/resource";
import { markdown, quote } from "../../core/model/text";
import { type Entry, type Report, type Row, tally, WORST_FIRST } from ".";

/** GitHub drops a summary of over 1 MB. */
const MOST_ROWS = 200;

const STATUSES = ["violation", "warning", "waived", "passed"];

/** Empty when there is nothing to tell. */
export function summaryOf(report: Report, title: string): string {
  const line = (name: string, { policy, status, message, waiver }: Entry) => {
    return [name, policy, status, waiver ? `${message}\nWaived: ${quote(waiver.reason)}` : message];
  };
  const linesOf = ({ name, logicalId, outcome, live, findings }: Row) => {
    const label = quote(logicalId ? `${name}/${logicalId}` : name);
    const passed = `${outcome === "absent" ? "new" : outcome}${typeof live?.desired === "number" ? `, at ${live.desired}` : ""}`;
    return findings.length > 0 ? findings.map((finding) => line(label, finding)) : [[label, "", "passed", passed]];
  };
  const groups = report.groups().sort((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome));
  const others = report.otherFindings.map((finding) =>
    line(finding.urn ? quote(logicalName(finding.urn)) : "", finding),
  );
  const lines = [...groups.flatMap(linesOf), ...others].sort(
    (a, b) => STATUSES.indexOf(a[2] ?? "") - STATUSES.indexOf(b[2] ?? ""),
  );
  if (lines.length === 0) return "";

  const counts = tally(groups);
  const rows = lines.slice(0, MOST_ROWS).map((cells) => `| ${cells.map(markdown).join(" | ")} |\n`);
  return (
    `\n### Capacity Guard: ${markdown(title)}\n\n${counts ? `It ${counts}.\n\n` : ""}` +
    `| Resource | Policy | Status | Finding |\n| --- | --- | --- | --- |\n${rows.join("")}` +
    (lines.length > MOST_ROWS ? "\nThe log has the rest.\n" : "")
  );
}
