// Why a command of the Pulumi CLI failed. The CLI's own message is left out, because it can quote a backend URL with its
// credentials.
import type { ExecFileException } from "node:child_process";
import type { TimeLimit } from "../model/time-limit";

export const MAX_MEGABYTES = 256;

type CliErrorCode = "name-rejected" | "no-such-stack" | "logged-out" | "cannot-run" | "unexplained";

/** Its message is fit to print. */
export class CliError extends Error {
  constructor(
    readonly code: CliErrorCode,
    message: string,
  ) {
    super(message);
  }

  /** Whether the command may have looked in the wrong backend. */
  get mayBeWrongBackend(): boolean {
    return this.code === "no-such-stack" || this.code === "logged-out" || this.code === "unexplained";
  }
}

const KNOWN_ERRORS: [printed: RegExp, CliErrorCode, message: string][] = [
  [
    /stack names? (may only contain|cannot exceed|are limited to)/,
    "name-rejected",
    "the backend does not take a stack of that name",
  ],
  [/no stack named/, "no-such-stack", "there is no such stack in the backend"],
  [/no stack selected/, "cannot-run", "no stack is selected; run `pulumi stack select`, or name one"],
  [
    /no (Pulumi.yaml )?project file found|no current project found/,
    "cannot-run",
    "this is no project's folder; name each stack as <org>/<project>/<stack>",
  ],
  [/PULUMI_ACCESS_TOKEN must be set/, "logged-out", "`pulumi` is not logged in"],
];

export function cliErrorOf(error: ExecFileException, command: string, { seconds, option }: TimeLimit): CliError {
  if (error.code === "ENOENT") return new CliError("cannot-run", "`pulumi` is not on PATH");
  if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return new CliError("cannot-run", `it is over the limit of ${MAX_MEGABYTES} MB`);
  }
  if (error.killed) {
    const remedy = option ? `; raise ${option}` : "";
    return new CliError("cannot-run", `\`${command}\` took over ${seconds} s${remedy}`);
  }
  const known = KNOWN_ERRORS.find(([printed]) => printed.test(error.message));
  if (!known) return new CliError("unexplained", `\`${command}\` failed; run it to see why`);
  const [, code, message] = known;
  return new CliError(code, message);
}
