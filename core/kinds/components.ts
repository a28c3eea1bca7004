// The eks components, whose children do not inherit their ignoreChanges, and so need advice of their own.
import { typeChain } from "../model/resource";

/** The eks component that made the resource, such as "eks.Cluster". */
export function componentOf(urn: string): string | undefined {
  const [, parent = "", grandparent = ""] = typeChain(urn);
  const owner = parent === "aws:eks/cluster:Cluster" ? grandparent : parent;
  return /^eks:index:(ManagedNodeGroup|NodeGroupV2|NodeGroup|Cluster)$/.exec(owner)?.[0].replace(":index:", ".");
}

/** How to ignore a path. `withArgument` is the component that has an argument for it. */
export function ignoreFix(path: string, component?: string, withArgument?: string): string {
  // A URN does not show the eks version, so the advice has to cover both.
  const before3 = `before that, add "${path}" to ignoreChanges through its transforms option`;
  if (component && component === withArgument) {
    return `set ignoreScalingChanges: true on the ${component} (eks 3.0 and later; ${before3})`;
  }
  const through = component ? ` (if the eks package created it, through the ${component}'s transforms option)` : "";
  return `add "${path}" to the resource's ignoreChanges option${through}`;
}
