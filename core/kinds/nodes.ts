// Reads what the nodes of a node group or an Auto Scaling group are launched from, and which edits roll them.
import { withoutPaths } from "../model/property-path";
import type { Resource, StoredResource } from "../model/resource";
import { at, isObject, listOf, type Props, textOf, UNKNOWN } from "../model/values";

export const LAUNCH_TEMPLATE = "aws:ec2/launchTemplate:LaunchTemplate";
export const CLUSTER = "aws:eks/cluster:Cluster";

/** Empty where the group leaves that to its launch template. */
export function ownInstanceTypes(props: Props): unknown[] {
  const overrides = at(props, "mixedInstancesPolicy.launchTemplate.overrides");
  if (props.instanceTypes === UNKNOWN || overrides === UNKNOWN) return [UNKNOWN];
  return [...listOf(props.instanceTypes), ...listOf(overrides).map((override) => at(override, "instanceType"))];
}

export function templateReference(props: Props): Record<"id" | "name" | "version", unknown> | undefined {
  const inPolicy = at(props, "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification");
  const reference = inPolicy ?? props.launchTemplate;
  if (reference === undefined || reference === null) return undefined;
  const [id, name] = inPolicy ? ["launchTemplateId", "launchTemplateName"] : ["id", "name"];
  return { id: at(reference, id), name: at(reference, name), version: at(reference, "version") || "$Default" };
}

/** A self-managed group names its cluster in a tag. */
export function clusterNameOf({ clusterName, tags }: Props): unknown {
  if (clusterName) return clusterName;
  const keys = tags === UNKNOWN ? [UNKNOWN] : listOf(tags).map((tag) => at(tag, "key"));
  const named = keys.map((key) => /^kubernetes\.io\/cluster\/(.+)/.exec(textOf(key) ?? "")?.[1]).find(Boolean);
  return named ?? keys.find((key) => key === UNKNOWN);
}

/** With any preferences, the provider sends its own defaults. Only without them does the group's policy apply. */
export function refreshPreferences(props: Props): unknown {
  const hasPolicy = at(props, "instanceMaintenancePolicy.minHealthyPercentage") !== -1;
  return at(props, "instanceRefresh.preferences") ?? (hasPolicy ? props.instanceMaintenancePolicy : undefined);
}

/** Whether an update in place starts an instance refresh. */
export function startsRefresh({ props, ignoreChanges }: Resource, { inputs, outputs }: StoredResource): boolean {
  if (!props.instanceRefresh) return false;
  // A trigger has Terraform's name, and Pulumi makes that of a list plural.
  const triggers = listOf(at(props, "instanceRefresh.triggers")).flatMap((trigger) => {
    const name = String(trigger).replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return [name, `${name}s`];
  });
  const sent = withoutPaths(props, ignoreChanges);
  return ["launchTemplate", "launchConfiguration", "mixedInstancesPolicy", ...triggers].some((key) => {
    const isDropped = props[key] === undefined && !isStored([], inputs[key]);
    return isDropped || !isStoredAsSet(sent[key], outputs[key]);
  });
}

/** The provider treats nearly every list among the inputs themselves as a set. */
function isStoredAsSet(value: unknown, stored: unknown): boolean {
  if (!Array.isArray(value) || !Array.isArray(stored)) return isStored(value, stored);
  return value.length === stored.length && value.every((item) => stored.some((old) => isStored(item, old)));
}

/** Outputs are filled in, so only what the program states is compared. An encrypted value is taken to be unchanged. */
function isStored(value: unknown, stored: unknown): boolean {
  if (value === undefined || stored === UNKNOWN) return true;
  if (isObject(value)) return Object.entries(value).every(([key, item]) => isStored(item, at(stored, key)));
  if (!Array.isArray(value)) return value === stored || (!value && !stored);
  const old = Array.isArray(stored) || !stored ? listOf(stored) : undefined;
  return value.length === old?.length && value.every((item, index) => isStored(item, old[index]));
}
