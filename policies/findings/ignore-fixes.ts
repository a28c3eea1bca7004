// How to have Pulumi ignore a group's desired size, which depends on who created the resource.
import type { GroupType } from "../groups/group";
import { nearMisses } from "../groups/ignore-changes";
import { type Resource, typeChain } from "../resource";
import { quote } from "./text";

/** The eks component that made the resource, such as "eks.Cluster". Children do not inherit its ignoreChanges. */
export function componentOf(urn: string): string | undefined {
  const [, parent = "", grandparent = ""] = typeChain(urn);
  const owner = parent === "aws:eks/cluster:Cluster" ? grandparent : parent;
  return /^eks:index:(ManagedNodeGroup|NodeGroupV2|NodeGroup|Cluster)$/.exec(owner)?.[0].replace(":index:", ".");
}

export function ignoreFix({ urn }: Resource, type: GroupType): string {
  const path = quote(type.paths.desired);
  const component = type.measured ? componentOf(urn) : undefined;
  // A URN does not show the eks version, so the advice has to cover both.
  const before3 = `before that, add ${path} to ignoreChanges through its transforms option`;
  if (component === (type.kind === "node group" ? "eks.ManagedNodeGroup" : "eks.NodeGroupV2")) {
    return `set ignoreScalingChanges: true on the ${component} (eks 3.0 and later; ${before3})`;
  }
  if (component === "eks.Cluster" && type.kind !== "node group") {
    return "set nodeGroupOptions: { ignoreScalingChanges: true } on the eks.Cluster, and move its top-level node options inside nodeGroupOptions";
  }
  const throughParent = component
    ? ` (if the eks package created it, through the ${component}'s transforms option)`
    : "";
  return `add ${path} to the resource's ignoreChanges option${throughParent}`;
}

export const nearMissLines = ({ ignoreChanges }: Resource, { paths }: GroupType): string[] =>
  nearMisses(ignoreChanges, paths.desired).map(
    ({ entry, why }) =>
      `ignoreChanges has ${quote(entry)}, which does not protect it: ${why}. The right spelling is ${quote(paths.desired)}.`,
  );
