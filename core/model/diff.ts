// Compares a plan's values with the stored ones, as the provider's diff will.
import { isDeepStrictEqual } from "node:util";
import { hasUnknown, type Props } from "./values";

export interface Diff {
  changed: string[];
  /** The state holds these as secrets, so they cannot be compared. */
  hidden: string[];
}

/** Outputs are normalised and filled in, so a value that equals any of its stored forms is unchanged. */
export function diffOf(planned: Props = {}, ...storedForms: (Props | undefined)[]): Diff {
  const diff: Diff = { changed: [], hidden: [] };
  for (const [key, value] of Object.entries(planned)) {
    const stored = storedForms.flatMap((props = {}) => (key in props ? [props[key]] : []));
    if (value === undefined || stored.length === 0) continue;
    if (hasUnknown(value)) diff.changed.push(key);
    else if (stored.some((old) => isDeepStrictEqual(normalised(old), normalised(value)))) continue;
    else if (hasUnknown(stored)) diff.hidden.push(key);
    else diff.changed.push(key);
  }
  return diff;
}

export const mayDiffer = ({ changed, hidden }: Diff): boolean => changed.length + hidden.length > 0;

/** Providers store "", 0, false, [] or {} for a property that was left out. */
function normalised(value: unknown): unknown {
  const isEmpty = !value || (typeof value === "object" && Object.keys(value).length === 0);
  return isEmpty ? null : value;
}
