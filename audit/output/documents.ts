// The audit as Markdown and as JSON.
import { markdown } from "../../core/model/text";
import type { Audit } from "../fleet";
import { adviceOf, cellsOf, HEADS, isNumberColumn, plain } from "./cells";
import { totalOf } from "./total";

export function asMarkdown(audit: Audit): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |\n`;
  const head = line(HEADS) + line(HEADS.map((_, column) => (isNumberColumn(column) ? "---:" : "---")));
  const rows = audit.groups.map(({ row }) => line([...cellsOf(row), adviceOf(row)].map(markdown)));
  const unread = audit.unreadable.map(({ stack, cause, excepted }) => {
    const text = `Could not read ${plain(stack)}${excepted ? " (excepted)" : ""}: ${cause}.`;
    return `- ${markdown(text)}\n`;
  });
  const table = rows.length > 0 ? head + rows.join("") : "";
  return [table, unread.join(""), `${totalOf(audit)}\n`].filter(Boolean).join("\n");
}

export function asJson({ groups, unreadable }: Audit): string {
  return `${JSON.stringify({ version: 1, groups: groups.map(({ row }) => row), unreadable }, null, 2)}\n`;
}
