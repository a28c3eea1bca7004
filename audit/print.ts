// The audit as a table, as Markdown and as JSON.
import stringWidth from "string-width";
import wrap from "wrap-ansi";
import { markdown, quote } from "../core/model/text";
import type { Audit } from "./fleet";
import type { Row } from "./row";

/** A name without control characters. */
export const plain = (text: string): string =>
  quote(text)
    .slice(1, -1)
    .replace(/\\(["\\])/g, "$1");

const HEADS = ["Stack", "Group", "Stored", "Live", "At risk", "Risk", "Fix"];
const isNumber = (column: number) => column >= 2 && column <= 4;

const cellsOf = ({ stack, name, logicalId, stored, live, atRisk, risk }: Row) => [
  ...[plain(stack), plain(logicalId ? `${name}/${logicalId}` : name)],
  ...[stored, live, atRisk].map((size) => String(size ?? "-")),
  risk,
];

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
const adviceOf = ({ cause, fix }: Row) => [cause, fix].flatMap((text) => (text ? sentence(text) : [])).join(" ");
const counted = (count: number, plural: string) => `${count} ${count === 1 ? plural.replace(/s$/, "") : plural}`;

function totalOf({ stacks, groups, unreadable }: Audit): string {
  const exposed = groups.filter(({ risk }) => risk === "armed" || risk === "stale");
  const amounts = [...new Set(exposed.map(({ unit }) => unit))].map((unit) => {
    const own = exposed.filter((row) => row.unit === unit);
    const sum = counted(
      own.reduce((total, { atRisk }) => total + (atRisk ?? 0), 0),
      unit,
    );
    return own.some(({ atRisk }) => atRisk === null) ? `more than ${sum}` : sum;
  });
  const unverified = groups.filter(({ risk }) => risk === "unverified").length;
  const gaps = [
    unverified > 0 && `${counted(unverified, "groups")} unverified`,
    unreadable.length > 0 && `${counted(unreadable.length, "stacks")} could not be read`,
  ].filter(Boolean);
  const risk =
    exposed.length > 0
      ? `${amounts.join(" and ")} at risk in ${exposed.length}`
      : `no ${gaps.length > 0 ? "known " : ""}risk in any`;
  return `Total: ${[`${risk} of ${counted(groups.length, "groups")}, in ${counted(stacks, "stacks")}`, ...gaps].join("; ")}.`;
}

/** Each fix is a numbered note, since many groups share one and none fits a cell. */
export function asTable(audit: Audit, width: number): string {
  const notes = [...new Set(audit.groups.map(adviceOf).filter(Boolean))];
  const numbers = new Map(notes.map((note, index) => [note, `[${index + 1}]`]));
  const rows = [
    HEADS.map((head) => head.toUpperCase()),
    ...audit.groups.map((row) => [...cellsOf(row), numbers.get(adviceOf(row)) ?? ""]),
  ];
  const [stack = 0, group = 0, ...rest] = HEADS.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? "")), 0),
  );
  // A name that is too long goes on in the next line, so that none is cut.
  const room = Math.max(16, width - rest.reduce((sum, it) => sum + it + 2, 2));
  const first = Math.min(stack, Math.max(room - group, Math.floor(room / 2)));
  const widths = [first, Math.min(group, room - first), ...rest];

  const linesOf = (row: string[]) => {
    const cells = widths.map((most, column) =>
      wrap(row[column] ?? "", most, { hard: true, wordWrap: false, trim: false }).split("\n"),
    );
    return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, line) =>
      widths
        .map((most, column) => {
          const text = cells[column]?.[line] ?? "";
          const padding = " ".repeat(Math.max(0, most - stringWidth(text)));
          return isNumber(column) ? padding + text : text + padding;
        })
        .join("  ")
        .trimEnd(),
    );
  };
  const hanging = (label: string, text: string) =>
    `${label} ${wrap(text, Math.max(20, width - label.length - 1), { hard: true }).replaceAll("\n", `\n${" ".repeat(label.length + 1)}`)}`;
  const blocks = [
    audit.groups.length > 0 ? rows.flatMap(linesOf) : [],
    [...numbers].map(([note, number]) => hanging(number, note)),
    [wrap(totalOf(audit), width)],
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}

export function asMarkdown(audit: Audit): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |\n`;
  const head = line(HEADS) + line(HEADS.map((_, column) => (isNumber(column) ? "---:" : "---")));
  const rows = audit.groups.map((row) => line([...cellsOf(row), adviceOf(row)].map(markdown)));
  const unread = audit.unreadable.map(
    ({ stack, cause }) => `- ${markdown(`Could not read ${plain(stack)}: ${cause}.`)}\n`,
  );
  return [rows.length > 0 && head + rows.join(""), unread.join(""), `${totalOf(audit)}\n`].filter(Boolean).join("\n");
}

export const asJson = ({ groups, unreadable }: Audit): string =>
  `${JSON.stringify({ version: 1, groups, unreadable }, null, 2)}\n`;
