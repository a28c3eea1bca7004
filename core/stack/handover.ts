// The preview and the update of one `pulumi up` are two processes, and the preview sees things that the update does not.
// It leaves them in a file for the update, which takes the file away.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt, type Env, once } from "../model/values";
import type { Flags } from "./flags";

export interface Handover<Entry> {
  /** Adds to what this process has left before, and replaces what another has left. False if that fails. */
  leave(entries: Record<string, Entry>): boolean;
  take(key: string): Entry | undefined;
}

/** Without the command line, a file may be that of a separate `pulumi preview`, and the program edited since. */
const UNSEEN_MILLISECONDS = 3_600_000;

/** The file holds only the digest of a key, which can have a secret name in it. */
const digestOf = (text: string) => createHash("sha256").update(text).digest("hex");

/** `subject` tells apart the handovers of different stacks and projects, and of the pack and the transform. */
export function createHandover<Entry>(
  subject: string,
  env: Env,
  command: () => Flags["command"],
  now: () => number,
): Handover<Entry> {
  // The pack's folder is in the name, because a run can have two packs with these policies.
  const name = digestOf(`${subject} ${env.PULUMI_BACKEND_URL} ${process.cwd()}`);
  const path = join(env.PULUMI_HOME || join(homedir(), ".pulumi"), "capacity-guard", `${name}.json`);
  const left: Record<string, Entry> = {};
  const isWanted = () => command() === "up" || command() === "unknown";

  function write(entries: Record<string, Entry>): void {
    if (!isWanted()) return;
    for (const [key, entry] of Object.entries(entries)) left[digestOf(key)] = entry;
    if (Object.keys(left).length === 0) return rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(left), { mode: 0o600 });
  }

  function readAndRemove(): Record<string, Entry> {
    if (!isWanted()) return {};
    const text = readFileSync(path, "utf8");
    const age = now() - statSync(path).mtimeMs;
    rmSync(path);
    const isOwnPreview = command() === "up" || age < UNSEEN_MILLISECONDS;
    return isOwnPreview ? (JSON.parse(text) as Record<string, Entry>) : {};
  }

  // Without the file, an update goes on as one that had no preview.
  const taken = once(() => attempt(readAndRemove));
  return {
    leave: (entries) => attempt(() => write(entries), false) !== false,
    take: (key) => taken()?.[digestOf(key)],
  };
}
