// Compares a plan's values with the stored ones, as the provider's diff will.
import { isDeepStrictEqual } from "node:util";
import { hasUnknown, type Props } from "./values";

/** The state holds the `hidden` ones as secrets, so they cannot be compared. */
type Changes = Record<"changed" | "hidden", string[]>;

/** Providers store "", 0, false, [] or {} for a property that was left out. */
const normal = (value: unknown) => (!value || (typeof value === "object" && !Object.keys(value).length) ? null : value);

/** Outputs are normalised and filled in, so a value that equals any of its stored forms is unchanged. */
export function changesOf(planned: Props = {}, ...forms: (Props | undefined)[]): Changes {
  const changes: Changes = { changed: [], hidden: [] };
  for (const [key, value] of Object.entries(planned)) {
    const stored = forms.flatMap((props = {}) => (key in props ? [props[key]] : []));
    if (value === undefined || stored.length === 0) continue;
    if (!hasUnknown(value) && stored.some((old) => isDeepStrictEqual(normal(old), normal(value)))) continue;
    changes[!hasUnknown(value) && hasUnknown(stored) ? "hidden" : "changed"].push(key);
  }
  return changes;
}
