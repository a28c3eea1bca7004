// Finds two secrets that the engine does not mark where a message would print them: an ignored size that has just become
// a secret, and a service's secret count, which is also the live size of its scalable target.
import { ecsService } from "../core/kinds/ecs-service";
import { declaredGroups } from "../core/match/groups";
import { secrecyOf } from "../core/match/secrecy";
import { serviceIn } from "../core/match/targets";
import { covers } from "../core/model/property-path";
import type { Resource } from "../core/model/resource";
import { SIZES } from "../core/model/sizes";
import type { Run } from "../core/run";

/** Call this when a resource that can hold groups is first shown. */
export function noteUnmarkedSecrets(run: Run, resource: Resource): void {
  resource.secretPaths?.push(...ignoredSizesInSecretConfig(run, resource));
  const isSecretService =
    resource.type === ecsService.type && secrecyOf(ecsService, run.memo, resource, undefined).sizes;
  if (isSecretService) run.secretServices.push(serviceIn(resource));
}

/**
 * In the place of an ignored size the engine shows the stored one, which is plain even if the program has just made it a
 * secret. The stack's config, where such a secret mostly comes from, is the only sign of that.
 */
function ignoredSizesInSecretConfig(run: Run, resource: Resource): string[] {
  const [group] = resource.ignoreChanges.length > 0 ? declaredGroups(run, resource) : [];
  if (!group?.rules.hasSizeInputs) return [];
  const { sizes, rules } = group;
  const isInSecretConfig = (size: unknown) =>
    Object.entries(run.config ?? {}).some(([key, value]) => value === String(size) && run.isSecretConfig?.(key));
  const ignored = SIZES.filter((name) => covers(resource.ignoreChanges, rules.paths[name]));
  return ignored.filter((name) => isInSecretConfig(sizes[name])).map((name) => rules.paths[name]);
}
