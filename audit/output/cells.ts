// What the plain table and the Markdown one say of a group.
import { scalableTarget } from "../../core/kinds/scalable-target";
import { quote } from "../../core/model/text";
import type { Audit } from "../fleet";
import type { Row } from "../row";

export const HEADS = ["Stack", "Group", "Stored", "Live", "At risk", "Risk", "Fix"];

/** A table lists what is at risk or unverified. The lines below it count the rest. */
export const listedRows = ({ groups }: Audit): Row[] =>
  groups.map(({ row }) => row).filter(({ risk }) => risk !== "none");

export const isNumberColumn = (column: number): boolean => column >= 2 && column <= 4;

/** A name without control characters. */
export const plain = (text: string): string =>
  quote(text)
    .slice(1, -1)
    .replace(/\\(["\\])/g, "$1");

/** Every cell but the last. */
export function cellsOf({ stack, name, type, logicalId, stored, live, atRisk, risk, excepted }: Row): string[] {
  // A scalable target often has the logical name of its service.
  const suffix = type === scalableTarget.type ? " (scalable target)" : "";
  const group = logicalId ? `${name}/${logicalId}` : name + suffix;
  const sizes = [stored, live, atRisk].map((size) => String(size ?? "-"));
  return [plain(stack), plain(group), ...sizes, excepted ? `${risk} (excepted)` : risk];
}

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export const adviceOf = ({ cause, fix }: Row): string =>
  [cause, fix].flatMap((text) => (text ? sentence(text) : [])).join(" ");
