// The engine tells a policy nothing of --refresh, --replace, --target or the project's folder. On Linux, the process
// that started the pack does. Elsewhere all of this is undefined, and callers must manage without it.
import { readFileSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";

export interface CommandLine {
  folder: string;
  refresh: boolean | undefined;
  replaces(urn: string): boolean;
  leavesOut(urn: string): boolean;
}

/** `mayRefresh` says that Pulumi.yaml or the environment could turn a refresh on without a flag. */
export function parseCommandLine(args: string[], folder: string, mayRefresh: boolean): CommandLine {
  const words = args.flatMap((arg) => /^(--?[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? [arg]);
  const patterns = (...flags: string[]) => words.filter((_, i) => flags.includes(words[i - 1] ?? "")).map(urnPattern);
  const replace = patterns("--replace", "--target-replace");
  const targets = patterns("--target", "-t", "--target-replace");
  const flag = args.filter((arg) => /^(--refresh|-[dfjy]*r[dfjy]*)(=|$)/.test(arg)).at(-1);
  return {
    folder,
    refresh: flag ? !/=(f|0)/i.test(flag) : mayRefresh ? undefined : false,
    replaces: (urn) => replace.some((pattern) => pattern.test(urn)),
    leavesOut: (urn) =>
      targets.length > 0 && !words.includes("--target-dependents") && !targets.some((pattern) => pattern.test(urn)),
  };
}

/** As the engine reads it: `*` stops at a colon, and `**` does not. */
function urnPattern(glob: string): RegExp {
  const escaped = glob.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${escaped.replace(/\*\*?/g, (stars) => (stars === "*" ? "[^:]*" : ".*"))}$`);
}

function find(): CommandLine | undefined {
  // Up to two processes stand between: a launcher script or the Node language host, and a shim for `node`.
  for (let pid = process.ppid, depth = 0; depth < 3; depth++) {
    const [program = "", ...args] = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    if (basename(program) === "pulumi") {
      const folder = readlinkSync(`/proc/${pid}/cwd`);
      return parseCommandLine(args, folder, mayRefresh(folder));
    }
    pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  }
  return undefined;
}

function mayRefresh(folder: string): boolean {
  const project = attempt(() => readFileSync(join(folder, "Pulumi.yaml"), "utf8"));
  return (
    (project?.includes("refresh") ?? true) || Object.keys(process.env).some((key) => /^PULUMI_.*REFRESH/.test(key))
  );
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

let found: { value: CommandLine | undefined } | undefined;

export const commandLine = (): CommandLine | undefined => (found ??= { value: attempt(find) }).value;

/** A path as its author meant it: the pack runs in its own folder, not the project's. Undefined if it cannot tell. */
export function userPath(path: string): string | undefined {
  if (path.startsWith("~/")) return join(homedir(), path.slice(2));
  if (isAbsolute(path)) return path;
  const folder = commandLine()?.folder;
  return folder && join(folder, path);
}
