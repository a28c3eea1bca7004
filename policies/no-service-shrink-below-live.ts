import { kinds } from "../core/kinds";
import type { Definition } from "./adapter";
import { choice } from "./options";
import { checkRemovals, checkResource, checkStack, isAws } from "./shrink-policy";

const name = "no-service-shrink-below-live";
const isOwn = ({ type }: { type: string }) => kinds.get(type)?.policy === name;

export const noServiceShrinkBelowLive: Definition = {
  name,
  displayName: "No service below its live count",
  description: "An update should not leave an ECS service with fewer tasks than it has in AWS.",
  enforcementLevel: "advisory",
  severity: "high",
  remediationSteps:
    'Add "desiredCount" to ignoreChanges, and keep the scalable target\'s max at or above the live count.',
  options: {
    // An identity that has only the first release's IAM policy cannot read ECS.
    onUnverified: choice("warn", ["block", "warn"], "What to do with a service that cannot be verified."),
  },
  // The last service may be the one that is removed.
  covers: isAws,
  checkResource: (session, resource) => (isOwn(resource) ? checkResource(session, resource) : []),

  async checkStack(session, resources) {
    const state = session.host.mode === "preview" ? await session.run().state.get() : undefined;
    const stored = [...(state?.resources.values() ?? []), ...(state?.awaitingDeletion ?? [])];
    if (!resources.some(isOwn) && !stored.some(isOwn)) return [];
    const removals = await checkRemovals(session, resources, name);
    const shrinks = await checkStack(session, resources, name, "ECS resource");
    return [...shrinks, ...removals];
  },
};
