// ECS and Application Auto Scaling in front of moto. moto drops or garbles many of a service's settings, so each service
// is described with the settings that it was sent.
import { ACCOUNT, REGION, running } from "../cloud-model";

const lastPart = (arn) => arn.split("/").at(-1);
const pathOf = (cluster, service) => `service/${lastPart(cluster ?? "default")}/${lastPart(service)}`;
const reply = (body) => ({ body: JSON.stringify(body) });

/** The fields of a request that are not echoed. */
const NO_SETTINGS = ["cluster", "service", "serviceName", "clientToken", "desiredCount", "tags", "forceNewDeployment"];
const settingsIn = (request) =>
  Object.fromEntries(Object.entries(request).filter(([key]) => !NO_SETTINGS.includes(key)));

export async function ecs(aws, { target, body }, forward) {
  const request = JSON.parse(body);
  const { cluster, service, serviceName, desiredCount, taskDefinition, tags } = request;

  function described(motos) {
    const group = aws.named(pathOf(motos.clusterArn, motos.serviceName));
    if (!group) return { ...motos, status: "INACTIVE", networkConfiguration: undefined };
    const counts = { desiredCount: group.desired, runningCount: running(group), pendingCount: 0 };
    const unset = {
      networkConfiguration: undefined,
      launchType: undefined,
      deployments: [{ id: "ecs-svc/1", status: "PRIMARY", rolloutState: "COMPLETED" }],
    };
    // The provider crashes on a task definition that is no ARN.
    const taskDefinition = `arn:aws:ecs:${REGION}:${ACCOUNT}:task-definition/${lastPart(group.own.taskDefinition)}`;
    return { ...motos, ...unset, ...group.own, ...counts, taskDefinition };
  }
  async function forwarded(simpler) {
    const answer = await forward(JSON.stringify(simpler));
    return answer.status === 200 ? reply({ service: described(JSON.parse(answer.body).service) }) : answer;
  }

  switch (target.split(".")[1]) {
    case "CreateService": {
      // A daemon has a task on each of ten hosts.
      const desired = request.schedulingStrategy === "DAEMON" ? 10 : desiredCount;
      const own = { ...(!request.capacityProviderStrategy?.length && { launchType: "EC2" }), ...settingsIn(request) };
      aws.addNamed(serviceName, { name: pathOf(cluster, serviceName), hidden: true, min: 0, max: 5000, desired, own });
      return forwarded({ cluster, serviceName, taskDefinition, tags, desiredCount: 0 });
    }
    case "UpdateService": {
      const group = aws.named(pathOf(cluster, service));
      if (desiredCount !== undefined) aws.resize(group, { desired: desiredCount });
      Object.assign(group.own, settingsIn(request));
      return forwarded({ cluster, service, taskDefinition });
    }
    case "DeleteService":
      aws.remove(aws.named(pathOf(cluster, service)));
      return forwarded(request);
    case "DescribeServices": {
      const answer = await forward();
      if (answer.status !== 200) return answer;
      const { services, failures } = JSON.parse(answer.body);
      for (const { clusterArn, serviceName } of services) aws.notePoll(aws.named(pathOf(clusterArn, serviceName)));
      return reply({ services: services.map(described), failures });
    }
  }
}

export async function applicationAutoScaling(aws, { target, body }, forward) {
  const request = JSON.parse(body);
  const keyOf = (id) => `${ACCOUNT}/${REGION}/${id}`;
  const arnOf = (id) => `arn:aws:application-autoscaling:${REGION}:${ACCOUNT}:scalable-target/${id}`;
  const key = keyOf(request.ResourceId ?? request.ResourceARN?.split("scalable-target/")[1]);
  const own = aws.targetSettings.get(key) ?? { Tags: {} };
  aws.targetSettings.set(key, own);

  switch (target.split(".")[1]) {
    case "RegisterScalableTarget":
      aws.register(key, { min: request.MinCapacity, max: request.MaxCapacity });
      Object.assign(own, request);
      return undefined;
    case "DeregisterScalableTarget":
      aws.targets.delete(key);
      aws.targetSettings.delete(key);
      return undefined;
    case "DescribeScalableTargets": {
      const { ScalableTargets } = JSON.parse((await forward()).body);
      const withOwn = ({ ResourceId, ...motos }) => {
        const { min, max } = aws.targets.get(keyOf(ResourceId));
        const bounds = { MinCapacity: min, MaxCapacity: max };
        return {
          ...motos,
          ...aws.targetSettings.get(keyOf(ResourceId)),
          ...bounds,
          ScalableTargetARN: arnOf(ResourceId),
        };
      };
      return reply({ ScalableTargets: ScalableTargets.map(withOwn) });
    }
    case "TagResource":
      Object.assign(own.Tags, request.Tags);
      return reply({});
    case "ListTagsForResource":
      return reply({ Tags: own.Tags });
  }
}
