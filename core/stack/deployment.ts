// Reads an exported deployment.
import { logicalName, type State, type StoredResource } from "../model/resource";
import { isSecret, secretPathsIn } from "../model/secret-paths";
import { at, isObject, listOf, type Props, remember, structured, textOf, UNKNOWN } from "../model/values";

/** A state can be very large, so props are kept only for the types that `isWanted`, and what their inputs come from. */
export function toState(
  exported: unknown,
  stack: string | undefined,
  isWanted: (type: string) => boolean,
  secrets: "encrypted" | "decrypted" = "decrypted",
): State {
  // An old CLI prints null for a stack that was never deployed.
  const deployment = isObject(exported) && exported.deployment === null ? {} : at(exported, "deployment");
  if (!isObject(deployment) || !Array.isArray(deployment.resources ?? []))
    throw new Error("`pulumi stack export` did not print a deployment");
  const [, projectName, stackName] = stack?.split("/") ?? [];
  const state: State = { resources: new Map(), byType: new Map(), lookedUp: [] };
  const entries = listOf(deployment.resources).filter(isObject);
  const kept = urnsWithProps(entries, isWanted);
  const operations = listOf(deployment.pending_operations).filter((operation) => at(operation, "type") === "deleting");
  const deletions = new Set(operations.map((operation) => at(operation, "resource.urn")));
  const byUrn = new Map<string, StoredResource[]>();
  for (const entry of entries) {
    const stored = toStored(entry, kept.has(entry.urn), secrets === "decrypted");
    stored.isBeingDeleted = deletions.has(stored.urn);
    if (!stored.urn.startsWith(stack ? `urn:pulumi:${stackName}::${projectName}::` : "urn:pulumi:"))
      throw new Error("it is another stack's");
    if (entry.external) state.lookedUp.push(stored);
    else remember(byUrn, stored.urn, () => []).push(stored);
  }
  for (const stored of [...byUrn.values()].flatMap(newestOf)) {
    state.resources.set(stored.urn, stored);
    remember(state.byType, stored.type, () => []).push(stored);
  }
  return state;
}

/** Of the resources of one URN, the newest, with the others as its leftovers. */
function newestOf(namesakes: StoredResource[]): StoredResource[] {
  namesakes.sort((one, other) => Number(one.isLeftover) - Number(other.isLeftover));
  for (const [index, stored] of namesakes.entries()) stored.leftovers = namesakes.slice(index + 1);
  return namesakes.slice(0, 1);
}

function urnsWithProps(entries: Props[], isWanted: (type: string) => boolean): Set<unknown> {
  const urns = new Set<unknown>();
  // A state lists each resource after all that it depends on.
  for (const entry of [...entries].reverse()) {
    if (!isWanted(textOf(entry.type) ?? "") && !urns.has(entry.urn)) continue;
    const sources = Object.values(isObject(entry.propertyDependencies) ? entry.propertyDependencies : {}).flat();
    for (const urn of [entry.urn, entry.replaceWith, entry.deletedWith, sources].flat()) urns.add(urn);
  }
  return urns;
}

function toStored(entry: Props, keepsProps: boolean, reveals: boolean): StoredResource {
  const urn = textOf(entry.urn) ?? "";
  const type = textOf(entry.type) ?? "";
  const id = textOf(entry.id);
  const props = (key: string) => (keepsProps ? (asPlainProps(entry[key] ?? {}, reveals) as Props) : {});
  const texts = (...values: unknown[]) => values.flat().filter((value) => typeof value === "string");
  const providerUrn = textOf(entry.provider)?.replace(/::[^:]*$/, "");
  return {
    urn,
    type,
    id,
    providerUrn,
    parent: textOf(entry.parent),
    name: logicalName(urn),
    importId: textOf(entry.importID),
    created: textOf(entry.created),
    modified: textOf(entry.modified),
    inputs: props("inputs"),
    outputs: { id, ...props("outputs") },
    defaults: at(entry, "inputs.__defaults") as unknown[] | undefined,
    secretPaths: keepsProps ? [...secretPathsIn(entry.inputs), ...secretPathsIn(entry.outputs)] : [],
    envMappings: at(entry, "inputs.__internal.envVarMappings") as StoredResource["envMappings"],
    dependencies: texts(entry.dependencies, entry.parent, providerUrn),
    propertyDependencies: (entry.propertyDependencies ?? {}) as StoredResource["propertyDependencies"],
    replacedWith: texts(entry.replaceWith, entry.deletedWith),
    ignoreChanges: texts(entry.ignoreChanges),
    replaceOnChanges: texts(entry.replaceOnChanges),
    hasTrigger: at(entry, "replacementTrigger") !== undefined,
    tainted: entry.taint === true,
    awaitsReplacement: entry.pendingReplacement === true,
    leftovers: [],
    isLeftover: entry.delete === true,
    isBeingDeleted: false,
    retainOnDelete: entry.retainOnDelete === true,
    failed: listOf(entry.initErrors).length > 0,
  };
}

/** Gives the shape that the engine shows a policy: no `__` keys. A secret that is still encrypted is unknown. */
function asPlainProps(value: unknown, reveals: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => asPlainProps(item, reveals));
  if (!isObject(value)) return value;
  if (isSecret(value)) {
    return reveals && value.plaintext !== undefined ? asPlainProps(structured(value.plaintext), true) : UNKNOWN;
  }
  const entries = Object.entries(value).filter(([key]) => !key.startsWith("__"));
  return Object.fromEntries(entries.map(([key, item]) => [key, asPlainProps(item, reveals)]));
}
