// The ways in which a program can hold a group: as a bare resource, or inside a component. A declaration is data, with
// its options as source text, so that a test can paste into it what a message prints.
import { AWS_OF_COMPONENTS, COMPONENT_VERSIONS } from "./languages";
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
    dependsOn: "dependsOn",
    secret: "pulumi.secret",
    nothing: "undefined",
    provider: "new pulumi.ProviderResource",
    options: (options) => `{ ${options} }`,
    parent: (name) => `new pulumi.ComponentResource("shop:index:Team", ${quoted(name)})`,
    resource: (kind, type, name, props, references, options, isRemote) =>
      `new pulumi.${kind}(${quoted(type)}, ${quoted(name)}, { ...${quoted(props)}, ${references} }, { ${options} }, ${isRemote});`,
  },
  Python: {
    file: "__main__.py",
    head: "import json\nimport pulumi\ndeclared = {}",
    option: (name, value) => `${name}=${value}`,
    yes: "True",
    dependsOn: "depends_on",
    secret: "pulumi.Output.secret",
    nothing: "None",
    provider: "pulumi.ProviderResource",
    options: (options) => `pulumi.ResourceOptions(${options})`,
    parent: (name) => `pulumi.ComponentResource("shop:index:Team", ${quoted(name)})`,
    resource: (kind, type, name, props, references, options, isRemote) =>
      `pulumi.${kind}(${quoted(type)}, ${quoted(name)}, { **json.loads(${quoted(quoted(props))}), ${references} }, pulumi.ResourceOptions(${options})${isRemote ? ", True" : ""})`,
  },
};

/** Source text, in either language, for a resource that the program has declared above. */
export const declaredAs = (name) => `declared[${quoted(name)}]`;

/**
 * A declaration has a `type`, a `name` and `props`. It may have `options`, and with `team` it has a parent of that name.
 * `idsOf` has the inputs that are the id of another resource, each with the name of that. With `isSurrounded` it also has
 * all that pasted code could lose: see `surroundingsOf`.
 */
export function sourceOf(language, declarations) {
  const lines = declarations.map(({ type, name, props, team, idsOf = {}, options = [], isSurrounded }) => {
    const componentVersion = COMPONENT_VERSIONS[type.split(":")[0]];
    const all = [language.option("version", quoted(componentVersion ?? PROVIDER_VERSION)), ...options];
    if (team) all.push(language.option("parent", language.parent(team)));
    const kind = componentVersion ? "ComponentResource" : "CustomResource";
    const references = Object.entries(idsOf).map(([input, other]) => `${quoted(input)}: ${declaredAs(other)}.id`);
    if (isSurrounded) {
      const surroundings = surroundingsOf(language, type);
      all.push(...surroundings.options);
      references.push(...surroundings.inputs);
    }
    const isRemote = Boolean(componentVersion);
    return `${declaredAs(name)} = ${language.resource(kind, type, name, props, references.join(", "), all.join(", "), isRemote)}`;
  });
  const shared = declarations.some(({ isSurrounded }) => isSurrounded) ? sharedSourceOf(language) : [];
  return [language.head, ...shared, ...lines, ""].join("\n");
}

/** A provider for another region than the default one, and two roles. */
function sharedSourceOf(language) {
  const version = language.option("version", quoted(AWS_OF_COMPONENTS));
  const provider = `${declaredAs("abroad")} = ${language.provider}("aws", "abroad", { "region": "eu-west-1" }, ${language.options(version)})`;
  const role = (name) =>
    `${declaredAs(name)} = ${language.resource("CustomResource", "aws:iam/role:Role", name, { arn: null }, "", version, false)}`;
  return [provider, role("input"), role("awaited")];
}

/** The input in which each component takes the tags of its group. */
const TAG_INPUTS = { "eks:index:NodeGroupV2": "autoScalingGroupTags", "eks:index:NodeGroup": "cloudFormationTags" };

/** An explicit provider, a dependency, a secret, an input from another resource, and where it can a resource as an input. */
function surroundingsOf(language, type) {
  const provider = type.startsWith("aws:")
    ? language.option("provider", declaredAs("abroad"))
    : language.option("providers", `[${declaredAs("abroad")}]`);
  const tags = `{ "token": ${language.secret}("hush-hush"), "role": ${declaredAs("input")}.id }`;
  const inputs = type === ASG ? [] : [`${quoted(TAG_INPUTS[type] ?? "tags")}: ${tags}`];
  if (type === "eks:index:ManagedNodeGroup")
    inputs.push(`"nodeRole": ${declaredAs("input")}`, `"nodeRoleArn": ${language.nothing}`);
  return { options: [provider, language.option(language.dependsOn, `[${declaredAs("awaited")}]`)], inputs };
}
