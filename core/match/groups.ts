// Turns resources into groups: those of the program, and those of the stored state.
import { kinds } from "../kinds";
import { type Group, isKeepable, type Kind } from "../kinds/kind";
import { KEPT_MARK } from "../model/ignore-changes";
import type { AwsPlace } from "../model/locator";
import type { Provider, Resource, State, StoredResource } from "../model/resource";
import { type Props, textOf, UNKNOWN } from "../model/values";
import type { Run } from "../run";

/** What a preview's stack hook shows of a resource. It is "unseen" in `up`, and when the provider gives no plan. */
export type Planned = { props: Props } & (
  { fate: "unseen" | "created"; id?: undefined } | { fate: "kept"; id: string }
);

export interface PlannedGroup extends Group {
  /** With the checked inputs as its props. */
  resource: Resource;
  kind: Kind;
  planned: Planned;
}

export interface StoredGroup extends Group {
  resource: StoredResource;
  kind: Kind;
}

/** Whether keepLiveSize() manages the group. */
export const isKept = ({ kind, resource }: PlannedGroup | StoredGroup): boolean =>
  isKeepable(kind) && resource.ignoreChanges.includes(KEPT_MARK);

export function plannedOf(props: Props = {}): Planned {
  const id = textOf(props.id);
  // Before bridge 3.91, the id of a new resource is "".
  return id
    ? { fate: "kept", props, id }
    : { fate: props.id === UNKNOWN || props.id === "" ? "created" : "unseen", props };
}

export function plannedGroups(run: Run, resource: Resource, outputs?: Props): PlannedGroup[] {
  const kind = kinds.get(resource.type);
  if (!kind || isLookup(run, kind, resource)) return [];
  const planned = kind.bridged ? plannedOf(outputs) : { fate: "unseen" as const, props: outputs ?? {} };
  return kind
    .groups(resource.props, run.memo)
    .filter((group) => !group.hasNoSize)
    .map((group) => ({ kind, ...group, resource, planned }));
}

/** Only `pulumi policy analyze` shows a policy what the program merely looks up. */
export const isLookup = (run: Run, kind: Kind, { props }: Resource): boolean =>
  run.mode === "analyze" &&
  (kind.required.length > 0 ? kind.required : [kind.nameKey]).every((key) => props[key] === undefined);

/** Each one of them, which for a large template takes time. */
export function allStoredGroups(run: Run, resource: StoredResource): StoredGroup[] {
  const kind = kinds.get(resource.type);
  return kind?.groups(resource.outputs, run.memo, true).map((group) => ({ kind, ...group, resource })) ?? [];
}

export function storedGroups(
  run: Run,
  resource: StoredResource,
  side: "inputs" | "outputs" = "outputs",
): StoredGroup[] {
  const kind = kinds.get(resource.type);
  return kind?.groups(resource[side], run.memo).map((group) => ({ kind, ...group, resource })) ?? [];
}

/** A group without a part stands for any of its resource's groups. */
export const sameGroupIn = <T extends Group>(groups: T[], { part }: Group): T | undefined =>
  groups.find((other) => other.part === part) ?? groups.find((other) => !other.part || !part);

/** The region and the account in a resource's ARN. A CloudFormation stack's id is its ARN. */
export function regionAndAccount(props: Props): Pick<AwsPlace, "region" | "account"> {
  const arn = [props.arn, props.autoScalingGroupArn, props.id].map(textOf).find((text) => text?.startsWith("arn:"));
  const [region, account] = arn?.split(":").slice(3) ?? [];
  return { region: region ?? textOf(props.region), account };
}

export function placeOf(group: PlannedGroup | StoredGroup, props: Props, provider?: Provider, state?: State) {
  const locator = group.locator ?? group.kind.locate(props);
  const urns = provider ? [provider.urn, ...(provider.aliases ?? [])] : [];
  // Policies are not shown a provider's envVarMappings.
  const envMappings = urns.map((urn) => state?.resources.get(urn)?.envMappings).find(Boolean);
  return locator && ({ locator, provider, envMappings, ...regionAndAccount(props) } satisfies AwsPlace);
}
