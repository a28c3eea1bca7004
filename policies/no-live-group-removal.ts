import { kinds } from "../core/kinds";
import { removalsFrom } from "../core/preview/removals";
import type { Definition } from "./adapter";
import { removalFindings } from "./shrink-findings";
import { checkRemovals, isAws } from "./shrink-policy";

export const noLiveGroupRemoval: Definition = {
  name: "no-live-group-removal",
  displayName: "No removal of a group that has nodes",
  description: "A group should be drained before it is removed from the program.",
  enforcementLevel: "advisory",
  severity: "high",
  remediationSteps: "For a rename, add aliases. Otherwise drain the group, or deploy it with retainOnDelete first.",
  covers: isAws,

  async checkResource(session, resource) {
    const { host, run } = session;
    // The export runs while the engine carries on.
    if (host.mode === "preview") void run().state.get();
    if (host.mode !== "update" || kinds.get(resource.type)?.policy !== "no-shrink-below-live") return [];
    const change = await session.change(resource);
    return change ? removalFindings(session, await removalsFrom(run(), change)) : [];
  },

  checkStack: (session, resources) => checkRemovals(session, resources, "no-shrink-below-live"),
};
