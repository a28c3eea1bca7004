// Matches an ECS service to its scalable target, which names the service as `service/<cluster>/<name>`.
import { kinds } from "../catalog";
import { scalableTarget } from "../kinds/scalable-target";
import type { ServicePlace } from "../model/locator";
import type { State, StoredResource } from "../model/resource";
import type { Props } from "../model/values";
import { regionAndAccount } from "./place";

/** The service that these props name. They are the inputs or the outputs of a service, or of a scalable target. */
export const serviceIn = ({ type, props }: { type: string; props: Props }): ServicePlace => ({
  locator: kinds.get(type)?.locate(props),
  ...regionAndAccount(props),
});

export const storedService = ({ type, outputs }: StoredResource): ServicePlace => serviceIn({ type, props: outputs });

/** Stands in for the account, which a resource of the program does not show: its provider, and any region of its own. */
export const routeOf = (provider: string | undefined, { region }: Props): string => `${provider} ${String(region)}`;

/** Another region or account can have a service of the same name. What only one side knows tells nothing apart. */
export function isSameService(one: ServicePlace, other: ServicePlace): boolean {
  if (one.locator?.service !== "ecs" || other.locator?.service !== "ecs") return false;
  const hasSameName =
    one.locator.clusterName === other.locator.clusterName && one.locator.serviceName === other.locator.serviceName;
  const agreeOn = (key: "region" | "account" | "route") => !one[key] || !other[key] || one[key] === other[key];
  return hasSameName && agreeOn("region") && agreeOn("account") && agreeOn("route");
}

export function storedTargetOf(service: StoredResource, state: State | undefined): StoredResource | undefined {
  const own = storedService(service);
  return state?.byType.get(scalableTarget.type)?.find((target) => isSameService(own, storedService(target)));
}
