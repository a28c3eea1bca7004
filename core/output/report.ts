// The JSON report, for CI. docs/cloud-and-ci.md has the format, which later releases must keep readable.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "../aws/settings";
import { kinds } from "../kinds";
import type { Outcome } from "../model/codes";
import type { Live } from "../model/plan";
import type { About } from "../model/resource";
import { quote } from "../model/text";
import { at, attempt, remember } from "../model/values";
import type { Waiver } from "../model/waivers";
import type { Host } from "../run";

export interface Entry {
  policy: string;
  status: "violation" | "waived" | "warning";
  message: string;
  waiver: Waiver | null;
}

export function createReport({ mode, stack, env, cliProcess, warn }: Host) {
  const groups = new Map<string, { findings: Entry[] }>();
  const otherFindings: (Entry & { urn: string | null })[] = [];
  const rowOf = ({ urn, name, type, part }: About) =>
    remember(groups, `${urn} ${part}`, () => ({
      ...{ urn, name, type, logicalId: part ?? null },
      ...{ outcome: "unchecked", live: null, forecast: null, findings: [] },
    }));

  return {
    addFigures(about: About, outcome: Outcome | "removed", live: Live, forecast: number | null): void {
      Object.assign(rowOf(about), { outcome, live: live.kind === "found" ? live.sizes : null, forecast });
    },

    addFinding(about: About | undefined, entry: Entry): void {
      if (about && kinds.has(about.type)) rowOf(about).findings.push(entry);
      else otherFindings.push({ urn: about?.urn ?? null, ...entry });
    },

    /** `complete` says that the engine reached the end of the program; a blocked `up` stops at its first violation. */
    write(complete: boolean): void {
      if (!env.CAPACITY_GUARD_REPORT) return;
      const path = userPath(env.CAPACITY_GUARD_REPORT, cliProcess?.folder);
      if (!path) return warn("The report could not be written: make CAPACITY_GUARD_REPORT an absolute path.");
      const report = {
        version: 1,
        stack: stack ?? null,
        operation: mode,
        complete,
        groups: [...groups.values()],
        otherFindings,
      };
      const temporary = `${path}.${process.pid}.tmp`;
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(temporary, `${JSON.stringify(report, null, 2)}\n`);
        renameSync(temporary, path);
      } catch (error) {
        attempt(() => rmSync(temporary));
        warn(`The report could not be written to ${quote(path)} (${String(at(error, "code"))}).`);
      }
    },
  };
}
