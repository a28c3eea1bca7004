// What the operating system can be asked about other processes. Any of these may throw.
import type { Env } from "../model/values";

export interface ProcessTable {
  /** Whether arguments and variables keep their bounds. Otherwise they are split at every space. */
  isExact: boolean;
  entryOf(pid: number): ProcessEntry;
  /** The folder in which a process runs, and its executable. */
  pathsOf(pid: number): { folder?: string; program?: string };
  environmentOf(pid: number): Env;
  /** The processes of that name that listen on a port. */
  listenersOn(port: number, name: string): number[];
}

export interface ProcessEntry {
  name: string;
  args: string[];
  parent: number;
  /** The start time tells a process from an earlier process with the same id. */
  startedAt: string;
}

export const envFrom = (lines: string[]): Env =>
  Object.fromEntries(lines.map((line) => line.split(/=(.*)/s, 2))) as Env;
