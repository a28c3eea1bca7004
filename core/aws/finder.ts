// Finds groups by their locators. Look-ups made in the same tick share calls.
import { setImmediate as nextTick } from "node:timers/promises";
import type { AwsPlace, Locator, PresumedNew } from "../model/locator";
import { remember } from "../model/values";
import type { Instance, LiveGroup } from "./calls";
import type { Connection } from "./connection";

const NAMES_PER_CALL = 100;
const VALUES_PER_FILTER = 5;
const SERVICES_PER_CALL = 10;
const TARGETS_PER_CALL = 50;
/** `up` shows new groups one at a time. After this many look-ups, one listing of so many pages answers for the rest. */
const SINGLE_LOOKS = 3;
const LISTING_PAGES = 5;

type Tags = Record<string, string>;

function identifyingTags(locator: Locator): Tags {
  if (locator.service === "autoscaling") return locator.tags ?? {};
  if (locator.service === "ecs") return {};
  return { "eks:cluster-name": locator.clusterName, "eks:nodegroup-name": locator.nodegroupName };
}

const hasTags = (group: LiveGroup, tags: Tags) =>
  Object.entries(tags).every(([key, value]) => group.tags[key] === value);

/** A tag that the group lacks says nothing against it. */
const hasOtherTags = (group: LiveGroup, tags: Tags) =>
  Object.entries(tags).some(([key, value]) => key in group.tags && group.tags[key] !== value);

const largest = (groups: LiveGroup[]) => groups.sort((a, b) => b.sizes.desired - a.sizes.desired)[0];

export function finderFor(connection: Connection) {
  function lookupByName(extra: { IncludeInstances?: true }) {
    const describe = batched(NAMES_PER_CALL, String, (names: string[]) =>
      connection.describeGroups({ AutoScalingGroupNames: [...new Set(names)], ...extra }),
    );
    return async (name?: string) => (name ? (await describe(name)).find((group) => group.name === name) : undefined);
  }
  const byName = lookupByName({});
  const withInstances = lookupByName({ IncludeInstances: true });

  // One query for five clusters or CloudFormation stacks, narrowed by the other tag while its values fit in a filter.
  const tagQueries = new Map<string, (tags: Tags) => Promise<LiveGroup[]>>();
  const query = (wanted: Tags[]) => {
    const keys = Object.keys(wanted[0] ?? {});
    const filters = keys.map((key) => ({ Name: `tag:${key}`, Values: [...new Set(wanted.map((t) => t[key] ?? ""))] }));
    return connection.describeGroups({ Filters: filters.filter(({ Values }) => Values.length <= VALUES_PER_FILTER) });
  };
  const byTags = async (tags: Tags, except: string[] = []) => {
    if (Object.keys(tags).length === 0) return undefined;
    const find = remember(tagQueries, Object.keys(tags).join(), () =>
      batched(VALUES_PER_FILTER, (it: Tags) => Object.values(it)[0], query),
    );
    const isMeant = (group: LiveGroup) =>
      hasTags(group, tags) && !except.includes(group.tags["aws:cloudformation:logical-id"] ?? "");
    return largest((await find(tags)).filter(isMeant));
  };

  // No filter takes a prefix.
  const everything = batched(
    1,
    () => 0,
    () => connection.describeGroups({ Filters: [] }),
  );
  const byStack = async (prefix: string) =>
    largest((await everything(prefix)).filter(({ tags }) => tags["aws:cloudformation:stack-name"]?.startsWith(prefix)));

  const clusters = new Map<string, (name: string) => Promise<LiveGroup[]>>();
  const targets = batched(TARGETS_PER_CALL, String, (ids: string[]) => connection.describeTargets([...new Set(ids)]));
  async function byService({ clusterName, serviceName, withTarget }: Locator & { service: "ecs" }) {
    const inCluster = remember(clusters, clusterName, () =>
      batched(SERVICES_PER_CALL, String, (names: string[]) =>
        connection.describeServices(clusterName, [...new Set(names)]),
      ),
    );
    const id = `service/${clusterName}/${serviceName}`;
    const [services, bounds] = await Promise.all([inCluster(serviceName), withTarget && targets(id)]);
    const service = services.find(({ name }) => name === serviceName);
    return service && { ...service, sizes: { ...service.sizes, ...bounds?.get(id) } };
  }

  // What an import can adopt was there before the run, so a listing never goes stale.
  const listings = new Map<string | undefined, Promise<LiveGroup[] | undefined>>();
  let looks = 0;
  async function isAbsentFromListing(locator: Locator, { comesAlone, isAutoNamed }: PresumedNew): Promise<boolean> {
    if (!comesAlone) return false;
    looks += 1;
    if (looks <= SINGLE_LOOKS) return false;

    const cluster = locator.service === "eks" ? locator.clusterName : undefined;
    const Filters = cluster ? [{ Name: "tag:eks:cluster-name", Values: [cluster] }] : [];
    const list = () => connection.describeGroups({ Filters }, LISTING_PAGES).catch(() => undefined);
    const listing = await remember(listings, cluster, list);
    // In a region that is too large to list, an import under an automatic name is too unlikely to cost a call each.
    if (!listing) return isAutoNamed;
    const tags = identifyingTags(locator);
    const isMeant = (group: LiveGroup) =>
      Object.keys(tags).length > 0 ? hasTags(group, tags) : group.name === locator.name;
    return !listing.some(isMeant);
  }

  async function find({ locator, presumedNew }: AwsPlace): Promise<LiveGroup | undefined> {
    if (locator.service === "ecs") return byService(locator);
    const { stackPrefix, except } = locator.service === "autoscaling" ? locator : {};
    if (stackPrefix) return presumedNew ? undefined : byStack(stackPrefix);
    if (presumedNew && (await isAbsentFromListing(locator, presumedNew))) return undefined;

    const tags = identifyingTags(locator);
    const named = await byName(locator.name);
    if (named && !hasOtherTags(named, tags)) return named;
    const tagged = await byTags(tags, except);
    if (tagged || presumedNew) return tagged;
    if (locator.service !== "eks") return undefined;

    // A node group is taken for gone only when EKS says so too.
    const { clusterName, nodegroupName } = locator;
    const inEks = await connection.describeNodeGroup({ clusterName, nodegroupName });
    return (await byName(inEks?.name)) ?? inEks;
  }

  /** Undefined if AWS's reply leaves the instances out. */
  async function findInstances(place: AwsPlace): Promise<Instance[] | undefined> {
    const named = await withInstances(place.locator.name);
    if (named && !hasOtherTags(named, identifyingTags(place.locator))) return named.instances;
    const found = await find(place);
    // Only EKS shows a node group that has no Auto Scaling group: its creation has failed, or someone has deleted that.
    if (found?.eksStatus !== undefined) return [];
    return (await withInstances(found?.name))?.instances;
  }

  const hasTarget = async (resourceId: string) => (await targets(resourceId)).has(resourceId);

  return { find, findInstances, hasTarget };
}

interface Batch<Item, Result> {
  items: Item[];
  result: Promise<Result>;
}

/**
 * Collects the items of one tick, up to `size` different keys, and gives each caller the result for its whole batch.
 * DataLoader limits a batch by its items and not by their keys, which a filter on five clusters needs.
 */
function batched<Item, Result>(
  size: number,
  keyOf: (item: Item) => unknown,
  load: (items: Item[]) => Promise<Result>,
): (item: Item) => Promise<Result> {
  const batchesByKey = new Map<unknown, Batch<Item, Result>>();
  let newest: Batch<Item, Result> | undefined;

  async function loadSoon(items: Item[]): Promise<Result> {
    await nextTick();
    batchesByKey.clear();
    return load(items);
  }

  function batchWithRoom(): Batch<Item, Result> {
    const isFull = batchesByKey.size % size === 0;
    if (newest && !isFull) return newest;
    const items: Item[] = [];
    newest = { items, result: loadSoon(items) };
    return newest;
  }

  return (item) => {
    const key = keyOf(item);
    const batch = batchesByKey.get(key) ?? batchWithRoom();
    batchesByKey.set(key, batch);
    batch.items.push(item);
    return batch.result;
  };
}
