// Before the engine deletes a resource ahead of its replacement, it deletes those that the change would replace too.
import { isAutoName, type Resource, type State, type StoredResource } from "../model/resource";
import type { Change } from "./change";

/** The resources that a preview replaces, with their planned outputs, by their stored URN. */
export type Replaced = Map<string, Resource>;

/** Whether the engine deletes the resource ahead of one that it depends on. Only a preview shows that. */
export function isDeletedWithDependency({ kind, resource, stored }: Change, state: State, replaced: Replaced): boolean {
  const replacingKeys = Object.keys(kind.identity(resource.props)).map((path) => path.replace(/\..*/, ""));

  function followsDeletion(dependent: StoredResource, counts: (key: string) => boolean): boolean {
    const entries = Object.entries(dependent.propertyDependencies).filter(([key]) => counts(key));
    const urns = [...entries.flatMap(([, dependencies]) => dependencies), ...dependent.replacedWith];
    return urns.some((urn) => {
      const old = state.resources.get(urn);
      const next = replaced.get(urn);
      if (!old || !next) return false;
      // Which inputs replace a resource of another type is not known, so any of them counts.
      return isDeletedFirst(old, next) || followsDeletion(old, () => true);
    });
  }
  return stored !== undefined && followsDeletion(stored, (key) => replacingKeys.includes(key));
}

/** The bridge deletes first for an explicit name, and most types call their name `name`. */
function isDeletedFirst(old: StoredResource, next: Resource): boolean {
  if (next.deleteBeforeReplace !== undefined) return next.deleteBeforeReplace;
  if (isAutoName(next.props.name, next)) return false;
  const hadExplicitName = old.inputs.name !== undefined && old.defaults?.includes("name") === false;
  return hadExplicitName || isAutoName(old.inputs.name, next);
}
