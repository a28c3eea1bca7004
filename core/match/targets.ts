// Matches an ECS service to its scalable target, which names the service as `service/<cluster>/<name>`.
import { resourceIdOf } from "../kinds/ecs-service";
import { scalableTarget } from "../kinds/scalable-target";
import type { State, StoredResource } from "../model/resource";
import { regionAndAccount } from "./place";

/** A target's id is its `resourceId`, and is never a secret. Another region or account can have a service of that name. */
export function storedTargetOf(service: StoredResource, state: State | undefined): StoredResource | undefined {
  const resourceId = resourceIdOf(service.outputs);
  const own = regionAndAccount(service.outputs);
  return state?.byType.get(scalableTarget.type)?.find(({ id, outputs }) => {
    if (id !== resourceId) return false;
    const { region = own.region, account = own.account } = regionAndAccount(outputs);
    return region === own.region && account === own.account;
  });
}
