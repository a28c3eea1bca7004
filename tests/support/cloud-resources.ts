// The write side of the stand-in AWS, which both test providers call. It knows nothing of diffs: it does as it is told.
import { randomBytes } from "node:crypto";
import { CloudModel, instancesOf, nodeGroupStatus, running } from "./cloud-model";
import { stackFacts, templateGroups } from "./cloud-templates";

export const suffix = (seed = randomBytes(4)) => Buffer.from(seed).toString("hex").slice(0, 7);
export const defined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

const servicePath = (cluster, name) => `service/${cluster?.split("/").at(-1) || "default"}/${name}`;

/** For each service: a new resource's id and ARN, and the Auto Scaling groups that it brings. */
const services = {
  eks: ({ cluster, name, sizes }, arn) => ({
    id: `${cluster}:${name}`,
    arn: arn(`nodegroup/${cluster}/${name}/0`),
    groups: [
      { name: `eks-${name}-${suffix()}`, tags: { "eks:cluster-name": cluster, "eks:nodegroup-name": name }, sizes },
    ],
  }),
  autoscaling: ({ name, sizes }, arn) => ({
    id: name,
    arn: arn(`autoScalingGroup:0:autoScalingGroupName/${name}`),
    groups: [{ name, sizes }],
  }),
  cloudformation: (call, arn) => ({
    id: arn(`stack/${call.name}/0`),
    arn: arn(`stack/${call.name}/0`),
    groups: templateGroups(call).map((group, index) => ({
      ...group,
      owner: index === 0 ? call.owner : `${call.owner}/${group.logicalId}`,
    })),
  }),
  // A service is a group without bounds that Auto Scaling does not list. A daemon has a task on each of ten hosts.
  ecs({ cluster, name, sizes = { desired: 10 } }, arn) {
    const path = servicePath(cluster, name);
    return {
      id: arn(path),
      arn: arn(path),
      groups: [{ name: path, hidden: true, sizes: { min: 0, max: 5000, ...sizes } }],
    };
  },
  "application-autoscaling": ({ name }, arn) => ({ id: name, arn: arn("scalable-target/0"), groups: [] }),
  iam: ({ name }, arn) => ({ id: name, arn: arn(`role/${name}`), groups: [] }),
  other: ({ name, owner }, arn) => ({ id: name || `${owner}-${suffix()}`, arn: arn(owner), groups: [] }),
};

const keyOf = ({ account, region, id }) => `${account}/${region}/${id}`;

export class CloudResources extends CloudModel {
  /** Every resource, by place and id. Its `props` are the provider's to fill. */
  resources = new Map();
  describeFails = false;
  /** Owners whose new groups AWS refuses. */
  failingCreates = new Set();
  /** Owners whose updates AWS refuses. */
  failingUpdates = new Set();
  /** Owners whose deletions AWS refuses. */
  failingDeletes = new Set();
  /** Owners whose new groups AWS makes, each with how much of such a group then runs. A create that waits fails. */
  failingStarts = new Map();
  /** Services that ECS still describes after their deletion, by place and name. */
  inactiveServices = new Set();
  /** As aws v6 does, getService leaves the status out. */
  hidesServiceStatus = false;
  /** How the provider says that a look-up has found nothing. */
  notFound = "couldn't find resource";
  /** The bounds of scalable targets, by place and id. */
  targets = new Map();
  /** CloudFormation templates, by URL. */
  templates = new Map();

  withTemplate = (call) => ({ ...call, template: call.url ? this.templates.get(call.url) : call.template });

  create(given) {
    const call = this.withTemplate(given);
    const { service = "other", account, region, owner, props } = call;
    const { id, arn, groups } = services[service](call, (rest) => `arn:aws:${service}:${region}:${account}:${rest}`);
    const key = keyOf({ ...call, id });
    if (groups.length > 0 && this.failingCreates.has(owner)) throw new Error("LimitExceeded: the quota is used up");
    if (service === "application-autoscaling") this.register(key, call.sizes);
    else if (this.resources.has(key)) throw new Error(`AlreadyExists: ${id}`);
    const start = { isStarting: call.returnsAtOnce, runsAtMost: this.failingStarts.get(owner) };
    const added = groups.map(({ sizes, ...group }) =>
      this.add({ account, region, owner, ...group, ...this.fit(sizes), ...start }),
    );
    this.resources.set(key, { arn, props, owner, groups: added, ...stackFacts(call) });
    const waitsInVain = added.length > 0 && start.runsAtMost !== undefined && !call.returnsAtOnce;
    return waitsInVain ? { id, failure: "timeout while waiting for the new group to run" } : { id };
  }

  update(given) {
    const call = this.withTemplate(given);
    const resource = this.resources.get(keyOf(call));
    if (!resource) throw new Error(`NotFound: ${call.id}`);
    if (this.failingUpdates.has(resource.owner)) throw new Error("Throttling: the rate is exceeded");
    if (call.upgrades) this.upgrade(resource.groups[0]);
    if (call.sizes && this.targets.has(keyOf(call))) this.register(keyOf(call), call.sizes);
    else if (call.sizes) this.resize(resource.groups[0], call.sizes);
    for (const { logicalId, sizes } of templateGroups(call)) {
      const group = resource.groups.find((it) => it.logicalId === logicalId);
      if (group) this.resize(group, sizes);
    }
    Object.assign(resource, { props: call.props, ...stackFacts(call) });
    const instances = resource.groups[0] && !resource.groups[0].hidden ? instancesOf(resource.groups[0]) : [];
    const capacity = instances.reduce((sum, { WeightedCapacity = 1 }) => sum + WeightedCapacity, 0);
    return { id: call.id, instances: instances.length, capacity };
  }

  /** Creates or changes a scalable target, and moves its service inside the bounds. */
  register(key, { min, max }) {
    const service = this.groups.get(key);
    if (service && !this.sent.has(service.owner)) this.sent.set(service.owner, { min, max });
    if (min > max) throw new Error("ValidationException: the min is above the max");
    this.targets.set(key, { min, max });
    if (service) this.resize(service, { desired: Math.min(Math.max(service.desired, min), max) });
  }

  /** Undefined for a resource that does not exist. A node group's sizes are EKS's, which can lag. */
  read(call) {
    const { arn, props, groups, stack } = this.resources.get(keyOf(call)) ?? {};
    if (!groups?.every((group) => this.groups.has(group.key))) return undefined;
    const { name, min, max, desired } = {
      ...groups[0],
      ...groups[0]?.eks,
      ...(groups.length === 0 && this.targets.get(keyOf(call))),
    };
    const ofNodeGroup = groups[0] && { groupName: name, status: nodeGroupStatus(groups[0]) };
    return { id: call.id, region: call.region, arn, props, stack, ...ofNodeGroup, sizes: { min, max, desired } };
  }

  /** What the console shows of a CloudFormation stack, and can change. */
  stackOf(owner) {
    return [...this.resources.values()].find((resource) => resource.owner === owner).stack;
  }

  /** The provider's own look at an Auto Scaling group, a node group or a service. `describeFails` makes AWS refuse it. */
  describe({ account, region, service, cluster, name }) {
    if (this.describeFails) throw new Error("AccessDenied: SECRET-echo");
    if (service === "eks") {
      const nodeGroup = this.read({ account, region, id: `${cluster}:${name}` });
      if (!nodeGroup) throw new Error(this.notFound);
      return nodeGroup;
    }
    const key = `${account}/${region}/${cluster ? servicePath(cluster, name) : name}`;
    const inactive = this.inactiveServices.has(key) ? { status: "INACTIVE", desired: 0 } : undefined;
    const group = this.groups.get(key) ?? inactive;
    if (!group) throw new Error(this.notFound);
    const { min, max, desired, status = "ACTIVE" } = group;
    const arn = `arn:aws:autoscaling:${region}:${account}:${name}`;
    const instances = group.hidden ? running(group) : instancesOf(group).length;
    return { id: name, arn, sizes: { min, max, desired }, instances, status: this.hidesServiceStatus ? "" : status };
  }

  delete(call) {
    if (this.failingDeletes.has(this.resources.get(keyOf(call))?.owner)) throw new Error("ResourceInUse: try later");
    for (const group of this.resources.get(keyOf(call))?.groups ?? []) {
      this.remove(group);
      if (group.name.startsWith("service/")) this.inactiveServices.add(group.key);
    }
    this.resources.delete(keyOf(call));
    this.targets.delete(keyOf(call));
  }

  deleteInConsole(owner) {
    const group = this.of(owner);
    const [key] = [...this.resources].find(([, resource]) => resource.groups.includes(group));
    const { account, region } = group;
    this.delete({ account, region, id: key.slice(`${account}/${region}/`.length) });
  }

  /** Gives a function that puts back all that AWS holds now. */
  snapshot() {
    const { groups, resources, targets, inactiveServices } = this;
    const saved = structuredClone({ groups, resources, targets, inactiveServices });
    return () => Object.assign(this, structuredClone(saved));
  }
}
