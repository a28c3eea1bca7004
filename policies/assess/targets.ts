// Says where in AWS to look for a group.
import { groupTypes } from "../groups";
import type { GroupType } from "../groups/group";
import type { Target } from "../live";
import { type Props, type Provider, textOf } from "../resource";
import type { State } from "../state";

/** The region and the account in a resource's ARN. A CloudFormation stack's id is its ARN. */
export function placeOf(props: Props): { region?: string; account?: string } {
  const arn = [props.arn, props.autoScalingGroupArn, props.id].map(textOf).find((text) => text?.startsWith("arn:"));
  const [region, account] = arn?.split(":").slice(3) ?? [];
  return { region: region ?? textOf(props.region), account };
}

export function targetOf(type: GroupType, props: Props, part?: string, provider?: Provider): Target | undefined {
  const locator = type.locate(props, part);
  return locator && { provider, locator, ...placeOf(props) };
}

/** Every group that the state holds under this provider. */
export function storedTargets(state: State | undefined, provider: Provider | undefined): Target[] {
  return [...(state?.resources.values() ?? [])].flatMap((stored) => {
    const type = groupTypes.get(stored.type);
    if (!type || stored.providerUrn !== provider?.urn) return [];
    return type.groups(stored.outputs).flatMap(({ part }) => targetOf(type, stored.outputs, part, provider) ?? []);
  });
}
