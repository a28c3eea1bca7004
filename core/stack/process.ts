// The engine tells a policy nothing of its command line or the project's folder, so they are read from the CLI's process.
// That fails on Windows, and callers must manage without it.
import { attempt, type Env } from "../model/values";
import type { ProcessTable } from "./process-table";
import { psAndLsof } from "./ps-and-lsof";
import { hasSlashProc, slashProc } from "./slash-proc";

export interface CliProcess {
  args: string[];
  /** False where the arguments, and the variables, have been split at every space. */
  isExact: boolean;
  folder?: string;
  program?: string;
  /** The CLI's environment. Undefined where the CLI started this process, which has then inherited it. */
  env?: Env;
  /** Whether the Automation API has started it. */
  isAutomated: boolean;
  /** Names the process that runs both a preview and its update: the caller of the Automation API, or else this one. */
  runner: string;
}

const CLI = "pulumi";

/** A launcher script or the Node language host stands between the CLI and a pack, and perhaps a shim for `node`. */
const MOST_ANCESTORS = 4;

const processTable = (): ProcessTable => (hasSlashProc() ? slashProc : psAndLsof);

/** The `pulumi` that started this process. */
export function findCli(): CliProcess | undefined {
  const table = processTable();
  return attempt(() => {
    let pid = process.ppid;
    for (let steps = 0; steps < MOST_ANCESTORS; steps++) {
      const { name, parent } = table.entryOf(pid);
      if (name === CLI) return cliAt(table, pid);
      pid = parent;
    }
    return undefined;
  });
}

/** The `pulumi` that listens on the engine's address. An inline program is no child of its CLI, and finds it this way. */
export function findCliListeningOn(address: string): CliProcess | undefined {
  const table = processTable();
  return attempt(() => {
    const listeners = table.listenersOn(Number(address.split(":").at(-1)), CLI);
    const pid = listeners.find((listener) => table.entryOf(listener).name === CLI);
    return pid ? { ...cliAt(table, pid), env: table.environmentOf(pid) } : undefined;
  });
}

function cliAt(table: ProcessTable, pid: number): CliProcess {
  const { args, parent } = table.entryOf(pid);
  const isAutomated = /(^| )--exec-kind[ =]auto\./.test(args.join(" "));
  const runnerPid = isAutomated ? parent : pid;
  const runner = `${runnerPid} ${attempt(() => table.entryOf(runnerPid).startedAt)}`;
  return { args, isExact: table.isExact, ...table.pathsOf(pid), isAutomated, runner };
}
