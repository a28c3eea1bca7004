// The audit as a table for a terminal.
import stringWidth from "string-width";
import wrap from "wrap-ansi";
import type { Audit } from "../fleet";
import { adviceOf, cellsOf, HEADS, isNumberColumn, listedRows } from "./cells";
import { closingLines } from "./total";

const GAP = "  ";
const STACK = 0;
const GROUP = 1;
const RISK = 5;

/** A name's column is never narrower, even if the table is then too wide. */
const NARROWEST = 8;

/** Each fix is a numbered note, since many groups share one and none fits a cell. */
export function asTable(audit: Audit, width: number): string {
  const rows = listedRows(audit);
  const notes = [...new Set(rows.map(adviceOf).filter(Boolean))];
  const labels = new Map(notes.map((note, index) => [note, `[${index + 1}]`]));
  const head = HEADS.map((text) => text.toUpperCase());
  const cells = [head, ...rows.map((row) => [...cellsOf(row), labels.get(adviceOf(row)) ?? ""])];
  const widths = columnWidths(cells, width);

  const table = rows.length > 0 ? cells.flatMap((row) => linesOf(row, widths)) : [];
  const fixes = [...labels].map(([note, label]) => withHangingLabel(label, note, width));
  const blocks = [table.join("\n"), fixes.join("\n"), wrap(closingLines(audit).join("\n"), width)];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The parts between which a name may go on in the next line. */
const wordsOf = (text: string) => text.split(/(?<=[-/_.: ])/);

const widest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);

/** Takes from the widest column until the table fits: down to its longest word, and only then below that. */
function columnWidths(cells: string[][], width: number): number[] {
  const columns = HEADS.map((_, index) => {
    const texts = cells.map((row) => row[index] ?? "");
    return { index, width: widest(texts), longestWord: widest(texts.flatMap(wordsOf)) };
  });
  const names = columns.filter(({ index }) => index === STACK || index === GROUP);
  const wrapping = columns.filter(({ index }) => index === STACK || index === GROUP || index === RISK);

  const tableWidth = columns.reduce((sum, column) => sum + column.width + GAP.length, -GAP.length);
  for (let excess = tableWidth - width; excess > 0; excess--) {
    const withSlack = wrapping.filter((column) => column.width > column.longestWord);
    const candidates = withSlack.length > 0 ? withSlack : names.filter((column) => column.width > NARROWEST);
    const [widestColumn] = candidates.sort((one, other) => other.width - one.width);
    if (!widestColumn) break;
    widestColumn.width -= 1;
  }
  return columns.map((column) => column.width);
}

function wrapCell(text: string, width: number): string[] {
  const pieces = wordsOf(text).flatMap((word) => wrap(word, width, { hard: true, trim: false }).split("\n"));
  const lines: string[] = [];
  let line = "";
  for (const piece of pieces) {
    if (stringWidth(line + piece) > width) {
      lines.push(line);
      line = "";
    }
    line += piece;
  }
  return [...lines, line];
}

function linesOf(row: string[], widths: number[]): string[] {
  const cells = widths.map((width, column) => wrapCell(row[column] ?? "", width));
  const height = Math.max(...cells.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) => {
    const padded = widths.map((width, column) => {
      const text = cells[column]?.[line] ?? "";
      const padding = " ".repeat(Math.max(0, width - stringWidth(text)));
      return isNumberColumn(column) ? padding + text : text + padding;
    });
    return padded.join(GAP).trimEnd();
  });
}

function withHangingLabel(label: string, text: string, width: number): string {
  const indent = " ".repeat(label.length + 1);
  const wrapped = wrap(text, Math.max(20, width - indent.length), { hard: true });
  return `${label} ${wrapped.replaceAll("\n", `\n${indent}`)}`;
}
