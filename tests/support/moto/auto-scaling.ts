// Auto Scaling in front of moto. Each handler gives a reply, or undefined to leave the call to moto.
import { members, xml } from "../aws";
import { ACCOUNT, instancesOf, REGION } from "../cloud-model";
import { defined } from "../cloud-resources";

const SIZE_PARAMS = { min: "MinSize", max: "MaxSize", desired: "DesiredCapacity" };

function sizesIn(params) {
  const sizes = Object.entries(SIZE_PARAMS).map(([name, key]) => [
    name,
    params.has(key) ? +params.get(key) : undefined,
  ]);
  return defined({ ...Object.fromEntries(sizes), unit: params.get("DesiredCapacityType") ?? undefined });
}

/** In moto the group stays empty. */
const withoutNodes = (params) =>
  String(new URLSearchParams({ ...Object.fromEntries(params), MinSize: 0, MaxSize: 0, DesiredCapacity: 0 }));

function withSizes(body, group) {
  const { min, max, desired, unit } = group;
  const Instances = members(instancesOf(group));
  const own = xml({ MinSize: min, MaxSize: max, DesiredCapacity: desired, DesiredCapacityType: unit, Instances });
  const motos = /<(MinSize|MaxSize|DesiredCapacity|DesiredCapacityType|Instances)(\/>|>[^]*?<\/\1>)/g;
  return body.replace(motos, "").replace("<AutoScalingGroupName>", `${own}$&`);
}

export async function autoScaling(aws, call, forward) {
  const params = new URLSearchParams(call.body);
  const action = params.get("Action");
  const name = params.get("AutoScalingGroupName") ?? params.get("AutoScalingGroupNames.member.1");
  const group = aws.named(name);
  const reply = (result) => ({ body: xml({ [`${action}Response`]: xml({ [`${action}Result`]: xml(result) }) }) });

  switch (action) {
    case "CreateAutoScalingGroup": {
      const tagKeys = [...params.keys()].filter((key) => /^Tags\.member\.\d+\.Key$/.test(key));
      const tags = tagKeys.map((key) => [params.get(key), params.get(key.replace(/Key$/, "Value"))]);
      aws.addNamed(name, { ...aws.fit(sizesIn(params)), tags: Object.fromEntries(tags) });
      return forward(aws.launchesInstances ? call.body : withoutNodes(params));
    }
    case "UpdateAutoScalingGroup":
      if (Object.keys(sizesIn(params)).length > 0) aws.resize(group, sizesIn(params));
      return forward(withoutNodes(params));
    case "DeleteAutoScalingGroup":
      aws.remove(group);
      return undefined;
    case "DescribeAutoScalingGroups": {
      // Only the pack says whether it wants instances, and it needs none of the settings that moto keeps.
      const isOneOfMotos = group && !group.tags["eks:nodegroup-name"] && !params.has("IncludeInstances");
      if (!isOneOfMotos) return reply(aws.describeGroups({ params, account: ACCOUNT, region: REGION }));
      aws.notePoll(group);
      return { body: withSizes((await forward()).body, group) };
    }
    case "PutScheduledUpdateGroupAction":
      aws.sent.set(params.get("ScheduledActionName"), sizesIn(params));
      return undefined;
    case "StartInstanceRefresh":
      aws.rolled.set(group.owner, {
        min: params.get("Preferences.MinHealthyPercentage"),
        max: params.get("Preferences.MaxHealthyPercentage"),
      });
      return reply({ InstanceRefreshId: "refresh" });
    case "SetInstanceProtection":
      group.protectedCount = 0;
      return reply({});
    case "DescribeScalingActivities":
      return reply({});
  }
}
