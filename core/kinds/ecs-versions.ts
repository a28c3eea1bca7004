// The inputs of an ECS service that replace it only under older versions of the aws provider. The boundaries are those
// of the released terraform-provider-aws binaries: 6.4.0 is in aws 7.1, and 6.15.0 in aws 7.8.
import { diffOf } from "../model/diff";
import type { StoredResource } from "../model/resource";
import { at, listOf, type Props } from "../model/values";
import type { VersionedCauses } from "./kind";
import { unordered } from "./props";

type Version = [major: number, minor: number];

/** The first versions that change these inputs in place. */
const CONTROLLER_IN_PLACE: Version = [7, 1];
const STRATEGY_IN_PLACE: Version = [7, 8];

export function versionedServiceCauses(props: Props, stored: StoredResource, version?: string): VersionedCauses {
  const causes: VersionedCauses = { certain: [], possible: [] };
  const own = parseVersion(version);
  function add(key: string, inPlaceFrom: Version): void {
    if (!own) causes.possible.push(key);
    else if (isBefore(own, inPlaceFrom)) causes.certain.push(key);
  }
  // A refresh can store a strategy that the program has never had, such as the default one of the cluster.
  const storedForms = stored.inputs.capacityProviderStrategies ? [stored.inputs, stored.outputs] : [stored.outputs];
  const { changed } = diffOf(comparedIn(props), ...storedForms.map(comparedIn));

  // Leaving the controller out changes nothing.
  if (changed.includes("controller") && props.deploymentController) add("deploymentController", CONTROLLER_IN_PLACE);

  // With forceNewDeployment, every version goes from one strategy to another in place.
  const hasStrategy = (side: Props) => listOf(side.capacityProviderStrategies).length > 0;
  const isRedeployed = props.forceNewDeployment === true && hasStrategy(props) === hasStrategy(stored.outputs);
  if (changed.includes("strategies") && !isRedeployed) add("capacityProviderStrategies", STRATEGY_IN_PLACE);
  return causes;
}

function comparedIn(props: Props): Props {
  const strategies = props.capacityProviderStrategies;
  const withDefaults = (strategy: unknown) =>
    ["capacityProvider", "base", "weight"].map((key) => at(strategy, key) ?? 0);
  return {
    controller: at(props, "deploymentController.type") || "ECS",
    strategies: Array.isArray(strategies) ? unordered(strategies.map(withDefaults)) : (strategies ?? null),
  };
}

function parseVersion(text = ""): Version | undefined {
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(text) ?? [];
  return major ? [Number(major), Number(minor)] : undefined;
}

const isBefore = ([major, minor]: Version, [otherMajor, otherMinor]: Version) =>
  major < otherMajor || (major === otherMajor && minor < otherMinor);
