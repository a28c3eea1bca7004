// The preview and the update of one `pulumi up` are two processes, and only the preview is shown what a replacement
// will be. It leaves that in a file for the update, which takes the file away.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Replacement } from "../model/plan";
import { attempt, type Env, once } from "../model/values";
import type { Flags } from "./flags";

/** What the preview saw become of a stored group: it stays, is not even updated, another is imported in its place, or it is replaced. */
export type Previewed = "kept" | "untouched" | "swapped" | Replacement;

export interface Handover {
  /** Adds to what this process has left before. */
  leave(previewed: Record<string, Previewed>): void;
  take(): Record<string, Previewed | undefined>;
}

/** Without the command line, a file may be that of a separate `pulumi preview`, and the program edited since. */
const UNSEEN_MILLISECONDS = 3_600_000;

export function createHandover(stack: string, env: Env, command: () => Flags["command"], now: () => number): Handover {
  // The pack's folder is in the name, because a run can have two packs with these policies.
  const name = createHash("sha256").update(`${stack} ${process.cwd()}`).digest("hex");
  const path = join(env.PULUMI_HOME || join(homedir(), ".pulumi"), "capacity-guard", `${name}.json`);
  const left: Record<string, Previewed> = {};
  const isWanted = () => command() === "up" || command() === "unknown";
  return {
    // A file that cannot be written leaves the update to block what it cannot verify.
    leave: (previewed) =>
      attempt(() => {
        if (!isWanted()) return;
        if (Object.keys(Object.assign(left, previewed)).length === 0) return rmSync(path, { force: true });
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, JSON.stringify(left), { mode: 0o600 });
      }),
    take: once(() =>
      attempt(() => {
        if (!isWanted()) return {};
        const [text, age] = [readFileSync(path, "utf8"), now() - statSync(path).mtimeMs];
        rmSync(path);
        return command() === "up" || age < UNSEEN_MILLISECONDS ? (JSON.parse(text) as Record<string, Previewed>) : {};
      }, {}),
    ),
  };
}
