import { kinds } from "../core/catalog";
import { removalsFrom } from "../core/preview/removals";
import type { PolicyDefinition } from "./adapter";
import { checkRemovals, removalFindings } from "./removal-findings";

export const noLiveGroupRemoval: PolicyDefinition = {
  name: "no-live-group-removal",
  displayName: "No removal of a group that has nodes",
  description: "A group should be drained before it is removed from the program.",
  enforcementLevel: "mandatory",
  severity: "high",
  remediationSteps: "For a rename, add aliases. Otherwise drain the group, or deploy it with retainOnDelete first.",
  covers: (type) => kinds.get(type)?.policy === "no-shrink-below-live",

  async checkResource(session, resource) {
    if (session.host.mode !== "update") return [];
    const change = await session.change(resource);
    return change ? removalFindings(session, await removalsFrom(session.run(), change)) : [];
  },

  checkStack: (session, resources) => checkRemovals(session, resources, "no-shrink-below-live"),
};
