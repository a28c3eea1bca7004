// Adds what a group has running to its reading. A lower desired size does not end instances that are protected from scale-in.
import type { Found, Live } from "../model/live";
import type { Instance } from "./calls";

export const UNCOUNTED: Live = {
  status: "unreadable",
  cause: "AWS has shown its desired size, but has not said how much of it is running",
  remedy: "run again",
};

const capacityOf = (instances: Instance[]) => instances.reduce((sum, { weight }) => sum + weight, 0);

export function withTasks(live: Found): Live {
  if (live.running === undefined) return UNCOUNTED;
  // A service runs more tasks than it desires during every deployment.
  return live.sizes.desired === 0 ? withStaying(live, live.running) : live;
}

export function withInstances(live: Found, instances: Instance[] | undefined): Live {
  if (!instances) return UNCOUNTED;
  const inService = instances.filter(({ isInService }) => isInService);
  const ready = inService.filter(({ isHealthy }) => isHealthy);
  const counted = { ...live, running: capacityOf(ready), hasUnready: ready.length < instances.length };
  // Above a desired size of 0, an instance that is not protected may be one that a refresh or a scale-in is about to end.
  const staying = live.sizes.desired === 0 ? inService : inService.filter(({ isProtected }) => isProtected);
  // AWS meets a size with whole instances. If it could spare none of them, their weights only overshoot the size.
  const lightest = Math.min(...staying.map(({ weight }) => weight));
  const hasSpare = capacityOf(staying) - lightest >= live.sizes.desired;
  return withStaying(counted, hasSpare ? capacityOf(staying) : 0);
}

function withStaying(live: Found, desired: number): Found {
  return desired > live.sizes.desired
    ? { ...live, sizes: { ...live.sizes, desired }, desiredInAws: live.sizes.desired }
    : live;
}
