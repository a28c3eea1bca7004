// The groups that are left to the program, and a warning for each of its patterns that matches none.
import { transformKinds } from "../core/catalog";
import { matches, trackPatterns } from "../core/model/patterns";
import type { About } from "../core/model/resource";
import type { Engine } from "./engine/client";
import { unmatchedText } from "./messages";
import type { Sources } from "./observe";

export function createExclusions(patterns: string[], { run, state }: Sources, engine: Engine) {
  const { some, takeUnmatched } = trackPatterns(patterns);
  const includes = (group: About) => some((pattern) => matches(pattern, group));

  async function warn(among: "group" | "deployed group"): Promise<void> {
    for (const pattern of takeUnmatched()) await engine.log("warning", unmatchedText(pattern, among));
  }

  /** A stored group counts as a match too, since a run that fails may never reach it. */
  let hasMatchedStoredGroups = false;
  async function matchStoredGroups(): Promise<void> {
    const loaded = await state.inBackground;
    if (!loaded || patterns.length === 0) return;
    for (const stored of loaded.resources.values()) {
      if (transformKinds.has(stored.type)) includes(stored);
    }
    hasMatchedStoredGroups = true;
    // An old CLI stops printing before a transform can learn that the program has ended.
    if (run.cli.isBefore(249)) await warn("deployed group");
  }
  void matchStoredGroups();

  return { includes, warnOfUnmatched: async () => (hasMatchedStoredGroups ? warn("group") : undefined) };
}
