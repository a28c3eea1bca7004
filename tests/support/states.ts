// Compares a resource's part of the state before a fix and after it.
import { succeeded } from "./bed";

export async function decryptedResources(bed) {
  return JSON.parse(succeeded(await bed.pulumi(["stack", "export", "--show-secrets"])).stdout).deployment.resources;
}

/** What an alias, an ignored input, a refresh or a moved line of source is meant to change. */
const MAY_CHANGE = new Set([
  ...[
    "urn",
    "parent",
    "aliases",
    "ignoreChanges",
    "modified",
    "sourcePosition",
    "stackTrace",
    "__pulumi_raw_state_delta",
  ],
  ...["desiredSize", "desiredCapacity", "desiredCount", "capacityProviderStrategies"],
]);

/** The resource with this id in AWS and the component that holds it, with all that must stay as it is. */
export function partOf(resources, id) {
  const group = resources.find((resource) => resource.id === id);
  const holder = resources.find(({ urn, type }) => urn === group?.parent && /^(eks|awsx):/.test(type));
  function kept(key, value) {
    if (MAY_CHANGE.has(key)) return undefined;
    // A refresh stores an empty map in the place of null.
    if (key === "labels") return value ?? {};
    // A dependency inside the component has moved with it.
    return typeof value === "string" ? value.replace("shop:index:Team$", "") : value;
  }
  // The engine keeps dependencies as a set, and a component's outputs name its children by URN.
  const sorted = (resource) => ({
    ...resource,
    dependencies: resource.dependencies?.toSorted(),
    outputs: resource.custom ? resource.outputs : undefined,
  });
  return JSON.parse(JSON.stringify([group, holder].filter(Boolean).map(sorted), kept));
}
