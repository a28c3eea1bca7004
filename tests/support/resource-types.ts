// How the stand-in provider treats each resource type: what replaces it, what its calls send, and what a read stores.
import { isDeepStrictEqual } from "node:util";
import { defined } from "./cloud-resources";

const SIZES = ["min", "max", "desired"];

const versionsOf = ({ version, releaseVersion, launchTemplate }) => [version, releaseVersion, launchTemplate?.version];

function nodeGroup(nameKey) {
  const sizes = ({ scalingConfig: s }) => ({ min: s.minSize, max: s.maxSize, desired: s.desiredSize });
  return {
    nameKey,
    prefixKey: "nodeGroupNamePrefix",
    replacedBy: [nameKey, "nodeGroupNamePrefix", "amiType", "capacityType", "clusterName", "diskSize", "instanceTypes"]
      .concat(["launchTemplate.id", "launchTemplate.name", "nodeRoleArn", "remoteAccess", "subnetIds", "region"])
      .concat(["nodeRole", "subnets"]),
    computed: [
      nameKey,
      "nodeGroupNamePrefix",
      "amiType",
      "capacityType",
      "diskSize",
      "instanceTypes",
      "resources",
    ].concat("launchTemplate", "version", "releaseVersion", "status"),
    create: (props) => ({ service: "eks", cluster: props.clusterName, sizes: sizes(props) }),
    update: (olds, news) => ({
      upgrades: !isDeepStrictEqual(versionsOf(olds), versionsOf(news)),
      sizes: SIZES.some((size) => sizes(olds)[size] !== sizes(news)[size]) ? sizes(news) : undefined,
    }),
    read: ({ sizes: { min, max, desired }, groupName, status }) => ({
      scalingConfig: { minSize: min, maxSize: max, desiredSize: desired },
      ...(nameKey === "nodeGroupName" && {
        status,
        resources: groupName ? [{ autoscalingGroups: [{ name: groupName }] }] : [],
      }),
    }),
  };
}

const waits = (props) => /[1-9]/.test(props.waitForCapacityTimeout ?? "10m");

function autoScalingGroup(nameKey, toProp) {
  const size = (value) => (value === undefined ? undefined : Number(value));
  const sizes = (props) =>
    defined({
      min: size(props.minSize),
      max: size(props.maxSize),
      desired: size(props.desiredCapacity),
      unit: props.desiredCapacityType,
    });
  return {
    nameKey,
    prefixKey: "namePrefix",
    replacedBy: [nameKey, "namePrefix", "initialLifecycleHooks", "region"],
    computed: [nameKey, "namePrefix", "desiredCapacity", "defaultCooldown"],
    create: (props) => ({ service: "autoscaling", sizes: sizes(props), returnsAtOnce: !waits(props) }),
    update(olds, news) {
      const changed = Object.entries(sizes(news)).filter(([key, value]) => value !== sizes(olds)[key]);
      return changed.length > 0 && { sizes: Object.fromEntries(changed) };
    },
    read: ({ sizes: { min, max, desired } }) => ({
      minSize: toProp(min),
      maxSize: toProp(max),
      desiredCapacity: toProp(desired),
    }),
  };
}

const plain = { replacedBy: [], computed: [], create: () => ({}), update: () => ({}), read: () => ({}) };
const sorted = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const normal = (body) => (/^\s*\{/.test(body) ? JSON.stringify(JSON.parse(body), sorted) : body);
const stackCall = (props) => ({
  service: "cloudformation",
  name: props.name,
  template: props.templateBody,
  url: props.templateUrl,
  parameters: props.parameters,
});

const count = (props) => (props.schedulingStrategy === "DAEMON" ? undefined : { desired: props.desiredCount ?? 0 });
const ecsService = {
  nameKey: "name",
  desired: "desiredCount",
  replacedBy: ["name", "cluster", "launchType", "iamRole", "schedulingStrategy", "region"],
  computed: ["name", "cluster", "launchType", "iamRole"],
  defaulted: ["desiredCount"],
  normal: (props, olds) => ({
    schedulingStrategy: "REPLICA",
    ...props,
    desiredCount: count(props)?.desired ?? olds.desiredCount,
  }),
  create: (props) => ({
    service: "ecs",
    cluster: props.cluster,
    sizes: count(props),
    returnsAtOnce: !props.waitForSteadyState,
  }),
  update: (olds, news) => olds.desiredCount !== news.desiredCount && { sizes: count(news) },
  read: ({ sizes, props: { launchType = "EC2", schedulingStrategy = "REPLICA" } }) => ({
    desiredCount: sizes.desired,
    launchType,
    schedulingStrategy,
  }),
};

const register = (props) => ({
  service: "application-autoscaling",
  sizes: { min: props.minCapacity, max: props.maxCapacity },
});
const scalableTarget = {
  nameKey: "resourceId",
  replacedBy: ["resourceId", "scalableDimension", "serviceNamespace", "region"],
  computed: ["roleArn", "suspendedState"],
  create: register,
  update: (olds, news) => !isDeepStrictEqual({ ...olds, tags: 0 }, { ...news, tags: 0 }) && register(news),
  read: ({ sizes }) => ({ minCapacity: sizes.min, maxCapacity: sizes.max }),
};

const types = {
  "aws:ecs/service:Service": ecsService,
  "aws:appautoscaling/target:Target": scalableTarget,
  "aws:autoscaling/schedule:Schedule": {
    ...plain,
    replacedBy: ["autoscalingGroupName", "scheduledActionName"],
    computed: ["minSize", "maxSize", "desiredCapacity"],
    read: ({ props }) => ({ minSize: 0, maxSize: 0, desiredCapacity: 0, ...props }),
  },
  "aws:eks/nodeGroup:NodeGroup": {
    ...nodeGroup("nodeGroupName"),
    required: ["scalingConfig"],
    desired: "scalingConfig.desiredSize",
  },
  "aws:autoscaling/group:Group": {
    ...autoScalingGroup("name", Number),
    required: ["maxSize"],
    desired: "desiredCapacity",
    /** The provider's wait, after an update that has sent these sizes. */
    whyWaitFails({ min, desired, unit }, props, { capacity, instances }) {
      if ((min ?? desired ?? unit) === undefined || !waits(props)) return undefined;
      const wanted = Math.max(props.minSize, props.desiredCapacity);
      if (capacity !== wanted) return `want exactly ${wanted} healthy instance(s), have ${capacity}`;
      const inElb = props.waitForElbCapacity || instances;
      return inElb !== instances && `want exactly ${inElb} healthy instance(s) in the load balancer, have ${instances}`;
    },
  },
  "aws:cloudformation/stack:Stack": {
    ...plain,
    nameKey: "name",
    replacedBy: ["name", "region"],
    computed: ["name", "outputs", "templateBody", "parameters"],
    renewed: "outputs",
    normal: ({ templateBody, ...props }) => ({ ...props, ...(templateBody && { templateBody: normal(templateBody) }) }),
    read: ({ stack }) =>
      stack && { templateBody: normal(stack.template), parameters: stack.parameters, outputs: stack.outputs },
    create: stackCall,
    update: (_, news) => stackCall(news),
  },
  "aws:eks/cluster:Cluster": { ...plain, nameKey: "name", replacedBy: ["name", "roleArn"], computed: ["name"] },
  "aws:iam/role:Role": {
    ...plain,
    nameKey: "name",
    replacedBy: ["name", "path"],
    computed: ["name"],
    create: () => ({ service: "iam" }),
  },
  "aws:s3/bucket:Bucket": {
    ...plain,
    nameKey: "bucket",
    replacedBy: ["bucket", "objectLockEnabled"],
    computed: ["bucket"],
  },
  "aws:ec2/subnet:Subnet": { ...plain, replacedBy: ["vpcId"] },
  "aws-native:eks:Nodegroup": nodeGroup("nodegroupName"),
  "aws-native:autoscaling:AutoScalingGroup": autoScalingGroup("autoScalingGroupName", String),
};

export const typeOf = (type) => types[type] ?? plain;
