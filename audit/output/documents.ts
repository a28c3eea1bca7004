// The audit as Markdown and as JSON.
import { markdown } from "../../core/model/text";
import type { Audit } from "../fleet";
import { adviceOf, cellsOf, HEADS, isNumberColumn, listedRows, plain } from "./cells";
import { closingLines, protectionCounts } from "./total";

export function asMarkdown(audit: Audit): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |\n`;
  const head = line(HEADS) + line(HEADS.map((_, column) => (isNumberColumn(column) ? "---:" : "---")));
  const rows = listedRows(audit).map((row) => line([...cellsOf(row), adviceOf(row)].map(markdown)));
  const unread = audit.unreadable.map(({ stack, cause, excepted }) => {
    const text = `Could not read ${plain(stack)}${excepted ? " (excepted)" : ""}: ${cause}.`;
    return `- ${markdown(text)}\n`;
  });
  const table = rows.length > 0 ? head + rows.join("") : "";
  const totals = closingLines(audit).map((total) => `${total}\n`);
  return [table, unread.join(""), ...totals].filter(Boolean).join("\n");
}

export function asJson(audit: Audit): string {
  const groups = audit.groups.map(({ row }) => row);
  const document = { version: 1, groups, unreadable: audit.unreadable, protection: protectionCounts(audit) };
  return `${JSON.stringify(document, null, 2)}\n`;
}
