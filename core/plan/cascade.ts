// Before the engine deletes a resource ahead of its replacement, it deletes those that the change would replace too.
import { planOnBridge } from "../kinds/kind";
import { diffOf, mayDiffer } from "../model/diff";
import type { Cascade } from "../model/plan";
import { rootOf } from "../model/property-path";
import { isAutoName, type Resource, type State, type StoredResource } from "../model/resource";
import { at, textOf } from "../model/values";
import { hasAnyCause } from "./causes";
import type { Change } from "./change";

/** What a preview's stack hook shows of each stored resource, by its stored URN. The props are the planned outputs. */
export type Successors = Map<string, Resource>;

/** The resource ahead of which the engine deletes this one, if there is one. Only a preview shows that. */
export function cascadeOf(change: Change, state: State, successors: Successors): Cascade | undefined {
  const { kind, resource, stored, planned, causes } = change;
  if (!stored || planned.status === "in-place") return undefined;
  const isReplaced = planned.status === "created";
  if (isReplaced && wasCheckedTwice(change)) return undefined;
  // If nothing of its own replaces it, then whichever dependency is replaced has taken it along.
  const isUnexplained = isReplaced && !hasAnyCause(causes);
  const visited = new Set<string>();

  /** Only a provider on the bridge plans an id. Under any other, such as Kubernetes, a change may be a replacement. */
  function mayBeReplaced(old: StoredResource, next: Resource): boolean {
    const { status } = planOnBridge(next.props);
    if (status !== "unseen") return status === "created";
    const diff = diffOf(next.props, old.outputs);
    return isUnexplained ? mayDiffer(diff) : isReplaced && diff.changed.length > 0;
  }

  /** The resource that is deleted first, at or behind this URN. */
  function originBehind(urn: string): StoredResource | undefined {
    const old = state.resources.get(urn);
    const next = successors.get(urn);
    if (!old || !next || visited.has(urn)) return undefined;
    visited.add(urn);
    if (!mayBeReplaced(old, next)) return undefined;
    if (isDeletedFirst(old, next)) return old;
    // Which inputs replace a resource of another type is not known, so any of them counts.
    const sources = [...Object.values(old.propertyDependencies).flat(), ...old.replacedWith];
    return sources.map(originBehind).find(Boolean) ?? (isUnexplained ? old : undefined);
  }

  const replacingInputs = new Set(Object.keys(kind.identity(resource.props)).map(rootOf));
  for (const input of replacingInputs) {
    for (const urn of stored.propertyDependencies[input] ?? []) {
      const origin = originBehind(urn);
      if (!origin) continue;
      const isOnlyAwaited = !isNamedIn(stored.inputs[input], state.resources.get(urn));
      return { origin: origin.name, input, isOnlyAwaited };
    }
  }
  const origin = stored.replacedWith.map(originBehind).find(Boolean);
  return origin && { origin: origin.name, isOnlyAwaited: false };
}

/** An ordinary replacement has its inputs checked again, which gives it a new automatic name. A cascade does not. */
function wasCheckedTwice({ kind, resource, planned }: Change): boolean {
  const name = resource.props[kind.nameKey];
  return name !== undefined && name !== planned.outputs[kind.nameKey];
}

/** A provider deletes first when the new resource has an explicit name. aws-native always does. */
function isDeletedFirst(old: StoredResource, next: Resource): boolean {
  if (next.deleteBeforeReplace !== undefined) return next.deleteBeforeReplace;
  if (next.type.startsWith("aws-native:")) return true;
  const path = namePathOf(old);
  const oldName = at(old.inputs, path);
  if (oldName === undefined || isAutoName(at(next.props, path), next)) return false;
  const wasExplicit = !old.defaults?.includes(path);
  return wasExplicit || isAutoName(oldName, next);
}

/** Most types call their name `name`. For any other, it is the input that the id is made of, such as a bucket's `bucket`. */
function namePathOf({ id = "", inputs }: StoredResource): string {
  const isInId = (path: string) => {
    const value = textOf(at(inputs, path));
    return value !== undefined && (id === value || id.endsWith(`/${value}`) || id.endsWith(`:${value}`));
  };
  return "name" in inputs ? "name" : (["metadata.name", ...Object.keys(inputs)].find(isInId) ?? "name");
}

/** Whether an input's value holds the name, id or ARN of the resource that it comes from. A secret one is taken to. */
function isNamedIn(value: unknown, source: StoredResource | undefined): boolean {
  const text = JSON.stringify(value);
  const names = [source?.id, source?.outputs.name, source?.outputs.arn].map(textOf);
  return text === undefined || names.some((name) => name !== undefined && text.includes(name));
}
