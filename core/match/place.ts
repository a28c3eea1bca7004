// Where in AWS to look for a group, and with which provider's settings.
import type { Kind } from "../kinds/kind";
import type { AwsPlace, Locator } from "../model/locator";
import { type Provider, type State, type StoredResource, storedSelf } from "../model/resource";
import { secretPathsOf } from "../model/secret-paths";
import { type Props, textOf } from "../model/values";

/** `props` are those of the group's resource, stored or planned. Undefined if they do not name the group. */
export function placeOf(
  group: { kind: Kind; locator?: Locator },
  props: Props,
  provider: Provider | undefined,
  state: State | undefined,
): AwsPlace | undefined {
  const locator = group.locator ?? group.kind.locate(props);
  return locator && placeAt(locator, props, provider, state);
}

export function placeAt(
  locator: Locator,
  props: Props,
  provider: Provider | undefined,
  state: State | undefined,
): AwsPlace {
  const stored = storedProviderOf(provider, state);
  // Readings are kept by their place, so the same settings must always give the same list.
  const secretSettings = [...new Set(secretPathsOf(provider, stored))].sort();
  return { locator, provider, envMappings: stored?.envMappings, secretSettings, ...regionAndAccount(props) };
}

/** Policies are not shown a provider's envVarMappings, and only the state has them. */
export function storedProviderOf(provider: Provider | undefined, state: State | undefined): StoredResource | undefined {
  return provider && storedSelf(state, { urn: provider.urn, aliases: provider.aliases ?? [] });
}

/** A program drops a provider together with its last resource. Then only the state has the provider's settings. */
export function providerOfStored(
  { providerUrn = "" }: StoredResource,
  state: State | undefined,
  shown: (Provider | undefined)[] = [],
): Provider | undefined {
  const stored = state?.resources.get(providerUrn);
  return (
    shown.find((provider) => provider?.urn === providerUrn) ?? (stored && { urn: providerUrn, props: stored.inputs })
  );
}

/** The region and the account in a resource's ARN. A CloudFormation stack's id is its ARN. */
export function regionAndAccount(props: Props): Pick<AwsPlace, "region" | "account"> {
  const arn = [props.arn, props.autoScalingGroupArn, props.id].map(textOf).find((text) => text?.startsWith("arn:"));
  const [region, account] = arn?.split(":").slice(3) ?? [];
  return { region: region ?? textOf(props.region), account };
}
