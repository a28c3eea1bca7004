// Other processes, as Linux shows them in /proc.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { attempt } from "../model/values";
import { envFrom, type ProcessEntry, type ProcessTable } from "./process-table";

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");

export const hasSlashProc = (): boolean => attempt(() => read(process.pid, "stat")) !== undefined;

export const slashProc: ProcessTable = {
  isExact: true,
  entryOf,
  pathsOf: (pid) => ({ folder: readlinkSync(`/proc/${pid}/cwd`), program: `/proc/${pid}/exe` }),
  environmentOf: (pid) => envFrom(read(pid, "environ").split("\0").filter(Boolean)),

  listenersOn(port, name) {
    const socket = listeningSocket(port);
    const pids = socket ? readdirSync("/proc").map(Number).filter(Boolean) : [];
    return pids.filter((pid) => attempt(() => entryOf(pid).name === name && filesOpenIn(pid).includes(socket)));
  },
};

function entryOf(pid: number): ProcessEntry {
  const [program = "", ...args] = read(pid, "cmdline").split("\0");
  // The fields that follow the name in brackets are the state, the parent, and in 20th place the start time.
  const fields = read(pid, "stat")
    .replace(/^.*\) /s, "")
    .split(" ");
  return { name: basename(program), args, parent: Number(fields[1]), startedAt: fields[19] ?? "" };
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

function filesOpenIn(pid: number): (string | undefined)[] {
  return readdirSync(`/proc/${pid}/fd`).map((number) => attempt(() => readlinkSync(`/proc/${pid}/fd/${number}`)));
}
