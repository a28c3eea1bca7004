// The GitHub Actions job summary. Rows are appended as they come, since a blocked `up` ends without notice.
import { appendFileSync } from "node:fs";
import type { About } from "../model/resource";
import { markdown, quote } from "../model/text";
import type { Run } from "../run";
import type { Entry } from "./report";

/** GitHub drops a summary of over 1 MB. */
const MOST_ROWS = 200;

export function createSummary({ mode, stack = "a stack", env, settings, warn }: Run) {
  const header = `\n### Capacity Guard: ${mode} of ${markdown(stack)}\n\n| Resource | Policy | Status | Finding |\n| --- | --- | --- | --- |\n`;
  let rows = 0;
  return (about: About | undefined, { policy, status, message, waiver }: Entry): void => {
    if (!env.GITHUB_STEP_SUMMARY || !settings.jobSummary || rows > MOST_ROWS) return;
    const text = waiver ? `${message}\nWaived: ${quote(waiver.reason)}` : message;
    const row = `| ${[about ? quote(about.name) : "", policy, status, text].map(markdown).join(" | ")} |\n`;
    try {
      appendFileSync(
        env.GITHUB_STEP_SUMMARY,
        (rows === 0 ? header : "") + (rows < MOST_ROWS ? row : "\nThe log has the rest.\n"),
      );
    } catch {
      warn("The job summary could not be written.");
    }
    rows++;
  };
}
