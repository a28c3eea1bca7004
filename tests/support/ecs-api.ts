// The read side of ECS and Application Auto Scaling, for the stand-in AWS. Each gives an error's code, or a reply.
import { running } from "./cloud-model";

export const ecsActions = {
  DescribeServices(aws, call, { cluster, services }) {
    if (services.length > 10) return "InvalidParameterException";
    const inCluster = aws.visible(call).filter(({ name }) => name.startsWith(`service/${cluster}/`));
    const found = services.map((serviceName) => {
      const path = `service/${cluster}/${serviceName}`;
      const isInactive = aws.inactiveServices.has(`${call.account}/${call.region}/${path}`);
      return inCluster.find(({ name }) => name === path) ?? (isInactive && { status: "INACTIVE", desired: 0 });
    });
    if (inCluster.length === 0 && !found.some(Boolean)) return "ClusterNotFoundException";
    const serviceArn = (name) => `arn:aws:ecs:${call.region}:${call.account}:service/${cluster}/${name}`;
    return {
      services: services.flatMap((serviceName, i) =>
        found[i]
          ? {
              serviceName,
              serviceArn: serviceArn(serviceName),
              status: found[i].status ?? "ACTIVE",
              desiredCount: found[i].desired,
              runningCount: running(found[i]),
              pendingCount: found[i].pending ?? 0,
            }
          : [],
      ),
      failures: services.flatMap((name, i) => (found[i] ? [] : { arn: serviceArn(name), reason: "MISSING" })),
    };
  },

  DescribeScalableTargets(aws, { account, region }, { ResourceIds }) {
    if (ResourceIds.length > 50) return "ValidationException";
    const ScalableTargets = ResourceIds.flatMap((ResourceId) => {
      const bounds = aws.targets.get(`${account}/${region}/${ResourceId}`);
      return bounds ? { ResourceId, MinCapacity: bounds.min, MaxCapacity: bounds.max } : [];
    });
    return { ScalableTargets };
  },
};
