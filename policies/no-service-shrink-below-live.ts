import { kinds } from "../core/catalog";
import type { PolicyDefinition } from "./adapter";
import { choice } from "./options";
import { checkRemovals, checkRemovalsThrough } from "./removal-findings";
import { checkResource, checkStack } from "./shrink-policy";

const name = "no-service-shrink-below-live";

export const noServiceShrinkBelowLive: PolicyDefinition = {
  name,
  displayName: "No service below its live count",
  description: "An update should not leave an ECS service with fewer tasks than it has in AWS.",
  enforcementLevel: "mandatory",
  severity: "high",
  remediationSteps:
    'Add "desiredCount" to ignoreChanges, and keep the scalable target\'s max at or above the live count.',
  options: {
    onUnverified: choice("block", ["block", "warn"], "What to do with a service that cannot be verified."),
  },
  covers: (type) => kinds.get(type)?.policy === name,
  observe: (session, resource) => session.noteShown(resource, name),

  async checkResource(session, resource, config) {
    const shrinks = await checkResource(session, resource);
    return [...shrinks, ...(await checkRemovalsThrough(session, resource, config))];
  },

  async checkStack(session, resources) {
    const removals = await checkRemovals(session, resources, name);
    const shrinks = await checkStack(session, resources, name, "ECS resource");
    return [...shrinks, ...removals];
  },
};
