// Other processes, as `ps` and `lsof` show them. macOS has both, and no /proc. These options mean the same there and on Linux.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { attempt } from "../model/values";
import { envFrom, type ProcessEntry, type ProcessTable } from "./process-table";

const TIMEOUT_MILLISECONDS = 10_000;

function printed(program: string, args: string[]): string {
  // A process that a desktop starts can have a PATH without /usr/sbin, where macOS keeps lsof.
  const env = { PATH: `${process.env.PATH}:/bin:/usr/bin:/usr/sbin`, LC_ALL: "C" };
  return execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe", timeout: TIMEOUT_MILLISECONDS });
}

export const psAndLsof: ProcessTable = {
  isExact: false,
  entryOf,

  pathsOf(pid) {
    const files = attempt(() => printed("lsof", ["-w", "-a", "-p", `${pid}`, "-d", "cwd,txt", "-Ffn"]), "");
    return { folder: pathIn(files, "cwd"), program: pathIn(files, "txt") };
  },

  /** `ps` joins the variables with spaces, so one can look like part of another. Take only those that can choose a backend. */
  environmentOf(pid) {
    const words = printed("ps", ["eww", "-o", "args=", "-p", `${pid}`]).trimEnd();
    const variables = words.split(/ (?=\w+=)/).filter((variable) => /^(PULUMI|AWS)_/.test(variable));
    const differing = Object.entries(envFrom(variables)).filter(
      ([name, text]) => !mayStandFor(text, process.env[name]),
    );
    return { ...process.env, ...Object.fromEntries(differing) };
  },

  listenersOn(port, name) {
    const pids = printed("lsof", ["-w", "-nP", "-t", "-a", "-c", name, `-iTCP:${port}`, "-sTCP:LISTEN"]);
    return pids.split("\n").map(Number).filter(Boolean);
  },
};

/** `ps` garbles every character outside ASCII, so its text is compared with a value by the rest alone. */
function mayStandFor(text = "", value = ""): boolean {
  const pieces = value.split(/[^ -~]+/).map((piece) => piece.replace(/\W/g, "\\$&"));
  return new RegExp(`^${pieces.join(".+")}$`).test(text);
}

function entryOf(pid: number): ProcessEntry {
  const columns = ["ppid=", "lstart=", "ucomm=", "args="].flatMap((column) => ["-o", column]);
  const line = printed("ps", ["-ww", ...columns, "-p", `${pid}`]).trim();
  // The start time has five words, as in "Tue Dec 29 10:42:23 2026". The command line begins with the program.
  const [parent, ...words] = line.split(/\s+/);
  return { parent: Number(parent), startedAt: words.slice(0, 5).join(" "), name: words[5] ?? "", args: words.slice(7) };
}

/** lsof gives a file's use on one line and its path on the next. It spells a byte outside ASCII as `\xc3`. */
function pathIn(files: string, use: "cwd" | "txt"): string | undefined {
  const [, spelt] = new RegExp(`^f${use}\\nn(.*)`, "m").exec(files) ?? [];
  const path = spelt?.replace(/(\\x\w\w)+/g, (bytes) => Buffer.from(bytes.replaceAll("\\x", ""), "hex").toString());
  return path && existsSync(path) ? path : undefined;
}
