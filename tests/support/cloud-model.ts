// What the stand-in AWS holds, and AWS's own rules for resizing a group.
export const ACCOUNT = "111111111111";
export const REGION = "us-east-1";

export class CloudModel {
  /** Auto Scaling groups. `owner` is the logical name of the Pulumi resource that made one. */
  groups = new Map();
  /** The first resize of each owner since it was last scaled. */
  sent = new Map();
  /** The lowest capacity that each owner has passed through since it was last scaled. */
  lowest = new Map();
  /** The owners whose nodes an upgrade or an instance refresh has rolled, each with the settings that applied to that. */
  rolled = new Map();
  /** The size to which the autoscaler takes each of these owners while it is upgraded. */
  growthInUpgrade = new Map();

  add({ account = ACCOUNT, region = REGION, tags = {}, owner = undefined, ...group }) {
    const key = `${account}/${region}/${group.name}`;
    if (this.groups.has(key)) throw new Error(`AlreadyExists: ${group.name}`);
    const added = { account, region, tags, owner: owner ?? group.name, key, ...group };
    this.groups.set(key, added);
    return added;
  }

  remove(group) {
    this.groups.delete(group.key);
    this.watch(group.owner);
  }

  /** The sizes that a request leaves: a desired size must fit the bounds, and without one they clamp the current one. */
  fit(request, current = { desired: 0 }) {
    const { min, max } = { ...current, ...request };
    if (min > max || request.desired < min || request.desired > max) {
      throw new Error("ValidationError: sizes are out of bounds");
    }
    return { ...request, desired: request.desired ?? Math.min(Math.max(current.desired, min), max) };
  }

  resize(group, request) {
    if (!this.sent.has(group.owner)) this.sent.set(group.owner, request);
    Object.assign(group, this.fit(request, group), { eks: undefined });
    this.watch(group.owner);
  }

  upgrade({ owner, own }) {
    this.rolled.set(owner, own?.updateConfig);
    if (this.growthInUpgrade.has(owner)) this.scale(owner, this.growthInUpgrade.get(owner));
  }

  /** An autoscaler at work. `eks` gives the figures that DescribeNodegroup still reports, when it lags. */
  scale(owner, desired, rest = {}) {
    Object.assign(this.of(owner), { desired, ...rest });
    this.lowest.set(owner, desired);
    this.sent.delete(owner);
  }

  of(owner) {
    return [...this.groups.values()].findLast((group) => group.owner === owner);
  }

  /** During a replacement, and after one that has failed, an owner has several groups. The oldest comes first. */
  allOf(owner) {
    return [...this.groups.values()].filter((group) => group.owner === owner);
  }

  /** The most that any one group of the owner runs. */
  runs(owner) {
    return Math.max(0, ...this.allOf(owner).map(running));
  }

  /** What has failed to start comes up after all. */
  comeUp(owner) {
    for (const group of this.allOf(owner)) group.runsAtMost = undefined;
  }

  /** The nodes of a failed node group join after all. EKS goes on saying that it has failed. */
  joinLate(owner) {
    for (const group of this.allOf(owner)) {
      if (group.runsAtMost !== undefined) Object.assign(group, { runsAtMost: undefined, eksStatus: "CREATE_FAILED" });
    }
  }

  size(owner) {
    return this.of(owner)?.desired;
  }

  /** Time passes, and what has been created starts to run. */
  settle() {
    for (const group of this.groups.values()) group.isStarting = false;
  }

  watch(owner) {
    if (!this.lowest.has(owner)) return;
    this.lowest.set(owner, Math.min(this.lowest.get(owner), this.runs(owner)));
  }
}

/** What a group runs: nothing while it starts, and otherwise at least its instances that are protected from scale-in. */
export const running = ({ desired, isStarting, protectedCount = 0, runsAtMost = Infinity }) =>
  isStarting ? 0 : Math.min(Math.max(desired, protectedCount), runsAtMost);

export const nodeGroupStatus = ({ runsAtMost, eksStatus }) =>
  eksStatus ?? (runsAtMost === undefined ? "ACTIVE" : "CREATE_FAILED");

/**
 * With `weights`, each instance has the first weight, so that the sum can overshoot the size. `instanceState` overrides
 * what AWS says of each.
 */
export function instancesOf(group) {
  const [weight = 1] = Object.values(group.weights ?? {});
  // A node group's instances are in service whether or not they have joined the cluster, unless EC2 cannot launch them.
  const launchesAll = group.tags?.["eks:nodegroup-name"] && !group.failsToLaunch;
  const inService = running(launchesAll ? { ...group, runsAtMost: undefined } : group);
  return Array.from({ length: Math.ceil(inService / weight) }, (_, index) => ({
    InstanceId: `i-${index}`,
    HealthStatus: "Healthy",
    LifecycleState: "InService",
    ProtectedFromScaleIn: index < (group.protectedCount ?? 0),
    WeightedCapacity: group.weights && weight,
    ...group.instanceState,
  }));
}

/** The sizes that the EKS API gives for the node group behind an Auto Scaling group. */
export function scalingConfig(group) {
  const { min, max, desired } = { ...group, ...group.eks };
  return { minSize: min, maxSize: max, desiredSize: desired };
}
