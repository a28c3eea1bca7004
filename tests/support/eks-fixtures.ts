// Resources in the shapes that the eks components store, in the format of the recordings.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ASG, NODE_GROUP, nodeGroupDefaults } from "./programs";

export const STACK = "aws:cloudformation/stack:Stack";
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** Indented, with a short intrinsic, as the eks package writes it. */
export const template = ({ desired = 2, max = 20, image = "one" } = {}) => `
      Resources:
        NodeGroup:
          Type: AWS::AutoScaling::AutoScalingGroup
          Properties:
            MinSize: 1
            MaxSize: ${max}
            ${desired === null ? "" : `DesiredCapacity: ${desired}`}
            LaunchConfigurationName: ${image}
      Outputs:
        NodeGroup:
          Value: !Ref NodeGroup
      `;

const arn = (service, rest) => `arn:aws:${service}:us-west-2:123456789012:${rest}`;
const shapes = {
  [ASG]: (name) => {
    const inputs = { name, minSize: 1, maxSize: 2, desiredCapacity: 2, __defaults: ["name"] };
    return {
      id: name,
      inputs,
      outputs: { ...inputs, namePrefix: "", desiredCapacityType: "", arn: arn("autoscaling", name) },
    };
  },
  [NODE_GROUP]: (name) => {
    const inputs = {
      ...nodeGroupDefaults,
      nodeGroupName: name,
      scalingConfig: { minSize: 1, maxSize: 2, desiredSize: 2 },
    };
    const resources = [{ autoscalingGroups: [{ name: `eks-${name}` }] }];
    const filled = { amiType: "AL2_x86_64", capacityType: "ON_DEMAND", diskSize: 20, instanceTypes: ["t3.medium"] };
    const outputs = {
      ...inputs,
      ...filled,
      nodeGroupNamePrefix: "",
      resources,
      launchTemplate: null,
      remoteAccess: null,
      arn: arn("eks", name),
    };
    return { id: `main:${name}`, inputs, outputs };
  },
  [STACK]: (name) => {
    const inputs = { name, templateBody: template({ max: 2 }), tags: { Name: name } };
    const outputs = {
      ...inputs,
      outputs: { NodeGroup: `${name}-asg` },
      parameters: {},
      iamRoleArn: "",
      timeoutInMinutes: 0,
    };
    return { id: arn("cloudformation", `stack/${name}/0`), inputs, outputs };
  },
};

const stored = [
  ["eks:index:ManagedNodeGroup", NODE_GROUP],
  ["eks:index:Cluster", NODE_GROUP],
  ["eks:index:Cluster$aws:eks/cluster:Cluster", NODE_GROUP],
  ["eks:index:NodeGroupV2", ASG],
  ["eks:index:Cluster", ASG],
  ["eks:index:Cluster", STACK],
  ["eks:index:NodeGroup", STACK],
  ["eks:index:Cluster$eks:index:NodeGroup", STACK],
].map(([parents, type], i) => ({
  urn: `urn:pulumi:s::p::${parents}$${type}::own-${i}`,
  type,
  ...shapes[type](`own-${i}`),
}));

const firstPreview = stored.map(({ urn, type, inputs }) => ({
  urn: `${urn}-new`,
  type,
  news: {
    [STACK]: { name: UNKNOWN, templateBody: UNKNOWN },
    [ASG]: { ...inputs, name: `${inputs.name}-new`, vpcZoneIdentifiers: UNKNOWN },
    [NODE_GROUP]: { ...inputs, clusterName: UNKNOWN, nodeRoleArn: UNKNOWN, subnetIds: UNKNOWN },
  }[type],
}));

/** The fixtures, and the recordings of pulumi-eks in the folder that EKS_RECORDINGS names. */
export function eksResources() {
  const folder = process.env.EKS_RECORDINGS;
  const files = folder && existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(".json")) : [];
  const recorded = files.flatMap((file) =>
    JSON.parse(readFileSync(join(folder, file), "utf8")).resources.map((entry) => ({
      ...entry,
      urn: `${entry.urn}@${file}`,
    })),
  );
  return [...stored, ...firstPreview, ...recorded];
}
