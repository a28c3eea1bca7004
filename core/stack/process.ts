// The engine tells a policy nothing of its command line or the project's folder. On Linux, /proc does.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, join } from "node:path";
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

/** The `pulumi` that this process started to run an inline program, if only one fits. */
export function findStartedCli(project: string, stack: string): CliProcess | undefined {
  const pids = attempt(() => readdirSync("/proc").map(Number).filter(Boolean), []);
  const fitting = pids.flatMap((pid) =>
    attempt(() => {
      const cli = parentOf(pid) === process.pid ? asCli(pid) : undefined;
      if (!cli?.args.some((arg) => arg.startsWith("--client"))) return [];
      const named = cli.args.includes("--stack") ? cli.args[cli.args.indexOf("--stack") + 1] : stack;
      if (
        named?.split("/").at(-1) !== stack ||
        !readFileSync(join(cli.folder, "Pulumi.yaml"), "utf8").includes(project)
      )
        return [];
      const variables = read(pid, "environ")
        .split("\0")
        .filter(Boolean)
        .map((line) => line.split(/=(.*)/s, 2));
      return { ...cli, env: Object.fromEntries(variables) as Env };
    }, []),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}
