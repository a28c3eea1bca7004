import { kinds } from "../core/catalog";
import type { PolicyDefinition } from "./adapter";
import { checkRemovals, checkRemovalsThrough } from "./removal-findings";

export const noLiveGroupRemoval: PolicyDefinition = {
  name: "no-live-group-removal",
  displayName: "No removal of a group that has nodes",
  description: "A group should be drained before it is removed from the program.",
  enforcementLevel: "mandatory",
  severity: "high",
  remediationSteps: "For a rename, add aliases. Otherwise drain the group, or deploy it with retainOnDelete first.",
  covers: (type) => kinds.get(type)?.policy === "no-shrink-below-live",
  observe: (session, resource) => session.noteShown(resource, "no-shrink-below-live"),
  checkResource: checkRemovalsThrough,
  checkStack: (session, resources) => checkRemovals(session, resources, "no-shrink-below-live"),
};
