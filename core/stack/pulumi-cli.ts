// The Pulumi CLI of this run: its flags, its version, and `pulumi stack export`. The CLI's own error message is never
// passed on, because it can quote a backend URL with its credentials.
import { type ChildProcess, execFile, type ExecFileException, spawnSync } from "node:child_process";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { TimeLimit } from "../model/time-limit";
import { attempt, type Env, once } from "../model/values";
import { type Flags, isAmbiguous, parseFlags } from "./flags";
import { startPatientTimer } from "./patient-timer";
import type { CliProcess } from "./process";
import { type Language, readProject } from "./project";

export interface Cli {
  flags(): Flags;
  isBefore(minor: number): boolean;
  /** The project's language, where its folder can be seen. */
  language(): Language | undefined;
  /** These two reject with a CliError. */
  print(args: string[]): Promise<string>;
  exportStack(stack: string, secrets: "encrypted" | "decrypted"): Promise<unknown>;
  /** Ends the commands that are still running. */
  stop(): void;
}

/** The commands of a CLI that runs `inBackground` do not keep this process alive. */
export function createCli(running: CliProcess | undefined, env: Env, timeLimit: TimeLimit, inBackground = false): Cli {
  const isOption = (name: string) => name.startsWith("PULUMI_OPTION_");
  // The run's own flags must not reach the export, where one of them would print secrets.
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !isOption(name)));
  const options = {
    // From the project's folder, the CLI finds a backend that only Pulumi.yaml names.
    cwd: running?.folder,
    env: { ...inherited, PULUMI_SKIP_UPDATE_CHECK: "true" },
    killSignal: "SIGKILL" as const,
    maxBuffer: MAX_MEGABYTES * 1024 * 1024,
  };
  // The `pulumi` on PATH may be too old for the state, as where SST or the Automation API brings a CLI of its own.
  const program = running?.program ?? "pulumi";
  const version = once(() =>
    String(spawnSync(program, ["version"], { ...options, timeout: Math.ceil(timeLimit.seconds * 1000) }).stdout),
  );
  const isBefore = (minor: number) => Number(/^v?3\.(\d+)/.exec(version())?.[1]) < minor;

  const project = once(() => readProject(running?.folder));
  const language = () => project().language;
  const flags = once(() => {
    const readsVariables = Object.keys(env).some(isOption) && !isBefore(208);
    const parse = (args?: string[]) => parseFlags(args, readsVariables ? env : inherited, project().refresh);
    const asRead = parse(running?.args);
    const isSure = !running || running.isExact || !isAmbiguous(running.args);
    return isSure ? asRead : { ...parse(undefined), scope: asRead.scope, continuesOnError: asRead.continuesOnError };
  });

  const children = new Set<ChildProcess>();
  const stopping = new AbortController();
  function stop(): void {
    stopping.abort();
    for (const child of children) child.kill("SIGTERM");
  }

  async function print(args: string[]) {
    const started = promisify(execFile)(program, [...args, "--non-interactive"], { ...options, encoding: "buffer" });
    const { child } = started;
    child.stdin?.end();
    children.add(child);
    if (inBackground) for (const handle of [child, child.stdout as Socket, child.stderr as Socket]) handle.unref();
    const cancelTimer = startPatientTimer(timeLimit.seconds, () => {
      child.kill("SIGKILL");
      // A child of the killed CLI may hold these pipes open.
      child.stdout?.destroy();
      child.stderr?.destroy();
    });
    try {
      return (await started).stdout.toString();
    } catch (error) {
      throw cliErrorOf(error as ExecFileException, ["pulumi", ...args.slice(0, 2)].join(" "), timeLimit);
    } finally {
      cancelTimer();
      children.delete(child);
    }
  }

  /** A file:// backend cannot be read while an update is writing to it. */
  async function printPatiently(args: string[]): Promise<string> {
    for (const milliseconds of RETRY_PAUSES) {
      try {
        return await print(args);
      } catch (error) {
        if ((error as CliError).code !== "unexplained") throw error;
        await sleep(milliseconds, undefined, { ref: !inBackground, signal: stopping.signal });
      }
    }
    return print(args);
  }

  async function exportStack(stack: string, secrets: "encrypted" | "decrypted") {
    const flags = secrets === "decrypted" ? ["--show-secrets"] : [];
    const exportAs = (name: string) => printPatiently(["stack", "export", "--stack", name, ...flags]);
    const text = await exportAs(stack).catch((error: CliError) => {
      // A self-managed backend in the legacy layout has no organizations or projects, and takes the bare name.
      if (error.code !== "name-rejected" || !stack.includes("/")) throw error;
      return exportAs(stack.slice(stack.lastIndexOf("/") + 1));
    });
    return attempt(() => JSON.parse(text) as unknown);
  }
  return { flags, isBefore, language, print, exportStack, stop };
}

const MAX_MEGABYTES = 256;

/** In milliseconds. */
const RETRY_PAUSES = [50, 100, 200, 400, 800];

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

function cliErrorOf(error: ExecFileException, command: string, { seconds, option }: TimeLimit): CliError {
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
