// Finds the stored resources that a new one may be under another name: those with the same inputs apart from their names
// and tags, and those with the same logical name under another parent.
import { kinds } from "../catalog";
import { canonical } from "../kinds/props";
import { asLastDeclared, declaredGroups, quickStoredGroups } from "../match/groups";
import { hasRecord, readRecord } from "../model/program-record";
import { withoutPaths } from "../model/property-path";
import { isDefaultProvider, type Resource, type State, type StoredResource } from "../model/resource";
import { known, type PlannedSize } from "../model/sizes";
import { at, hasUnknown, isObject, once, type Props, remember } from "../model/values";
import type { Run } from "../run";

/** Stored resources that are alike. A finder gives the same list each time, so that work on it is done only once. */
export type Lookalikes = StoredResource[];

export function twinFinder(run: Run, state: State): (resource: Resource) => Lookalikes[] {
  const index = once(() => indexOf(run, state));

  return (resource) => {
    const { type, name, props, provider } = resource;
    const { lookalikes, leftOutByType } = index();
    const providers = [provider?.urn ?? "", ...(provider?.aliases ?? [])].map(providerKey);
    const sizes = [undefined, declaredGroups(run, resource)[0]?.sizes.desired];

    const keys = [nameKey(type, name)];
    for (const leftOut of leftOutByType.get(type)?.values() ?? []) {
      const inputs = inputsKey(props, leftOut);
      keys.push(...providers.flatMap((own) => sizes.map((size) => likenessKey(type, own, size, leftOut, inputs))));
    }
    return [...new Set(keys)].map((key) => lookalikes.get(key)).filter((found) => found !== undefined);
  };
}

const nameKey = (type: string, name: string) => JSON.stringify([type, name]);

/** The same inputs under another provider are the same pool in another region or account. */
const providerKey = (urn: string) => (isDefaultProvider(urn) ? "default" : urn);

const likenessKey = (type: string, provider: string, size: PlannedSize, leftOut: string[], inputs: string) =>
  JSON.stringify([type, provider, size, leftOut, inputs]);

/** The desired size that the last program stated. Undefined if a refresh or the transform may have stored the live one. */
function sizeLastSaid(run: Run, stored: StoredResource): number | undefined {
  const { desired } = readRecord(stored.ignoreChanges).latest;
  if (typeof desired === "number") return desired;
  const [group] = quickStoredGroups(run, stored);
  const input = group && known(asLastDeclared(run, group).sizes.desired);
  return input === group?.sizes.desired || hasRecord(stored.ignoreChanges) ? undefined : input;
}

function indexOf(run: Run, state: State) {
  const lookalikes = new Map<string, Lookalikes>();
  // A stored secret cannot be compared, so the resources of one type can differ in the paths that are left out.
  const leftOutByType = new Map<string, Map<string, string[]>>();
  for (const stored of state.resources.values()) {
    const { type, name, inputs, secretPaths, providerUrn = "" } = stored;
    const kind = kinds.get(type);
    if (!kind?.ownsGroups) continue;

    const namesAndTags = [kind.nameKey, `${kind.nameKey}Prefix`, "tags", "tagsAll"];
    const sizePaths = quickStoredGroups(run, stored).map(({ rules }) => rules.paths.desired);
    const secretInputs = secretPaths.filter((path) => hasUnknown(at(inputs, path)));
    const leftOut = [...new Set([...namesAndTags, ...sizePaths, ...secretInputs])].sort();
    remember(leftOutByType, type, () => new Map<string, string[]>()).set(leftOut.join(), leftOut);

    const size = sizeLastSaid(run, stored);
    const likeness = likenessKey(type, providerKey(providerUrn), size, leftOut, inputsKey(inputs, leftOut));
    for (const key of [nameKey(type, name), likeness]) remember(lookalikes, key, () => []).push(stored);
  }
  return { lookalikes, leftOutByType };
}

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
