// The inputs of an ECS service that replace it only under some versions of the aws provider. These rules follow the
// source of terraform-provider-aws 4.38, 4.67, 5.14, later 5.x and 6.x, and the SDK's own docs for each aws release.
import { diffOf } from "../model/diff";
import type { StoredResource } from "../model/resource";
import { at, listOf, type Props } from "../model/values";
import type { VersionedCauses } from "./kind";
import { unordered } from "./props";

type Version = [major: number, minor: number];

/** An input replaces a service before the first version, and no longer does from the second. Between them it may. */
type Span = [surelyBefore: Version, notFrom: Version];

const CONTROLLER: Span = [
  [7, 1],
  [7, 4],
];
const STRATEGY: Span = [
  [7, 8],
  [7, 10],
];
/** With forceNewDeployment, only a change from or to no strategy at all. */
const FORCED_STRATEGY: Span = [
  [6, 0],
  [7, 10],
];

export function versionedServiceCauses(props: Props, stored: StoredResource, version?: string): VersionedCauses {
  const causes: VersionedCauses = { certain: [], possible: [] };
  const own = parseVersion(version);
  function add(key: string, [surelyBefore, notFrom]: Span): void {
    if (own && isBefore(own, surelyBefore)) causes.certain.push(key);
    else if (!own || isBefore(own, notFrom)) causes.possible.push(key);
  }
  // A refresh can store a strategy that the program has never had, such as the default one of the cluster.
  const storedForms = stored.inputs.capacityProviderStrategies ? [stored.inputs, stored.outputs] : [stored.outputs];
  const { changed } = diffOf(comparedIn(props), ...storedForms.map(comparedIn));

  // Leaving the controller out changes nothing.
  if (changed.includes("controller") && props.deploymentController) add("deploymentController", CONTROLLER);
  if (changed.includes("strategies")) {
    const hasStrategy = (side: Props) => listOf(side.capacityProviderStrategies).length > 0;
    if (props.forceNewDeployment !== true) add("capacityProviderStrategies", STRATEGY);
    else if (hasStrategy(props) !== hasStrategy(stored.outputs)) add("capacityProviderStrategies", FORCED_STRATEGY);
  }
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
