// A preview and its update are two processes, and the preview sees things that the update does not. It leaves them in a
// file for the update, which takes the file away.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt, type Env, once } from "../model/values";

export interface Handover<Entry> {
  /** Adds to what this process has left before, and replaces what another has left. False if that fails. */
  leave(entries: Record<string, Entry>): boolean;
  take(key: string): Entry | undefined;
}

/** The digest of each thing on which something rests, by its name. */
export type Digests = Record<string, string>;

export const stillHold = (earlier: Digests, now: Digests): boolean =>
  Object.entries(earlier).every(([name, digest]) => now[name] === digest);

interface HandoverFile<Entry> {
  occasion: Digests;
  entries: Record<string, Entry>;
}

/** The file holds only the digest of a key, which can have a secret name in it. */
export const digestOf = (content: string | Buffer): string => createHash("sha256").update(content).digest("hex");

/**
 * `subject` tells apart the handovers of different stacks, and of the pack and the transform. An update takes only what
 * was left on the same `occasion`.
 */
export function createHandover<Entry>(subject: string, env: Env, occasion: () => Digests): Handover<Entry> {
  // The pack's folder is in the name, because a run can have two packs with these policies.
  const name = digestOf(`${subject} ${env.PULUMI_BACKEND_URL} ${process.cwd()}`);
  const path = join(env.PULUMI_HOME || join(homedir(), ".pulumi"), "capacity-guard", `${name}.json`);
  const ownOccasion = once(occasion);
  const left: Record<string, Entry> = {};

  function write(entries: Record<string, Entry>): void {
    for (const [key, entry] of Object.entries(entries)) left[digestOf(key)] = entry;
    if (Object.keys(left).length === 0) return rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true });
    const file: HandoverFile<Entry> = { occasion: ownOccasion(), entries: left };
    writeFileSync(path, JSON.stringify(file), { mode: 0o600 });
  }

  function readAndRemove(): Record<string, Entry> {
    const file = JSON.parse(readFileSync(path, "utf8")) as HandoverFile<Entry>;
    if (!stillHold(file.occasion, ownOccasion())) return {};
    rmSync(path);
    return file.entries;
  }

  // Without the file, an update goes on as one that had no preview.
  const taken = once(() => attempt(readAndRemove));
  return {
    leave: (entries) => attempt(() => write(entries), false) !== false,
    take: (key) => taken()?.[digestOf(key)],
  };
}

export const noHandover = <Entry>(): Handover<Entry> => ({ leave: () => true, take: () => undefined });
