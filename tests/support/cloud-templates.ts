// As much of CloudFormation as the stand-in AWS needs to give a stack live groups. It knows plain sizes and Ref alone, so
// the tests of other intrinsics and of replacements take their expected values from moto and from AWS's documentation.
import { parse } from "yaml";

/** What follows this line in a template is not read. */
export const PADDING = "# No group follows.";

const read = (template) => parse(template?.split(PADDING)[0] || "{}", { logLevel: "silent" });

export function templateGroups({ template, name, parameters = {} }) {
  const { Resources = {}, Parameters = {} } = read(template);
  const size = (value) =>
    Number(parameters?.[value?.Ref ?? value] ?? Parameters[value?.Ref ?? value]?.Default ?? value);
  const sizes = (...values) =>
    Object.fromEntries(["min", "max", "desired"].map((key, i) => [key, size(values[i])]).filter(([, it]) => it >= 0));
  return Object.entries(Resources).flatMap(([logicalId, { Type, Properties: p }]) => {
    const common = { logicalId, name: `${name}-${logicalId}-x` };
    if (Type === "AWS::EKS::Nodegroup") {
      const tags = { "eks:cluster-name": p.ClusterName, "eks:nodegroup-name": p.NodegroupName ?? common.name };
      return {
        ...common,
        tags,
        sizes: sizes(p.ScalingConfig.MinSize, p.ScalingConfig.MaxSize, p.ScalingConfig.DesiredSize),
      };
    }
    if (Type !== "AWS::AutoScaling::AutoScalingGroup") return [];
    const tags = { "aws:cloudformation:stack-name": name, "aws:cloudformation:logical-id": logicalId };
    return { ...common, tags, sizes: { min: 0, max: 99, ...sizes(p.MinSize, p.MaxSize, p.DesiredCapacity) } };
  });
}

/** What a read of the stack gives back: the template, the parameters with NoEcho ones hidden, and the outputs that name groups. */
export function stackFacts(call) {
  if (!call.template) return {};
  const { Parameters = {}, Outputs = {} } = read(call.template);
  const given = Object.entries(call.parameters ?? {}).map(([key, value]) => [
    key,
    Parameters[key]?.NoEcho ? "****" : value,
  ]);
  const outputs = Object.entries(Outputs).flatMap(([key, { Value }]) => {
    const group = templateGroups(call).find(({ logicalId }) => logicalId === (Value.Ref ?? Value));
    const nodeGroup = group?.tags["eks:nodegroup-name"];
    return group ? [[key, nodeGroup ? `main/${nodeGroup}` : group.name]] : [];
  });
  return {
    stack: { template: call.template, parameters: Object.fromEntries(given), outputs: Object.fromEntries(outputs) },
  };
}
