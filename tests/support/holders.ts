// The ways in which a program can hold a group: as a bare resource, or inside a component. A declaration is data, with
// its options as source text, so that a test can paste into it what a message prints.
import { COMPONENT_VERSIONS } from "./languages";
import { ASG, NODE_GROUP, nodeGroupDefaults, PROVIDER_VERSION, SERVICE } from "./programs";

const cluster = {
  cluster: {
    name: "main",
    endpoint: "main",
    certificateAuthority: { data: "" },
    accessConfig: { authenticationMode: "API" },
  },
  subnetIds: ["subnet-a"],
  nodeGroupOptions: {},
};

const selfManaged = {
  cluster,
  amiId: "ami-1",
  instanceProfile: { id: "nodes", arn: "nodes" },
  nodeSecurityGroup: { id: "sg-1" },
  clusterIngressRule: { id: "rule-1" },
  nodeSubnetIds: ["subnet-a"],
};

const asNodeGroup = (props) => (desiredSize, maxSize) => ({
  ...props,
  scalingConfig: { minSize: 1, maxSize, desiredSize },
});
const asGroup = (props) => (desiredCapacity, maxSize) => ({ ...props, minSize: 1, maxSize, desiredCapacity });
const asService = (props) => (desiredCount, revision) => ({
  ...props,
  cluster: "main",
  taskDefinition: `app:${revision}`,
  desiredCount,
});

/** `props` gives the inputs for a desired size and a max, which a service takes for its revision. `suffix` is what the component adds to its group's logical name. */
export const HOLDERS = {
  ng: { type: NODE_GROUP, props: asNodeGroup(nodeGroupDefaults) },
  asg: { type: ASG, props: asGroup({}) },
  service: { type: SERVICE, props: asService({ waitForSteadyState: true }) },
  managed: {
    type: "eks:index:ManagedNodeGroup",
    props: asNodeGroup({ cluster, nodeRoleArn: nodeGroupDefaults.nodeRoleArn }),
  },
  v2: { type: "eks:index:NodeGroupV2", props: asGroup(selfManaged) },
  cfn: { type: "eks:index:NodeGroup", props: asGroup(selfManaged), suffix: "-nodes" },
  cluster: { type: "eks:index:Cluster", props: asGroup({}) },
  fargate: { type: "awsx:ecs:FargateService", props: asService({}) },
  ec2: { type: "awsx:ecs:EC2Service", props: asService({}) },
};

const quoted = JSON.stringify;

export const LANGUAGES = {
  TypeScript: {
    file: "index.js",
    head: 'const pulumi = require("@pulumi/pulumi");\nconst declared = {};',
    option: (name, value) => `${name}: ${value}`,
    yes: "true",
    parent: (name) => `new pulumi.ComponentResource("shop:index:Team", ${quoted(name)})`,
    resource: (kind, type, name, props, references, options, isRemote) =>
      `new pulumi.${kind}(${quoted(type)}, ${quoted(name)}, { ...${quoted(props)}, ${references} }, { ${options} }, ${isRemote});`,
  },
  Python: {
    file: "__main__.py",
    head: "import json\nimport pulumi\ndeclared = {}",
    option: (name, value) => `${name}=${value}`,
    yes: "True",
    parent: (name) => `pulumi.ComponentResource("shop:index:Team", ${quoted(name)})`,
    resource: (kind, type, name, props, references, options, isRemote) =>
      `pulumi.${kind}(${quoted(type)}, ${quoted(name)}, { **json.loads(${quoted(quoted(props))}), ${references} }, pulumi.ResourceOptions(${options})${isRemote ? ", True" : ""})`,
  },
};

/** Source text, in either language, for a resource that the program has declared above. */
export const declaredAs = (name) => `declared[${quoted(name)}]`;

/**
 * A declaration has a `type`, a `name` and `props`. It may have `options`, and with `team` it has a parent of that name.
 * `idsOf` has the inputs that are the id of another resource, each with the name of that.
 */
export function sourceOf(language, declarations) {
  const lines = declarations.map(({ type, name, props, team, idsOf = {}, options = [] }) => {
    const componentVersion = COMPONENT_VERSIONS[type.split(":")[0]];
    const all = [language.option("version", quoted(componentVersion ?? PROVIDER_VERSION)), ...options];
    if (team) all.push(language.option("parent", language.parent(team)));
    const kind = componentVersion ? "ComponentResource" : "CustomResource";
    const references = Object.entries(idsOf).map(([input, other]) => `${quoted(input)}: ${declaredAs(other)}.id`);
    const isRemote = Boolean(componentVersion);
    return `${declaredAs(name)} = ${language.resource(kind, type, name, props, references.join(", "), all.join(", "), isRemote)}`;
  });
  return [language.head, ...lines, ""].join("\n");
}
