// The calls that read ECS services and their scalable targets. Each client is loaded when it is first needed.
import type { Sizes } from "../model/sizes";
import { at } from "../model/values";
import type { Calls, LiveGroup } from "./calls";
import { Fault, notTheApi } from "./faults";

export const ecsCalls = ({ read, config }: Calls) => ({
  /** A service that has been deleted stays listed for a while, and is left out. */
  describeServices(cluster: string, services: string[]): Promise<LiveGroup[]> {
    const action = "ecs:DescribeServices";
    return read("ecs", action, async (abortSignal) => {
      const { ECSClient, DescribeServicesCommand } = await import("@aws-sdk/client-ecs");
      const reply = await new ECSClient(config("ecs"))
        .send(new DescribeServicesCommand({ cluster, services }), { abortSignal })
        .catch((error: unknown) => {
          if (at(error, "name") !== "ClusterNotFoundException") throw error;
          return { services: [], failures: [] };
        });
      if (!reply.services && !reply.failures) throw notTheApi(action);
      if (reply.failures?.some(({ reason }) => reason !== "MISSING")) {
        throw new Fault(`${action} failed for a service`, `check that ${action} works from here`);
      }
      return (reply.services ?? []).flatMap(
        ({ status, serviceName: name, serviceArn, desiredCount: desired, runningCount, pendingCount }) => {
          if (status === "INACTIVE" || status === "DRAINING") return [];
          if (desired === undefined) throw notTheApi(action);
          return {
            status: "found",
            name,
            sizes: { min: 0, max: Infinity, desired },
            running: runningCount,
            hasUnready: Boolean(pendingCount),
            unit: "tasks",
            account: serviceArn?.split(":")[4],
            tags: {},
          };
        },
      );
    });
  },

  /** The bounds of each target that is registered, by its resource id. */
  describeTargets(ResourceIds: string[]): Promise<Map<string | undefined, Partial<Sizes>>> {
    const action = "application-autoscaling:DescribeScalableTargets";
    return read("appautoscaling", action, async (abortSignal) => {
      const { ApplicationAutoScalingClient, paginateDescribeScalableTargets } =
        await import("@aws-sdk/client-application-auto-scaling");
      const client = new ApplicationAutoScalingClient(config("appautoscaling"));
      const bounds = new Map<string | undefined, Partial<Sizes>>();
      const input = { ServiceNamespace: "ecs" as const, ResourceIds };
      for await (const page of paginateDescribeScalableTargets({ client }, input, { abortSignal })) {
        if (!page.ScalableTargets) throw notTheApi(action);
        for (const it of page.ScalableTargets) bounds.set(it.ResourceId, { min: it.MinCapacity, max: it.MaxCapacity });
      }
      return bounds;
    });
  },
});
