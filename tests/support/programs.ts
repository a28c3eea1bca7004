// Real @pulumi/aws resources, with the required properties that do not matter filled in.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import manifest from "../../package.json";
import { isReleasedProvider } from "./tools";

export const POLICY = "no-shrink-below-live";
export const NODE_GROUP = "aws:eks/nodeGroup:NodeGroup";
export const ASG = "aws:autoscaling/group:Group";
export const ignoreSize = { ignoreChanges: ["scalingConfig.desiredSize"] };
export const ignoreCapacity = { ignoreChanges: ["desiredCapacity"] };

export const nodeGroupDefaults = {
  clusterName: "main",
  nodeRoleArn: "arn:aws:iam::111111111111:role/nodes",
  subnetIds: ["subnet-a", "subnet-b"],
};

export function nodeGroup(name, { min = 1, max = 20, desired = 2, ...props } = {}, opts = {}) {
  const scalingConfig = { minSize: min, maxSize: max, desiredSize: desired };
  return new aws.eks.NodeGroup(name, { ...nodeGroupDefaults, scalingConfig, ...props }, opts);
}

/** What the released provider asks of an Auto Scaling group. A wait that is in vain ends soon. */
export const asgDefaults = isReleasedProvider
  ? { launchTemplate: { id: "lt-0a1", version: "1" }, vpcZoneIdentifiers: ["subnet-a"], waitForCapacityTimeout: "20s" }
  : {};

/** `desired: null` leaves the desired capacity out. */
export function asg(name, { min = 1, max = 20, desired = 2, ...props } = {}, opts = {}) {
  return new aws.autoscaling.Group(
    name,
    { ...asgDefaults, minSize: min, maxSize: max, desiredCapacity: desired ?? undefined, ...props },
    opts,
  );
}

export const SERVICE_POLICY = "no-service-shrink-below-live";
export const SERVICE = "aws:ecs/service:Service";
export const TARGET = "aws:appautoscaling/target:Target";

/** `count: null` leaves the desired count out. */
export const service = (name, { count = 2, ...props } = {}, opts = {}) =>
  new aws.ecs.Service(
    name,
    { cluster: "main", taskDefinition: "app:1", desiredCount: count ?? undefined, ...props },
    opts,
  );

export function target(name, props, opts = {}) {
  const ecs = { serviceNamespace: "ecs", scalableDimension: "ecs:service:DesiredCount" };
  return new aws.appautoscaling.Target(name, { ...ecs, minCapacity: 1, maxCapacity: 20, ...props }, opts);
}

/** For tables of cases, which give each group its name. */
export const ng =
  (props, opts = {}) =>
  (name) =>
    nodeGroup(name, props, opts);
export const group =
  (props, opts = {}) =>
  (name) =>
    asg(name, props, opts);

/** The same, with room to grow to 40. */
export const roomy = {
  ng: (props, opts = {}) => ng({ max: 40, ...props }, opts),
  group: (props, opts = {}) => group({ max: 40, ...props }, opts),
};

export const PROVIDER_VERSION = manifest.devDependencies["@pulumi/aws"];

/** The release of Pulumi's aws provider that wraps the binary under test. */
export const WRAPPING_VERSION = process.env.AWS_VERSION ?? PROVIDER_VERSION;
export const isAwsV6 = WRAPPING_VERSION.startsWith("6.");

/** A resource of any type, with its props as they are. It shares the default provider of the real ones. */
export const resource = (type, name, props, opts = {}, outputs = {}) =>
  new pulumi.CustomResource(type, name, { ...outputs, ...props }, { version: PROVIDER_VERSION, ...opts });

export const cluster = (name, props = {}, opts = {}) =>
  resource("aws:eks/cluster:Cluster", name, props, opts, { name: undefined });

export function nativeNodeGroup(name, { min = 1, max = 20, desired = 2, ...props } = {}, opts = {}) {
  const scalingConfig = { minSize: min, maxSize: max, desiredSize: desired };
  return resource("aws-native:eks:Nodegroup", name, { clusterName: "main", scalingConfig, ...props }, opts);
}

/** The options for a child of a component, such as `under("eks:index:Cluster", "name")`. */
export const under = (type, name, opts = {}) => ({ parent: new pulumi.ComponentResource(type, name, {}, opts) });

/** A value that a preview cannot know, as if it came from a resource that is yet to be created. */
export const later = (value) => pulumi.output(pulumi.runtime.isDryRun() ? pulumi.unknown : value);

export const urnOf = (type, name) => `urn:pulumi:dev::shop::${type}::${name}`;

/** A policy config that turns on these policies alone. */
export const only = (policy, options = {}) => ({
  all: "disabled",
  [policy]: { enforcementLevel: "mandatory", ...options },
});
