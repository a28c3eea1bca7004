// Writes the JSON report and the job summary. A blocked `up` ends without notice, so they are written as the run goes.
import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "../../core/aws/settings";
import { quote } from "../../core/model/text";
import { at, attempt } from "../../core/model/values";
import type { Host, Run } from "../../core/run";
import type { Report } from ".";
import { summaryOf } from "./summary";

/** The engine ends an update soon after a mandatory violation, so the first findings of each sort are written at once. */
const ALWAYS_WRITTEN = 50;
/** Later ones wait until their number has grown by this factor, or the bytes written would grow with its square. */
const GROWTH = 1.25;

/** At the "end", the engine has shown the whole program. */
export type RunStage = "start" | "finding" | "end";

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

  let writtenCounts = new Map<string, number>();
  function isDue([sort, count]: [string, number]): boolean {
    const written = writtenCounts.get(sort) ?? 0;
    return count > written && (written < ALWAYS_WRITTEN || count >= written * GROWTH);
  }

  return (stage: RunStage, run?: Run): void => {
    if (stage === "finding" && ![...report.counts].some(isDue)) return;
    writtenCounts = new Map(report.counts);
    if (env.CAPACITY_GUARD_REPORT) writeReport(env.CAPACITY_GUARD_REPORT, stage === "end", run);
    if (env.GITHUB_STEP_SUMMARY && run?.settings.jobSummary) writeSummary(env.GITHUB_STEP_SUMMARY);
  };
}
