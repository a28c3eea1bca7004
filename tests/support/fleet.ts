// A stack of many groups, half node groups and half Auto Scaling groups, all with their size ignored, and some subnets.
import { asg, ignoreCapacity, ignoreSize, nodeGroup, resource } from "./programs";

export const fleet = (count, max) => () => {
  resource("aws:s3/bucket:Bucket", "bucket", {});
  for (let i = 0; i < Math.min(count, 6); i++) resource("aws:ec2/subnet:Subnet", `subnet-${i}`, { vpcId: "vpc" });
  for (let i = 0; i < count; i++) {
    if (i % 2) nodeGroup(`group-${i}`, { max }, ignoreSize);
    else asg(`group-${i}`, { max }, ignoreCapacity);
  }
};
