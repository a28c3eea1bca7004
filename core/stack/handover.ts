// A preview and its update are two processes, and the preview sees things that the update does not. It leaves them in a
// file for the update, which takes the file away.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt, type Env, once } from "../model/values";
import type { CliProcess } from "./process";

export interface Handover<Entry> {
  /** Adds entries to those of this process, and overwrites any other process's file. False if the file cannot be written. */
  leave(entries: Record<string, Entry>): boolean;
  take(key: string): Entry | undefined;
  /** The flags or config keys that have changed since the preview. If there are any, `take` gives nothing. */
  changes(): string[];
}

/** Hashes of what must not change between the preview and the update, by the name that a message gives it. */
export type Digests = Record<string, string>;

export const changesSince = (earlier: Digests, now: Digests): string[] =>
  Object.keys(earlier).filter((name) => now[name] !== earlier[name]);

interface HandoverFile<Entry> {
  runner?: string;
  occasion: Digests;
  entries: Record<string, Entry>;
}

/** The file holds only the digest of a key, which can have a secret name in it. */
export const digestOf = (content: string): string => createHash("sha256").update(content).digest("hex");

/**
 * `subject` tells apart the handovers of different stacks, and of the pack and the transform. An update takes only what
 * its own `runner` has left. `occasion` gives the hashes that must be the same in the preview and the update.
 */
export function createHandover<Entry>(
  subject: string,
  env: Env,
  { runner, folder }: Partial<CliProcess> = {},
  occasion: () => Digests = () => ({}),
): Handover<Entry> {
  // The project's folder is in the name, because Pulumi.yaml can name the backend. So is the pack's, because a run can
  // have two packs with these policies.
  const name = digestOf(JSON.stringify([subject, env.PULUMI_BACKEND_URL, folder, process.cwd()]));
  const path = join(env.PULUMI_HOME || join(homedir(), ".pulumi"), "capacity-guard", `${name}.json`);
  const ownOccasion = once(occasion);
  const left: Record<string, Entry> = {};

  function write(entries: Record<string, Entry>): void {
    for (const [key, entry] of Object.entries(entries)) left[digestOf(key)] = entry;
    if (Object.keys(left).length === 0) return rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true });
    const file: HandoverFile<Entry> = { runner, occasion: ownOccasion(), entries: left };
    writeFileSync(path, JSON.stringify(file), { mode: 0o600 });
  }

  function readAndRemove(): { entries?: Record<string, Entry>; changes: string[] } | undefined {
    const file = JSON.parse(readFileSync(path, "utf8")) as HandoverFile<Entry>;
    if (file.runner !== runner) return undefined;
    rmSync(path);
    const now = ownOccasion();
    const changes = [...new Set([...changesSince(file.occasion, now), ...changesSince(now, file.occasion)])];
    return changes.length > 0 ? { changes } : { entries: file.entries, changes };
  }

  // Without the file, an update goes on as one that had no preview.
  const taken = once(() => attempt(readAndRemove));
  return {
    leave: (entries) => attempt(() => write(entries), false) !== false,
    take: (key) => taken()?.entries?.[digestOf(key)],
    changes: () => taken()?.changes ?? [],
  };
}

export const noHandover = <Entry>(): Handover<Entry> => ({
  leave: () => true,
  take: () => undefined,
  changes: () => [],
});
