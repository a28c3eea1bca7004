// The calls to AWS of one identity in one region. All of them only read.
import { AutoScalingClient, type Filter, paginateDescribeAutoScalingGroups } from "@aws-sdk/client-auto-scaling";
import { ConfiguredRetryStrategy } from "@smithy/core/retry";
import pLimit from "p-limit";
import type { TimeLimit } from "../model/time-limit";
import { weightsOf } from "../model/units";
import { at, remember } from "../model/values";
import type { Access } from "./access";
import type { Calls, LiveGroup } from "./calls";
import { type Credentials, credentialsFor } from "./credentials";
import { deadline, type Outages } from "./deadline";
import { ecsCalls } from "./ecs";
import { Fault, notTheApi } from "./faults";
import type { Service } from "./network";
import { findProfile } from "./profile";
import { transportFor } from "./transport";

// On Node 20 the SDK would print a notice into every preview.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";

/** The autoscaler shares the account's rate limit. */
const MOST_CALLS_AT_ONCE = 4;

const RETRIES = 7;

export type Connection = Awaited<ReturnType<typeof connect>>;

/** What all the connections of one reader share. */
export interface Shared {
  timeLimit: TimeLimit;
  now: () => number;
  credentials: Map<string, Credentials>;
  outages: Outages;
}

export async function connect(access: Access, groupRegion: string | undefined, common: Shared) {
  const { identity, network } = access;
  const profile = await findProfile(identity);
  const shared = profile.section(profile.name) ?? {};
  const region = groupRegion ?? access.region ?? shared.region;
  if (!region) throw new Fault("no AWS region is set", "set the provider's region, or AWS_REGION");

  const requestHandler = await transportFor({ ...network, caBundle: network.caBundle ?? shared.ca_bundle });
  // The waits double, and together take up to two thirds of the deadline, so that the retries outlast a blip.
  const longest = (Math.min(common.timeLimit.seconds, 60) * 1000) / 3;
  const backoff = (attempt: number) => (longest / 2 ** (RETRIES - attempt)) * (0.75 + Math.random() / 4);
  const config = (service: Service) => {
    const endpoint = network.endpoints[service] ?? shared.endpoint_url;
    return {
      region: service === "sts" ? (access.stsRegion ?? access.region ?? region) : region,
      endpoint,
      // The provider lets a custom endpoint win over these two, where the SDK would refuse the pair.
      useFipsEndpoint: !endpoint && (network.fips ?? shared.use_fips_endpoint === "true"),
      useDualstackEndpoint: !endpoint && (network.dualStack ?? shared.use_dualstack_endpoint === "true"),
      requestHandler,
      retryStrategy: new ConfiguredRetryStrategy(RETRIES + 1, backoff),
      // The mode "auto" would ask the metadata service.
      defaultsMode: "legacy" as const,
      profile: identity.profile,
    };
  };
  const address = (service: Service) => {
    const { endpoint, region } = config(service);
    // Each account has a rate limit of its own.
    return JSON.stringify([identity, service, endpoint ?? region, { ...network, endpoints: undefined }]);
  };

  const identityKey = JSON.stringify([identity, network.endpoints.sts]);
  const credentials = remember(common.credentials, identityKey, () =>
    credentialsFor(identity, profile, config("sts"), common.now),
  );
  const credentialsAddress = identity.roles.length > 0 || identity.webIdentity ? address("sts") : identityKey;

  const limit = pLimit(MOST_CALLS_AT_ONCE);
  const read: Calls["read"] = (service, action, send) =>
    limit(async () => {
      const attempt = deadline(common.timeLimit, common.outages, common.now);
      await attempt("the credential look-up", credentialsAddress, credentials);
      return attempt(action, address(service), send);
    });
  const autoScaling = new AutoScalingClient({ ...config("autoscaling"), credentials });
  let account: Promise<string> | undefined;

  return {
    ...ecsCalls({ read, config: (service) => ({ ...config(service), credentials }) }),

    describeGroups(
      query: { AutoScalingGroupNames: string[]; IncludeInstances?: true } | { Filters: Filter[] },
      pages = Infinity,
    ): Promise<LiveGroup[]> {
      const action = "autoscaling:DescribeAutoScalingGroups";
      return read("autoscaling", action, async (abortSignal) => {
        const groups: LiveGroup[] = [];
        const paging = { client: autoScaling, pageSize: 100 };
        const input = { IncludeInstances: false, ...query };
        for await (const page of paginateDescribeAutoScalingGroups(paging, input, { abortSignal })) {
          // The SDK takes any 200 for a success.
          if (!page.AutoScalingGroups) throw notTheApi(action);
          for (const group of page.AutoScalingGroups) {
            const overrides = group.MixedInstancesPolicy?.LaunchTemplate?.Overrides ?? [];
            groups.push({
              ...found(action, group.AutoScalingGroupARN, group.MinSize, group.MaxSize, group.DesiredCapacity),
              name: group.AutoScalingGroupName,
              instances: group.Instances?.map((instance) => ({
                weight: Number(instance.WeightedCapacity ?? 1),
                isInService: instance.LifecycleState === "InService",
                isHealthy: instance.HealthStatus?.toLowerCase() !== "unhealthy",
                isProtected: instance.ProtectedFromScaleIn === true,
              })),
              unit: group.DesiredCapacityType || undefined,
              weights: weightsOf(overrides.map((override) => [override.InstanceType, override.WeightedCapacity])),
              tags: Object.fromEntries((group.Tags ?? []).map(({ Key = "", Value }) => [Key, Value])),
            });
          }
          if (page.NextToken && --pages === 0) throw new Fault("there are too many groups to list", "look each one up");
        }
        return groups;
      });
    },

    /** EKS's own figures for a node group, under the name of its Auto Scaling group. */
    describeNodeGroup(input: { clusterName: string; nodegroupName: string }): Promise<LiveGroup | undefined> {
      const action = "eks:DescribeNodegroup";
      return read("eks", action, async (abortSignal) => {
        const { EKSClient, DescribeNodegroupCommand } = await import("@aws-sdk/client-eks");
        try {
          const client = new EKSClient({ ...config("eks"), credentials });
          const { nodegroup } = await client.send(new DescribeNodegroupCommand(input), { abortSignal });
          const { minSize, maxSize, desiredSize } = nodegroup?.scalingConfig ?? {};
          const name = nodegroup?.resources?.autoScalingGroups?.[0]?.name;
          const figures = found(action, nodegroup?.nodegroupArn, minSize, maxSize, desiredSize);
          return { ...figures, name, eksStatus: nodegroup?.status, tags: {} };
        } catch (error) {
          if (at(error, "name") === "ResourceNotFoundException") return undefined;
          throw error;
        }
      });
    },

    account(): Promise<string> {
      const action = "sts:GetCallerIdentity";
      account ??= read("sts", action, async (abortSignal) => {
        const { STSClient, GetCallerIdentityCommand } = await import("@aws-sdk/client-sts");
        const client = new STSClient({ ...config("sts"), credentials });
        const { Account } = await client.send(new GetCallerIdentityCommand(), { abortSignal });
        if (!Account) throw notTheApi(action);
        return Account;
      });
      return account;
    },
  };
}

function found(action: string, arn?: string, min?: number, max?: number, desired?: number) {
  if (min === undefined || max === undefined || desired === undefined) throw notTheApi(action);
  return { status: "found" as const, sizes: { min, max, desired }, account: arn?.split(":")[4] };
}
