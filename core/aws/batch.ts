// Lets the look-ups that are made in one tick share calls.
import { setImmediate as nextTick } from "node:timers/promises";

interface Batch<Item, Result> {
  items: Item[];
  result: Promise<Result>;
}

/** Collects the items of one tick, up to `size` different keys, and gives each caller the result for its whole batch. */
export function batched<Item, Result>(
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
