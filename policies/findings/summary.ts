// The GitHub Actions job summary. Rows are appended as they come, since a blocked `up` ends without notice.
import { appendFileSync } from "node:fs";
import { isPreview, settings, stackName, warn } from "../run";
import type { About } from "./finding";
import type { Entry } from "./report";
import { markdown, quote } from "./text";

/** GitHub drops a summary of over 1 MB. */
const MOST_ROWS = 200;

let rows = 0;

export function summarise(about: About | undefined, { policy, status, message, waiver }: Entry): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path || !settings.jobSummary || rows > MOST_ROWS) return;

  const title = `Capacity Guard: ${isPreview() ? "preview" : "update"} of ${markdown(stackName() ?? "a stack")}`;
  const header = `\n### ${title}\n\n| Resource | Policy | Status | Finding |\n| --- | --- | --- | --- |\n`;
  const text = waiver ? `${message}\nWaived: ${quote(waiver.reason)}` : message;
  const row = `| ${[about ? quote(about.name) : "", policy, status, text].map(markdown).join(" | ")} |\n`;
  try {
    appendFileSync(path, (rows === 0 ? header : "") + (rows < MOST_ROWS ? row : "\nThe log has the rest.\n"));
  } catch {
    warn("The job summary could not be written.");
  }
  rows++;
}
