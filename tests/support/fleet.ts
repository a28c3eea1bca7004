// A stack of many groups, half node groups and half Auto Scaling groups, all with their size ignored, and some subnets.
import { PADDING } from "./cloud-templates";
import { STACK, template } from "./eks-fixtures";
import { asg, ignoreCapacity, ignoreSize, nodeGroup, resource } from "./programs";

export const fleet = (count, max) => () => {
  resource("aws:s3/bucket:Bucket", "bucket", {});
  for (let i = 0; i < Math.min(count, 6); i++) resource("aws:ec2/subnet:Subnet", `subnet-${i}`, { vpcId: "vpc" });
  for (let i = 0; i < count; i++) {
    if (i % 2) nodeGroup(`group-${i}`, { max }, ignoreSize);
    else asg(`group-${i}`, { max }, ignoreCapacity);
  }
};

/** The same, among 300 resources of other types. */
export const amongOthers = (count, max) => () => {
  fleet(count, max)();
  const inFleet = 1 + Math.min(count, 6);
  for (let i = inFleet; i < 300; i++) resource("aws:s3/bucket:Bucket", `bucket-${i}`, { tags: { index: `${i}` } });
};

/** Other groups in each run. */
export const newGroups = (count, run) => () => {
  for (let i = 0; i < count; i++)
    (i % 2 ? nodeGroup : asg)(`group-${run}-${i}`, {}, i % 2 ? ignoreSize : ignoreCapacity);
};

/** Groups that nothing touches, and that are armed once they have grown. */
export const armedGroups = (count) => () => {
  for (let i = 0; i < count; i++) nodeGroup(`group-${i}`);
};

/** CloudFormation stacks that nothing touches, whose groups are found by their tags. */
export const templates = (count) => () => {
  for (let i = 0; i < count; i++) resource(STACK, `stack-${i}`, { templateBody: template() });
};

const topics = (stack) =>
  Array.from(
    { length: 9000 },
    (_, i) =>
      `        T${i}:\n          Type: AWS::SNS::Topic\n          Properties: { TopicName: stack-${stack}-topic-${i} }\n`,
  );

/** The same, each with a template of its own of 900 KB. */
export const largeTemplates = (count) => () => {
  for (let i = 0; i < count; i++) {
    const templateBody = `${template().split("      Outputs")[0]}${PADDING}\n${topics(i).join("")}`;
    resource(STACK, `stack-${i}`, { templateBody });
  }
};
