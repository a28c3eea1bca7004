// Serves the real components of eks 2.8.1, on the SDK that eks 4.3.0 was released with. It adds the two things that later
// releases have and ship no code for: ignoreScalingChanges, and an eks.Cluster whose default group is an Auto Scaling group.
const load = require("node:module").createRequire(`${process.env.NODE_PATH}/`);
const aws = load("@pulumi/aws");
const pulumi = load("@pulumi/pulumi");

const SIZE_PATHS = {
  "aws:eks/nodeGroup:NodeGroup": "scalingConfig.desiredSize",
  "aws:autoscaling/group:Group": "desiredCapacity",
};

// The test provider knows neither these look-ups nor these resources, none of which holds a group.
const replace = (holder, name, value) => Object.defineProperty(holder, name, { value });
replace(aws, "getRegion", async () => ({ name: "us-east-1" }));
replace(aws.ec2, "getAmi", async () => ({ blockDeviceMappings: [{ deviceName: "/dev/xvda" }] }));
class LaunchSource {
  name = pulumi.output("template");
  constructor(_name, { imageId }) {
    this.latestVersion = pulumi.output(imageId).apply((id) => Number(id.replace("ami-", "")));
  }
}
replace(aws.ec2, "LaunchTemplate", LaunchSource);
replace(aws.ec2, "LaunchConfiguration", LaunchSource);

function ignoringSize({ type, props, opts }) {
  return SIZE_PATHS[type] && { props, opts: { ...opts, ignoreChanges: [SIZE_PATHS[type]] } };
}

function constructCluster(name, type, { nodeGroupOptions = {}, tags = {}, ...topLevel }, options) {
  const { minSize, maxSize, desiredCapacity, ignoreScalingChanges } = { ...topLevel, ...nodeGroupOptions };
  const parent = new pulumi.ComponentResource(type, name, {}, options);
  const ignoreChanges = ignoreScalingChanges ? ["desiredCapacity"] : [];
  const ofGroup = pulumi
    .output(tags)
    .apply((all) => Object.entries(all).map(([key, value]) => ({ key, value, propagateAtLaunch: true })));
  new aws.autoscaling.Group(name, { minSize, maxSize, desiredCapacity, tags: ofGroup }, { parent, ignoreChanges });
  return { urn: parent.urn, state: {} };
}

const { main } = pulumi.provider;
pulumi.provider.main = (provider, args) => {
  const construct = provider.construct.bind(provider);
  provider.construct = async (name, type, { ignoreScalingChanges, ...inputs }, options) => {
    if (type === "eks:index:Cluster") return constructCluster(name, type, inputs, options);
    return construct(name, type, inputs, { ...options, transformations: ignoreScalingChanges ? [ignoringSize] : [] });
  };
  return main(provider, args);
};

load("@pulumi/eks/cmd/provider/index.js");
