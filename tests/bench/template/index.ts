// The baseline: a pack as Pulumi's template suggests. Compiled at each start, with @pulumi/aws and a call per group.
import { AutoScaling } from "@aws-sdk/client-auto-scaling";
import { EKS } from "@aws-sdk/client-eks";
import * as aws from "@pulumi/aws";
import { PolicyPack, validateResourceOfType } from "@pulumi/policy";

const [autoScaling, eks] = [new AutoScaling(), new EKS()];

new PolicyPack("template", {
  policies: [
    {
      name: "no-shrink",
      description: "Planned is not below live.",
      validateResource: [
        validateResourceOfType(aws.autoscaling.Group, async (group, _, report) => {
          const reply = await autoScaling.describeAutoScalingGroups({ AutoScalingGroupNames: [group.name ?? ""] });
          if ((group.desiredCapacity ?? Infinity) < (reply.AutoScalingGroups?.[0]?.DesiredCapacity ?? 0))
            report("shrinks");
        }),
        validateResourceOfType(aws.eks.NodeGroup, async (group, _, report) => {
          const reply = await eks.describeNodegroup({
            clusterName: group.clusterName,
            nodegroupName: group.nodeGroupName,
          });
          if (group.scalingConfig.desiredSize < (reply.nodegroup?.scalingConfig?.desiredSize ?? 0)) report("shrinks");
        }),
      ],
    },
  ],
});
