// Finds groups by their locators. Look-ups made in the same tick share calls.
import type { Locator } from "../model/locator";
import { remember } from "../model/values";
import type { Connection, LiveGroup } from "./connection";

const NAMES_PER_CALL = 100;
/** AWS does not state how many values a filter takes, so this stays low. */
const VALUES_PER_FILTER = 5;

type Tags = Record<string, string>;

/** Collects the items of one tick, and gives each caller the result for its whole batch. */
function batched<T, R>(size: number, load: (items: T[]) => Promise<R>): (item: T) => Promise<R> {
  let open: { items: T[]; result: Promise<R> } | undefined;
  return (item) => {
    if (!open || open.items.length >= size) {
      const items: T[] = [];
      const result = new Promise(setImmediate).then(() => {
        if (open?.items === items) open = undefined;
        return load(items);
      });
      open = { items, result };
    }
    open.items.push(item);
    return open.result;
  };
}

export function finderFor(connection: Connection) {
  const named = batched(NAMES_PER_CALL, (names: string[]) =>
    connection.describeGroups({ AutoScalingGroupNames: [...new Set(names)] }),
  );
  const byName = async (name: string) => (await named(name)).find((group) => group.name === name);

  // One query for each cluster or CloudFormation stack, narrowed by the other tag while its values fit in a filter.
  const tagged = new Map<string, (tags: Tags) => Promise<LiveGroup[]>>();
  const query = (wanted: Tags[]) => {
    const keys = Object.keys(wanted[0] ?? {});
    const filters = keys.map((key) => ({ Name: `tag:${key}`, Values: [...new Set(wanted.map((t) => t[key] ?? ""))] }));
    return connection.describeGroups({ Filters: filters.filter(({ Values }) => Values.length <= VALUES_PER_FILTER) });
  };
  const byTags = async (tags: Tags) => {
    const family = JSON.stringify([Object.keys(tags), Object.values(tags)[0]]);
    const groups = await remember(tagged, family, () => batched(Infinity, query))(tags);
    return groups
      .filter((group) => Object.entries(tags).every(([key, value]) => group.tags[key] === value))
      .sort((a, b) => b.sizes.desired - a.sizes.desired)[0];
  };

  const byNameOrTags = async (name: string | undefined, tags: Tags = {}) => {
    const first = name ? await byName(name) : undefined;
    if (first && Object.entries(tags).every(([key, value]) => (first.tags[key] ?? value) === value)) return first;
    return Object.keys(tags).length > 0 ? byTags(tags) : undefined;
  };

  return async (locator: Locator, presumedNew = false): Promise<LiveGroup | undefined> => {
    switch (locator.service) {
      case "autoscaling":
        return byNameOrTags(locator.name, locator.tags);
      case "eks": {
        const { name, clusterName, nodegroupName } = locator;
        const backing = await byNameOrTags(name, {
          "eks:cluster-name": clusterName,
          "eks:nodegroup-name": nodegroupName,
        });
        if (backing || presumedNew) return backing;
        // A node group is taken for gone only when EKS says so too.
        const own = await connection.describeNodeGroup({ clusterName, nodegroupName });
        return (await byNameOrTags(own?.name)) ?? own;
      }
    }
  };
}
