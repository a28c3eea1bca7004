// The components of the eks and awsx packages that hold groups. Their users can set only the component's own inputs, and
// neither its ignoreChanges nor its aliases reach the resources inside it.
import { logicalName, typeChain } from "./resource";

const IN_EKS = ["aws:eks/nodeGroup:NodeGroup", "aws:autoscaling/group:Group", "aws:cloudformation/stack:Stack"];
const IN_AWSX = ["aws:ecs/service:Service"];

/** By type. `holds` has the types that the component may have declared. Any other child is its user's own. */
const COMPONENTS = new Map([
  ["eks:index:ManagedNodeGroup", { title: "eks.ManagedNodeGroup", holds: IN_EKS }],
  ["eks:index:NodeGroupV2", { title: "eks.NodeGroupV2", holds: IN_EKS }],
  ["eks:index:NodeGroup", { title: "eks.NodeGroup", holds: IN_EKS }],
  ["eks:index:Cluster", { title: "eks.Cluster", holds: IN_EKS }],
  ["awsx:ecs:FargateService", { title: "awsx.ecs.FargateService", holds: IN_AWSX, invertsWait: true }],
  ["awsx:ecs:EC2Service", { title: "awsx.ecs.EC2Service", holds: IN_AWSX, invertsWait: true }],
  ["awsx:x:ecs:FargateService", { title: "awsx.classic.ecs.FargateService", holds: IN_AWSX }],
  ["awsx:x:ecs:EC2Service", { title: "awsx.classic.ecs.EC2Service", holds: IN_AWSX }],
]);

/** Such as "eks.Cluster". Undefined for a type that is none of these components. */
export const componentTitle = (type: string): string | undefined => COMPONENTS.get(type)?.title;

/** Whether the parent sets a service's waitForSteadyState to the opposite of its own continueBeforeSteadyState. */
export const hasInvertedWait = ({ urn }: Child): boolean =>
  COMPONENTS.get(typeChain(urn)[1] ?? "")?.invertsWait === true;

/** `parent` is its parent's URN, which an old CLI does not always show. */
interface Child {
  urn: string;
  parent?: string;
}

/** The title of the component that has declared the resource, if one has. */
export function componentOf(child: Child): string | undefined {
  const [own = "", parent = "", grandparent = ""] = typeChain(child.urn);
  const component = COMPONENTS.get(parent === "aws:eks/cluster:Cluster" ? grandparent : parent);
  return component?.holds.includes(own) && !isOwnChildOfCluster(child) ? component.title : undefined;
}

/** An eks.Cluster names its one Auto Scaling group or CloudFormation stack after itself, and users make it the parent of others. */
function isOwnChildOfCluster({ urn, parent }: Child): boolean {
  const [own, parentType] = typeChain(urn);
  if (!parent || parentType !== "eks:index:Cluster" || own === "aws:eks/nodeGroup:NodeGroup") return false;
  return ![logicalName(parent), `${logicalName(parent)}-nodes`].includes(logicalName(urn));
}

/** Only a node group and a service take their name in AWS from an input of their component. */
export function isNamedByComponent(child: Child): boolean {
  const [own] = typeChain(child.urn);
  const hasNameInput = own === "aws:eks/nodeGroup:NodeGroup" || own === "aws:ecs/service:Service";
  return componentOf(child) !== undefined && !hasNameInput;
}
