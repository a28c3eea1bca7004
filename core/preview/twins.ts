// Finds the stored resources that a new one may be under another name: those with the same inputs apart from their names
// and tags, and those with the same logical name under another parent.
import { kinds } from "../catalog";
import type { Kind } from "../kinds/kind";
import { canonical } from "../kinds/props";
import { asLastDeclared, declaredGroups, quickStoredGroups } from "../match/groups";
import { hasRecord, readRecord } from "../model/program-record";
import { withoutPaths } from "../model/property-path";
import { isDefaultProvider, type Resource, type State, type StoredResource } from "../model/resource";
import { known } from "../model/sizes";
import { at, hasUnknown, isObject, once, type Props, remember } from "../model/values";
import type { Run } from "../run";

/** The stored resources of one type that are compared without the same paths, by what is left of their inputs. */
interface Shelf {
  leftOut: string[];
  byInputs: Map<string, StoredResource[]>;
}

export function twinFinder(run: Run, state: State): (resource: Resource) => StoredResource[] {
  const index = once(() => indexOf(run, state));

  return (resource) => {
    const { type, name, props, provider } = resource;
    const { byName, shelvesByType } = index();
    const shelves = [...(shelvesByType.get(type)?.values() ?? [])];
    const alike = shelves.flatMap(({ leftOut, byInputs }) => byInputs.get(inputsKey(props, leftOut)) ?? []);
    const [group] = declaredGroups(run, resource);
    const hasSameSize = (stored: StoredResource) =>
      [undefined, group?.sizes.desired].includes(sizeLastSaid(run, stored));
    // The same inputs under another provider are the same pool in another region or account.
    const own = [provider?.urn ?? "", ...(provider?.aliases ?? [])];
    const hasSameProvider = ({ providerUrn = "" }: StoredResource) =>
      own.includes(providerUrn) || (isDefaultProvider(providerUrn) && own.some(isDefaultProvider));
    return [
      ...new Set([...(byName.get(`${type} ${name}`) ?? []), ...alike.filter(hasSameProvider).filter(hasSameSize)]),
    ];
  };
}

/** Undefined where the stored input may be no size of the program's: a refresh, or the transform, stores the live one. */
function sizeLastSaid(run: Run, stored: StoredResource): number | undefined {
  const { desired } = readRecord(stored.ignoreChanges).latest;
  if (typeof desired === "number") return desired;
  const [group] = quickStoredGroups(run, stored);
  const input = group && known(asLastDeclared(run, group).sizes.desired);
  return input === group?.sizes.desired || hasRecord(stored.ignoreChanges) ? undefined : input;
}

function indexOf(run: Run, state: State) {
  const byName = new Map<string, StoredResource[]>();
  const shelvesByType = new Map<string, Map<string, Shelf>>();
  for (const stored of state.resources.values()) {
    const { type, name, inputs, secretPaths } = stored;
    const kind = kinds.get(type);
    if (!kind?.ownsGroups) continue;
    remember(byName, `${type} ${name}`, () => []).push(stored);

    const sizePaths = quickStoredGroups(run, stored).map(({ rules }) => rules.paths.desired);
    const secretInputs = secretPaths.filter((path) => hasUnknown(at(inputs, path)));
    const leftOut = [...new Set([...namesAndTags(kind), ...sizePaths, ...secretInputs])].sort();
    const shelves = remember(shelvesByType, type, () => new Map<string, Shelf>());
    const shelf = remember(shelves, leftOut.join(), (): Shelf => ({ leftOut, byInputs: new Map() }));
    remember(shelf.byInputs, inputsKey(inputs, leftOut), () => []).push(stored);
  }
  return { byName, shelvesByType };
}

export const namesAndTags = ({ nameKey }: Kind): string[] => [nameKey, `${nameKey}Prefix`, "tags", "tagsAll"];

export const inputsKey = (inputs: Props, leftOut: string[]): string =>
  canonical(loosely(withoutPaths(inputs, leftOut)));

/** A refresh can reorder a list, and store an empty value for one that was left out. */
function loosely(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => canonical(loosely(item))).sort() : undefined;
  if (!isObject(value)) return value || undefined;
  const entries = Object.entries(value).map(([key, item]) => [key, loosely(item)]);
  const stated = entries.filter(([, item]) => item !== undefined);
  return stated.length > 0 ? Object.fromEntries(stated) : undefined;
}
