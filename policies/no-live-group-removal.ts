import { targetOf } from "./assess/targets";
import { commandLine } from "./command-line";
import { definePolicy } from "./define-policy";
import { amount, titleOf, unverified } from "./findings/capacity";
import type { Finding } from "./findings/finding";
import { recordFigures } from "./findings/report";
import { quote } from "./findings/text";
import { groupTypes } from "./groups";
import type { Group, GroupType } from "./groups/group";
import { readLive } from "./live";
import type { Provider, Resource } from "./resource";
import { isPreview } from "./run";
import { confirmState, storedState, type StoredResource, storedTwin } from "./state";

/** What tends to stay when a stack's last group goes. A stack with none of it is spared the export. */
const COMPANION = /^eks:index:|^aws(-native)?:(eks\b|(ec2|autoscaling)\b.*:Launch(Template|Configuration)$)/;

const covers = (type: string) => groupTypes.has(type) || COMPANION.test(type);

const groupsOf = ({ type, props }: Resource) => groupTypes.get(type)?.groups(props) ?? [];

async function checkStack(resources: Resource[]): Promise<Finding[]> {
  // In `up` this hook runs after the deletion, when there is nothing left to read or to prevent.
  if (!isPreview() || !resources.some((r) => COMPANION.test(r.type) || groupsOf(r).length > 0)) return [];
  await confirmState(resources);
  const state = await storedState();
  if (!state) return [];

  const successors = new Map(resources.map((resource) => [storedTwin(state, resource), resource]));
  const removed = [...state.resources.values()].flatMap((stored) => {
    const [type, successor] = [groupTypes.get(stored.type), successors.get(stored)];
    // Only a CloudFormation stack can stay and yet lose a group.
    if (!type || (successor ? type.kind !== "CloudFormation" : stored.retainOnDelete)) return [];
    if (commandLine()?.leavesOut(stored.urn)) return [];
    const kept = successor ? groupsOf(successor) : [];
    const stays = ({ part }: Group) => kept.some((other) => !other.part || other.part === part);
    const gone = type.groups(stored.outputs).filter((group) => !stays(group) && (group.part || !successor));
    return gone.map(({ part }) => ({ stored, type, part }));
  });
  if (removed.length === 0) return [];

  const newcomers = resources.flatMap((resource) => {
    const before = storedTwin(state, resource)?.outputs;
    const parts = before ? groupsOf({ ...resource, props: before }).map(({ part }) => part) : [];
    return groupsOf(resource).flatMap((group) => (parts.includes(group.part) ? [] : [{ resource, group }]));
  });
  // A provider goes with its last resource, and then only the state still has its settings.
  const providers = new Map<string | undefined, Provider | undefined>([
    ...[...state.resources.values()].map(({ urn, inputs }) => [urn, { urn, props: inputs }] as const),
    ...resources.map(({ provider }) => [provider?.urn, provider] as const),
  ]);
  const findings = removed.map(({ stored, type, part }) =>
    judge(stored, type, part, providers.get(stored.providerUrn), newcomers),
  );
  return (await Promise.all(findings)).flat();
}

async function judge(
  stored: StoredResource,
  type: GroupType,
  part: string | undefined,
  provider: Provider | undefined,
  newcomers: { resource: Resource; group: Group }[],
): Promise<Finding[]> {
  const about = { urn: stored.urn, name: stored.name, type: stored.type, part };
  const title = titleOf(about, type);
  const target = targetOf(type, stored.outputs, part, provider);
  const live = target && (await readLive(target));
  if (live?.kind === "missing") return [];
  recordFigures(about, { outcome: "removed", live: live?.kind === "found" ? live.sizes : null, forecast: 0 });
  if (live?.kind !== "found") {
    const fault = live ?? { cause: "its name is a secret in the state", remedy: "check by hand that it is drained" };
    return [unverified(about, `${title} is gone from the program`, fault)];
  }
  if (live.sizes.desired === 0) return [];

  const lines = [
    `${title} is gone from the program, and would be deleted with its ${amount(live.sizes.desired, live.unit)}.`,
  ];
  const start = ({ sizes }: Group) => Number(sizes.desired ?? sizes.min);
  const heir = newcomers.find(
    ({ resource, group }) => resource.type === stored.type && start(group) < live.sizes.desired,
  );
  if (heir) {
    const inPlace = heir.resource.urn === stored.urn;
    lines.push(
      `This looks like a rename: ${quote(inPlace ? heir.group.part : heir.resource.name)} is new, and starts at ${start(heir.group)}.`,
      inPlace
        ? `Fix: keep the logical id ${quote(part)} in the template.`
        : `Fix: if it is the same group, give it the option aliases: [${quote(stored.urn)}].`,
    );
  }
  lines.push(
    `${heir ? "Otherwise" : "Fix"}: put the group back, and drain it or deploy it with retainOnDelete before removing it.`,
  );
  return [{ about, size: 0, message: lines.join("\n") }];
}

export const noLiveGroupRemoval = definePolicy({
  name: "no-live-group-removal",
  displayName: "No removal of a group that has nodes",
  description: "A group should be drained before it is removed from the program.",
  enforcementLevel: "advisory",
  severity: "high",
  remediationSteps: "For a rename, add aliases. Otherwise drain the group, or deploy it with retainOnDelete first.",
  options: {},
  covers,
  checkStack,
});
