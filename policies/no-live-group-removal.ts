import { groupsOf, type Removal, removalsOf } from "./assess/removals";
import { definePolicy } from "./define-policy";
import { amount, titleOf, unverified } from "./findings/capacity";
import type { Finding } from "./findings/finding";
import { recordFigures } from "./findings/report";
import { quote } from "./findings/text";
import { groupTypes } from "./groups";
import type { Resource } from "./resource";
import { isPreview } from "./run";
import { confirmState, storedState } from "./state";

/** What tends to stay when a stack's last group goes. A stack with none of it is spared the export. */
const COMPANION = /^eks:index:|^aws(-native)?:(eks\b|(ec2|autoscaling)\b.*:Launch(Template|Configuration)$)/;

async function checkStack(resources: Resource[]): Promise<Finding[]> {
  // In `up` this hook runs after the deletion, when there is nothing left to read or to prevent.
  if (
    !isPreview() ||
    !resources.some((r) => COMPANION.test(r.type) || (groupTypes.has(r.type) && groupsOf(r).length > 0))
  )
    return [];
  await confirmState(resources);
  const state = await storedState();
  return state ? (await removalsOf(state, resources)).flatMap(findingsOf) : [];
}

function findingsOf({ stored, type, part, live, heir }: Removal): Finding[] {
  if (live.kind === "missing") return [];
  const about = { urn: stored.urn, name: stored.name, type: stored.type, part };
  recordFigures(about, { outcome: "removed", live: live.kind === "found" ? live.sizes : null, forecast: 0 });
  const gone = `${titleOf(about, type)} is gone from the program`;
  if (live.kind === "unreadable") return [unverified(about, gone, live)];
  if (live.sizes.desired === 0) return [];

  const lines = [`${gone}, and would be deleted with its ${amount(live.sizes.desired, live.unit)}.`];
  if (heir) {
    const inPlace = heir.resource.urn === stored.urn;
    lines.push(
      `This looks like a rename: ${quote(inPlace ? heir.part : heir.resource.name)} is new, and starts at ${heir.size}.`,
      inPlace
        ? `Fix: keep the logical id ${quote(part)} in the template.`
        : `Fix: if it is the same group, give it the option aliases: [${quote(stored.urn)}].`,
    );
  }
  const drain = "put the group back, and drain it or deploy it with retainOnDelete before removing it";
  return [{ about, size: 0, message: [...lines, `${heir ? "Otherwise" : "Fix"}: ${drain}.`].join("\n") }];
}

export const noLiveGroupRemoval = definePolicy({
  name: "no-live-group-removal",
  displayName: "No removal of a group that has nodes",
  description: "A group should be drained before it is removed from the program.",
  enforcementLevel: "advisory",
  severity: "high",
  remediationSteps: "For a rename, add aliases. Otherwise drain the group, or deploy it with retainOnDelete first.",
  options: {},
  covers: (type) => groupTypes.has(type) || COMPANION.test(type),
  checkStack,
});
