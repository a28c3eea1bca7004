import "./policies/quick-start";
import { PolicyPack } from "@pulumi/policy";
import { policies } from "./policies";

new PolicyPack("capacity-guard", {
  policies,
  displayName: "Capacity Guard",
  description: "Blocks updates that would shrink a live EKS node group, Auto Scaling group or ECS service.",
  provider: "aws",
  tags: ["aws", "eks", "ecs", "autoscaling", "capacity", "availability"],
  readme: [
    "# Capacity Guard",
    "An autoscaler grows a group, the program still has the old size, and an innocent edit sends it. This pack " +
      "forecasts the size that each group will end up with, and blocks an update that leaves it below its live size.",
    "It needs Node 20 or later wherever Pulumi runs, and `autoscaling:DescribeAutoScalingGroups` and " +
      "`eks:DescribeNodegroup` for the provider's credentials; for ECS, also `ecs:DescribeServices` and " +
      "`application-autoscaling:DescribeScalableTargets`. It only reads.",
    "Every finding gives its fix, and the waiver to paste if the change is intended.",
  ].join("\n\n"),
});
