// The engine tells a policy nothing of its command line or the project's folder. On Linux, /proc does.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { attempt, type Env } from "../model/values";

export interface CliProcess {
  args: string[];
  folder: string;
  program: string;
  /** Given where it is not this process's own. */
  env?: Env;
}

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
const parentOf = (pid: number) => Number(/^PPid:\s*(\d+)/m.exec(read(pid, "status"))?.[1]);

function asCli(pid: number): CliProcess | undefined {
  const [program = "", ...args] = read(pid, "cmdline").split("\0");
  if (basename(program) !== "pulumi") return undefined;
  return { args, folder: readlinkSync(`/proc/${pid}/cwd`), program: `/proc/${pid}/exe` };
}

/** The `pulumi` that started this process. Undefined without /proc, and callers must manage without it. */
export function findCli(pid = process.ppid, depth = 4): CliProcess | undefined {
  // A launcher script or the Node language host stands between, and perhaps a shim for `node`.
  return depth === 0 ? undefined : attempt(() => asCli(pid) ?? findCli(parentOf(pid), depth - 1));
}

/** The `pulumi` that serves an address, which tells a run's CLI however the program was started. */
export function findCliListeningOn(address: string): CliProcess | undefined {
  const socket = attempt(() => listeningSocket(Number(address.split(":").at(-1))));
  if (!socket) return undefined;
  const pids = attempt(() => readdirSync("/proc").map(Number).filter(Boolean), []);
  for (const pid of pids) {
    const cli = attempt(() => asCli(pid));
    if (cli && hasOpen(pid, socket)) return attempt(() => ({ ...cli, env: environmentOf(pid) }));
  }
  return undefined;
}

/** As a link in /proc/<pid>/fd names it. */
function listeningSocket(port: number): string | undefined {
  const LISTENING = "0A";
  for (const line of readFileSync("/proc/net/tcp", "utf8").split("\n")) {
    const [, local = "", , state, , , , , , inode] = line.trim().split(/\s+/);
    if (state === LISTENING && parseInt(local.split(":")[1] ?? "", 16) === port) return `socket:[${inode}]`;
  }
  return undefined;
}

function hasOpen(pid: number, file: string): boolean {
  const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`), []);
  return descriptors.some((descriptor) => attempt(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) === file);
}

function environmentOf(pid: number): Env {
  const variables = read(pid, "environ").split("\0").filter(Boolean);
  return Object.fromEntries(variables.map((line) => line.split(/=(.*)/s, 2))) as Env;
}
