// The engine tells a policy nothing of its command line or the project's folder. On Linux, /proc does.
import { readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { attempt } from "../model/values";

export interface CliProcess {
  args: string[];
  folder: string;
  program: string;
}

const read = (pid: number | string, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** The `pulumi` that started this process. Undefined without /proc, and callers must manage without it. */
export const findCli = (): CliProcess | undefined =>
  attempt(() => {
    // A launcher script or the Node language host stands between, and perhaps a shim for `node`.
    for (let pid = process.ppid, depth = 0; depth < 4; depth++) {
      const [program = "", ...args] = read(pid, "cmdline").split("\0");
      if (basename(program) === "pulumi") {
        return { args, folder: readlinkSync(`/proc/${pid}/cwd`), program: `/proc/${pid}/exe` };
      }
      pid = Number(/^PPid:\s*(\d+)/m.exec(read(pid, "status"))?.[1]);
    }
    return undefined;
  });
