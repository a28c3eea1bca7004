// Finds groups by their locators. Look-ups made in the same tick share calls.
import type { AwsPlace, Locator } from "../model/locator";
import { remember } from "../model/values";
import type { Connection, LiveGroup } from "./connection";

const NAMES_PER_CALL = 100;
const VALUES_PER_FILTER = 5;
const [SERVICES_PER_CALL, TARGETS_PER_CALL] = [10, 50];
/** `up` shows new groups one at a time. After this many look-ups, one listing of so many pages answers for the rest. */
const [SINGLE_LOOKS, LISTING_PAGES] = [3, 5];

type Tags = Record<string, string>;

/** Collects the items of one tick, up to `size` different keys, and gives each caller the result for its whole batch. */
function batched<T, R>(size: number, keyOf: (item: T) => unknown, load: (items: T[]) => Promise<R>) {
  let last: { items: T[]; result: Promise<R> };
  const open = new Map<unknown, typeof last>();
  return (item: T): Promise<R> => {
    const batch = remember(open, keyOf(item), () => {
      if (open.size % size > 0) return last;
      const items: T[] = [];
      return (last = { items, result: new Promise(setImmediate).then(() => (open.clear(), load(items))) });
    });
    batch.items.push(item);
    return batch.result;
  };
}

const tagsOf = (locator: Locator): Tags =>
  locator.service === "eks"
    ? { "eks:cluster-name": locator.clusterName, "eks:nodegroup-name": locator.nodegroupName }
    : (locator.service === "autoscaling" && locator.tags) || {};

const hasTags = (group: LiveGroup, tags: Tags) =>
  Object.entries(tags).every(([key, value]) => group.tags[key] === value);

const largest = (groups: LiveGroup[]) => groups.sort((a, b) => b.sizes.desired - a.sizes.desired)[0];

export function finderFor(connection: Connection) {
  const named = batched(NAMES_PER_CALL, String, (names: string[]) =>
    connection.describeGroups({ AutoScalingGroupNames: [...new Set(names)] }),
  );
  const byName = async (name?: string) => (name ? (await named(name)).find((group) => group.name === name) : undefined);

  // One query for five clusters or CloudFormation stacks, narrowed by the other tag while its values fit in a filter.
  const tagged = new Map<string, (tags: Tags) => Promise<LiveGroup[]>>();
  const query = (wanted: Tags[]) => {
    const keys = Object.keys(wanted[0] ?? {});
    const filters = keys.map((key) => ({ Name: `tag:${key}`, Values: [...new Set(wanted.map((t) => t[key] ?? ""))] }));
    return connection.describeGroups({ Filters: filters.filter(({ Values }) => Values.length <= VALUES_PER_FILTER) });
  };
  const byTags = async (tags: Tags, except: string[] = []) => {
    if (Object.keys(tags).length === 0) return undefined;
    const find = remember(tagged, Object.keys(tags).join(), () =>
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
  async function isAbsent(locator: Locator, newness: AwsPlace["newness"]): Promise<boolean> {
    if (newness === undefined || newness === "previewed" || ++looks <= SINGLE_LOOKS) return false;
    const [tags, cluster] = [tagsOf(locator), locator.service === "eks" ? locator.clusterName : undefined];
    const Filters = cluster ? [{ Name: "tag:eks:cluster-name", Values: [cluster] }] : [];
    const all = await remember(listings, cluster, () =>
      connection.describeGroups({ Filters }, LISTING_PAGES).catch(() => undefined),
    );
    if (!all) return newness === "auto-named";
    return !all.some((group) => (Object.keys(tags).length > 0 ? hasTags(group, tags) : group.name === locator.name));
  }

  return async ({ locator, newness }: AwsPlace): Promise<LiveGroup | undefined> => {
    if (locator.service === "ecs") return byService(locator);
    const { stackPrefix, except } = locator.service === "autoscaling" ? locator : {};
    if (stackPrefix) return newness ? undefined : byStack(stackPrefix);
    if (await isAbsent(locator, newness)) return undefined;
    const [first, tags] = [await byName(locator.name), tagsOf(locator)];
    if (first && hasTags({ ...first, tags: { ...tags, ...first.tags } }, tags)) return first;
    const second = await byTags(tags, except);
    if (second || newness || locator.service !== "eks") return second;
    // A node group is taken for gone only when EKS says so too.
    const own = await connection.describeNodeGroup({
      clusterName: locator.clusterName,
      nodegroupName: locator.nodegroupName,
    });
    return (await byName(own?.name)) ?? own;
  };
}
