// Writes the JSON report and the job summary. A blocked `up` ends without notice, so they are written as the run goes.
import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "../../core/aws/settings";
import { quote } from "../../core/model/text";
import { at, attempt } from "../../core/model/values";
import type { Host, Run } from "../../core/run";
import type { Report } from ".";
import { summaryOf } from "./summary";

export function createFileWriter({ mode, stack, env, cliProcess, warn }: Host, report: Report) {
  let section: { start: number; end: number } | undefined;

  function writeReport(wanted: string, complete: boolean, run?: Run) {
    const path = userPath(wanted, cliProcess?.folder);
    if (!path) return warn("The report could not be written: make CAPACITY_GUARD_REPORT an absolute path.");
    const content = {
      version: 1,
      stack: stack ?? null,
      operation: mode,
      complete,
      stateError: run?.state.error() ?? null,
      groups: report.groups(),
      otherFindings: report.otherFindings,
    };
    const temporary = `${path}.${process.pid}.tmp`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(temporary, `${JSON.stringify(content, null, 2)}\n`);
      renameSync(temporary, path);
    } catch (error) {
      attempt(() => rmSync(temporary));
      warn(`The report could not be written to ${quote(path)} (${String(at(error, "code"))}).`);
    }
  }

  function writeSummary(path: string) {
    const text = summaryOf(report, `${mode} of ${stack ?? "a stack"}`);
    if (!text) return;
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      // Its own earlier section is replaced, unless something else has been added after it.
      const start = section?.end === size ? section.start : size;
      if (start < size) truncateSync(path, start);
      appendFileSync(path, text);
      section = { start, end: start + Buffer.byteLength(text) };
    } catch {
      warn("The job summary could not be written.");
    }
  }

  return ({ isComplete, run }: { isComplete: boolean; run?: Run }): void => {
    if (env.CAPACITY_GUARD_REPORT) writeReport(env.CAPACITY_GUARD_REPORT, isComplete, run);
    if (env.GITHUB_STEP_SUMMARY && run?.settings.jobSummary) writeSummary(env.GITHUB_STEP_SUMMARY);
  };
}
