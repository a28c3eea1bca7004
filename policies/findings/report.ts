// The JSON report, for CI. docs/cloud-and-ci.md has the format, which later releases must keep readable.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "../command-line";
import type { Outcome, Sizes } from "../forecast/types";
import { groupTypes } from "../groups";
import type { Waiver } from "../options/waivers";
import { at, remember } from "../resource";
import { isPreview, stackName, warn } from "../run";
import type { About } from "./finding";
import { quote } from "./text";

export interface Entry {
  policy: string;
  status: "violation" | "waived" | "warning";
  message: string;
  waiver: Waiver | null;
}

export interface Figures {
  outcome: Outcome["kind"] | "removed" | "unchecked";
  live: Sizes | null;
  forecast: number | null;
}

const groups = new Map<string, Figures & { findings: Entry[] }>();
const otherFindings: (Entry & { urn: string | null })[] = [];

export const reportIsWanted = (): boolean => Boolean(process.env.CAPACITY_GUARD_REPORT);

const rowOf = ({ urn, name, type, part }: About) =>
  remember(groups, `${urn} ${part}`, () => ({
    ...{ urn, name, type, logicalId: part ?? null },
    ...{ outcome: "unchecked" as const, live: null, forecast: null, findings: [] },
  }));

export function recordFigures(about: About, figures: Figures): void {
  Object.assign(rowOf(about), figures);
}

export function recordFinding(about: About | undefined, entry: Entry): void {
  if (about && groupTypes.has(about.type)) rowOf(about).findings.push(entry);
  else otherFindings.push({ urn: about?.urn ?? null, ...entry });
}

/** `complete` says that the engine reached the end of the program; a blocked `up` stops at its first violation. */
export function writeReport(complete: boolean): void {
  const wanted = process.env.CAPACITY_GUARD_REPORT;
  if (!wanted) return;
  const path = userPath(wanted);
  if (!path) return warn("The report could not be written: make CAPACITY_GUARD_REPORT an absolute path.");
  const report = {
    version: 1,
    stack: stackName() ?? null,
    operation: isPreview() ? "preview" : stackName() ? "update" : "analyze",
    complete,
    groups: [...groups.values()],
    otherFindings,
  };
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, `${JSON.stringify(report, null, 2)}\n`);
    try {
      renameSync(temporary, path);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    warn(`The report could not be written to ${quote(path)} (${String(at(error, "code"))}).`);
  }
}
