// The groups that are left to the program, and a warning for each of its patterns that matches none.
import { transformKinds } from "../core/kinds";
import type { About } from "../core/model/resource";
import { matches } from "../core/model/waivers";
import type { Engine } from "./engine/client";
import { unmatchedText } from "./notices";
import type { Sources } from "./situation";

export function createExceptions(patterns: string[], { run, state }: Sources, engine: Engine) {
  const unmatched = new Set(patterns);

  function includes(group: About): boolean {
    const matching = patterns.filter((pattern) => matches(pattern, group));
    for (const pattern of matching) unmatched.delete(pattern);
    return matching.length > 0;
  }

  async function warn(among: "group" | "deployed group"): Promise<void> {
    const texts = [...unmatched].map((pattern) => unmatchedText(pattern, among));
    unmatched.clear();
    for (const text of texts) await engine.log("warning", text);
  }

  /** A stored group counts as a match too, since a run that fails may never reach it. */
  async function matchStoredGroups(): Promise<void> {
    if (patterns.length === 0) return;
    for (const stored of (await state.get())?.resources.values() ?? []) {
      if (transformKinds.has(stored.type)) includes(stored);
    }
    // An old CLI stops printing before a transform can learn that the program has ended.
    if (unmatched.size > 0 && run.cli.isBefore(249)) await warn("deployed group");
  }
  const storedGroupsMatched = matchStoredGroups();

  return { includes, warnOfUnmatched: () => storedGroupsMatched.then(() => warn("group")) };
}
