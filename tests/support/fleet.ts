// A stack of many groups, half node groups and half Auto Scaling groups, all with their size ignored.
import { asg, ignoreCapacity, ignoreSize, nodeGroup, resource } from "./programs";

export const fleet = (count, max) => () => {
  resource("aws:s3/bucket:Bucket", "bucket", {});
  for (let i = 0; i < count; i++) {
    if (i % 2) nodeGroup(`group-${i}`, { max }, ignoreSize);
    else asg(`group-${i}`, { max }, ignoreCapacity);
  }
};
