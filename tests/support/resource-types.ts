// How the stand-in provider treats each resource type. It shares no code with the pack, so each checks the other.
import { parse } from "yaml";
import { scalingConfig } from "./cloud-model";

const defined = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
const toRequest = ({ minSize, maxSize, desiredSize }) => defined({ min: minSize, max: maxSize, desired: desiredSize });
const arn = (service, { region, account }, rest) => `arn:aws:${service}:${region}:${account}:${rest}`;

function create(aws, place, group, request) {
  const added = aws.add({ ...place, ...group, min: 0, max: 0, desired: 0 });
  try {
    aws.resize(added, request);
  } catch (error) {
    aws.groups.delete(added.key);
    throw error;
  }
  return added;
}

const nodeGroup = (nameKey) => ({
  nameKey,
  prefixKey: "nodeGroupNamePrefix",
  replacedBy: [nameKey, "nodeGroupNamePrefix", "amiType", "capacityType", "clusterName", "diskSize", "instanceTypes"]
    .concat(["launchTemplate.id", "launchTemplate.name", "nodeRoleArn", "remoteAccess", "subnetIds", "region"])
    .concat(["nodeRole", "subnets"]),
  computed: [nameKey, "nodeGroupNamePrefix", "amiType", "capacityType", "diskSize", "instanceTypes", "resources"],
  id: (props) => `${props.clusterName}:${props[nameKey]}`,
  create(aws, place, props) {
    const tags = { "eks:cluster-name": props.clusterName, "eks:nodegroup-name": props[nameKey] };
    const name = `eks-${props[nameKey]}-${Math.random().toString(16).slice(2, 10)}`;
    return [create(aws, place, { name, tags }, toRequest(props.scalingConfig))];
  },
  update(aws, [group], olds, news) {
    const [before, after] = [toRequest(olds.scalingConfig), toRequest(news.scalingConfig)];
    if (["min", "max", "desired"].some((size) => before[size] !== after[size])) aws.resize(group, after);
  },
  read: ([group]) => ({
    arn: arn("eks", group, `nodegroup/${group.tags["eks:cluster-name"]}/${group.tags["eks:nodegroup-name"]}/0`),
    scalingConfig: scalingConfig(group),
    ...(nameKey === "nodeGroupName" && { resources: [{ autoscalingGroups: [{ name: group.name }] }] }),
  }),
});

function autoScalingGroup(nameKey, arnKey, toProp) {
  const size = (value) => (value === undefined ? undefined : Number(value));
  const sizes = (props) => ({
    min: size(props.minSize),
    max: size(props.maxSize),
    desired: size(props.desiredCapacity),
    unit: props.desiredCapacityType,
  });
  return {
    nameKey,
    prefixKey: "namePrefix",
    replacedBy: [nameKey, "namePrefix", "initialLifecycleHooks", "region"],
    computed: [nameKey, "namePrefix", "desiredCapacity"],
    id: (props) => props[nameKey],
    create(aws, place, props) {
      // With lifecycle hooks the provider creates the group empty, adds the hooks, and only then sizes it.
      const request = defined(sizes(props));
      const first = props.initialLifecycleHooks ? { min: 0, max: 0 } : request;
      const group = create(aws, place, { name: props[nameKey] }, first);
      aws.resize(group, request);
      return [group];
    },
    update(aws, [group], olds, news) {
      const before = sizes(olds);
      const changed = Object.entries(defined(sizes(news))).filter(([key, value]) => value !== before[key]);
      if (changed.length > 0) aws.resize(group, Object.fromEntries(changed));
    },
    read: ([group]) => ({
      [arnKey]: arn("autoscaling", group, `autoScalingGroup:0:autoScalingGroupName/${group.name}`),
      minSize: toProp(group.min),
      maxSize: toProp(group.max),
      desiredCapacity: toProp(group.desired),
    }),
  };
}

function templateGroups({ templateBody = "{}", parameters = {} }) {
  const { Resources = {}, Parameters = {} } = parse(templateBody, { logLevel: "silent" });
  const size = (value) => {
    const name = value?.Ref ?? value;
    return value === undefined ? undefined : Number(parameters[name] ?? Parameters[name]?.Default ?? value);
  };
  return Object.entries(Resources)
    .filter(([, { Type }]) => Type === "AWS::AutoScaling::AutoScalingGroup")
    .map(([logicalId, { Properties: p }]) => ({
      logicalId,
      request: defined({ min: size(p.MinSize), max: size(p.MaxSize), desired: size(p.DesiredCapacity) }),
    }));
}

const cloudFormationStack = {
  nameKey: "name",
  replacedBy: ["name", "region"],
  computed: ["name", "outputs"],
  id: (props, place) => arn("cloudformation", place, `stack/${props.name}/0`),
  create: (aws, place, props) =>
    templateGroups(props).map(({ logicalId, request }, index) => {
      const tags = { "aws:cloudformation:stack-name": props.name, "aws:cloudformation:logical-id": logicalId };
      const owner = index === 0 ? place.owner : `${place.owner}/${logicalId}`;
      return create(aws, place, { name: `${props.name}-${logicalId}-x`, tags, owner }, request);
    }),
  update(aws, groups, _olds, news) {
    for (const { logicalId, request } of templateGroups(news)) {
      const group = groups.find(({ tags }) => tags["aws:cloudformation:logical-id"] === logicalId);
      if (group) aws.resize(group, request);
    }
  },
  read: () => ({}),
};

const other = { replacedBy: [], computed: [], create: () => [], update() {}, read: () => ({}) };

const types = {
  "aws:eks/nodeGroup:NodeGroup": nodeGroup("nodeGroupName"),
  "aws:autoscaling/group:Group": autoScalingGroup("name", "arn", Number),
  "aws:cloudformation/stack:Stack": cloudFormationStack,
  // What aws-native sends is unmeasured: these two only give the pack that provider's shapes.
  "aws-native:eks:Nodegroup": nodeGroup("nodegroupName"),
  "aws-native:autoscaling:AutoScalingGroup": autoScalingGroup("autoScalingGroupName", "autoScalingGroupArn", String),
};

export const typeOf = (type) => types[type] ?? other;
