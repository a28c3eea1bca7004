// A resource that names a group in plain text does not follow it to a new name.
import type { Verdict } from "../check";
import type { Reference } from "../kinds/kind";
import type { StoredResource } from "../model/resource";
import type { Run } from "../run";

export interface PlainReference extends Reference {
  resource: StoredResource;
}

/** The stored resources that name the group, and do not take that name from the group's outputs. */
export async function plainReferencesTo(run: Run, { change, place }: Verdict): Promise<PlainReference[]> {
  const { kind, stored } = change;
  const reference = place && kind.referenceTo?.(place.locator);
  const state = await run.state.get();
  if (!reference || !stored || !state) return [];
  const { type, key, value } = reference;
  const naming = [...state.resources.values()].filter((other) => other.type === type && other.inputs[key] === value);
  const inPlainText = naming.filter((other) => !other.propertyDependencies[key]?.includes(stored.urn));
  return inPlainText.map((resource) => ({ ...reference, resource }));
}
