// Writes the JSON report and the job summary. A blocked `up` ends without notice, so they are written as the run goes.
import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "../../core/aws/settings";
import { quote } from "../../core/model/text";
import { at, attempt } from "../../core/model/values";
import type { Host, Run } from "../../core/run";
import type { Report } from ".";
import { summaryOf } from "./summary";

/** Up to this many findings, each one is written at once. After that they have to double, which keeps the cost linear. */
const FEW = 16;

export function createFiles({ mode, stack, env, cliProcess, warn }: Host, report: Report) {
  let [calls, callsAtWrite] = [0, 0];
  let section: { start: number; end: number } | undefined;

  function writeReport(wanted: string, complete: boolean, run?: Run) {
    const path = userPath(wanted, cliProcess?.folder);
    if (!path) return warn("The report could not be written: make CAPACITY_GUARD_REPORT an absolute path.");
    const head = {
      version: 1,
      stack: stack ?? null,
      operation: mode,
      complete,
      stateError: run?.state.error() ?? null,
    };
    const temporary = `${path}.${process.pid}.tmp`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(
        temporary,
        `${JSON.stringify({ ...head, groups: report.groups(), otherFindings: report.otherFindings }, null, 2)}\n`,
      );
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

  /** "complete" says that the engine has reached the end of the program, and "now" that the run may end here. */
  return (when: "complete" | "now" | "in-time", run?: Run): void => {
    if (when === "in-time" && ++calls > FEW && calls < 2 * callsAtWrite) return;
    callsAtWrite = calls;
    if (env.CAPACITY_GUARD_REPORT) writeReport(env.CAPACITY_GUARD_REPORT, when === "complete", run);
    if (env.GITHUB_STEP_SUMMARY && run?.settings.jobSummary) writeSummary(env.GITHUB_STEP_SUMMARY);
  };
}
