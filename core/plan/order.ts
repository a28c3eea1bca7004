// Works out what becomes of the old group in a replacement.
import type { Causes } from "./causes";
import type { PlannedGroup, StoredGroup } from "../match/groups";
import type { Replacement } from "../model/plan";
import type { Resource, State, StoredResource } from "../model/resource";
import { textOf } from "../model/values";
import type { Run } from "../run";

export const isAutoName = (name: unknown, owner: Resource) =>
  /^-[0-9a-f]{7}$/.test(textOf(name)?.replace(owner.name, "") ?? "");

/** "renewed" is an auto-name that already differs from the stored auto-name. */
type Naming = "automatic" | "renewed" | "same" | "changed";

/** A policy is not shown which inputs the provider filled in, so this goes by the state, the plan and the shape. */
function namingOf({ resource, kind: { nameKey }, planned }: PlannedGroup, stored?: StoredGroup): Naming {
  const name = resource.props[nameKey];
  // The inputs hold an old auto-name until the engine checks them again, which a preview's plan shows.
  if (name === undefined || (planned.fate === "created" && planned.props[nameKey] !== name)) return "automatic";
  if (!stored) return isAutoName(name, resource) ? "automatic" : "same";
  const old = stored.resource.outputs[nameKey];
  // A remediation strips the list that marks an auto-name, and leaves only its shape.
  const wasAuto = stored.resource.defaults?.includes(nameKey) ?? isAutoName(old, resource);
  if (name === old) return wasAuto && planned.fate !== "created" ? "automatic" : "same";
  if (!isAutoName(name, resource)) return "changed";
  // The bridge keeps a name that the program drops, so only a group that had a prefix gets a first auto-name.
  return wasAuto ? "renewed" : stored.resource.inputs[nameKey] === undefined ? "automatic" : "changed";
}

export function orderOf(
  run: Run,
  group: PlannedGroup,
  stored: StoredGroup | undefined,
  causes: Causes,
): Replacement["order"] {
  const [{ resource, kind }, naming] = [group, namingOf(group, stored)];
  const { forced, byProvider, byEngine, hidden, doubtful } = causes;
  const moves = [...byProvider, ...byEngine].some((cause) => cause === "region" || cause === kind.scopeKey);
  const creating = naming === "same" && !moves ? "name-taken" : "create-first";
  if (stored?.resource.retainOnDelete || stored?.isRetained) return creating === "name-taken" ? creating : "retained";
  // Only --replace, a taint and an earlier deletion give a new auto-name before the provider's diff.
  const isRecreated = naming === "renewed" && forced.length === 0 && run.cli.flags().command !== "unknown";
  if (causes.cascades || isRecreated) return "deleted-with-dependency";
  // A replacement with no known cause is taken for the provider's, which is the graver case.
  const isProviders =
    forced.length === 0 && (byProvider.length + hidden.length > 0 || byEngine.length + doubtful.length === 0);
  // The bridge deletes first for any explicit name, even a changed one.
  const providerDeletes = !kind.bridged || (isProviders && (naming === "same" || naming === "changed"));
  return (resource.deleteBeforeReplace ?? providerDeletes) ? "delete-first" : creating;
}

/** The resources that a preview replaces, with their planned outputs, by their stored URN. */
export type Replaced = Map<string, Resource>;

/** Whether the engine deletes it ahead of a resource that it depends on through `keys`, or through any property. */
export function cascades(stored: StoredResource, state: State, replaced: Replaced, keys?: string[]): boolean {
  const through = Object.entries(stored.propertyDependencies).flatMap(([key, urns]) =>
    !keys || keys.includes(key) ? urns : [],
  );
  return [...through, ...stored.replacedWith].some((urn) => {
    const [old, next] = [state.resources.get(urn), replaced.get(urn)];
    if (!old || !next) return false;
    // Most types call their name `name`.
    const wasExplicit = old.inputs.name !== undefined && old.defaults?.includes("name") === false;
    const isExplicit = !isAutoName(next.props.name, next) && (wasExplicit || isAutoName(old.inputs.name, next));
    return (next.deleteBeforeReplace ?? isExplicit) || cascades(old, state, replaced);
  });
}
