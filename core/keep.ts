// Decides what keepLiveSize() does with a stored group. It puts the live size in the program's place, which is where a
// replacement starts, and ignores it, except in a run that would otherwise send or keep a stale one.
import { type PlannedGroup, type StoredGroup, storedGroups } from "./groups";
import { ignoredSizes, type Kind } from "./kinds/kind";
import { KEPT_MARK, nearMisses, protects } from "./model/ignore-changes";
import { known, type Sizes } from "./model/plan";
import { UNKNOWN } from "./model/values";
import { causesOf } from "./causes";
import type { Run } from "./run";

export type Reading = Sizes | "unknown" | "unreadable" | "missing";

export interface Hold {
  why: "bounds" | "replacement" | "state" | "fault";
  /** The call that reads the size. */
  action?: string;
}

export type Keeping = { do: "ignore" | "send"; size?: number | string | typeof UNKNOWN } | ({ do: "hold" } & Hold);

/** In an update the engine drops this, as it is ignored. In a replacement, the provider rejects it before any step. */
export const NO_SIZE = "(keepLiveSize() could not read the live size, which a replacement needs)";

export const isKeepable = (kind: Kind): boolean => kind.lookup !== undefined;

export const isKept = ({ kind, resource }: PlannedGroup | StoredGroup): boolean =>
  isKeepable(kind) && resource.ignoreChanges.includes(KEPT_MARK);

export function lookupOf({ kind, resource }: StoredGroup) {
  const locator = kind.locate(resource.outputs);
  return locator && kind.lookup?.(locator);
}

export function keep(run: Run, group: PlannedGroup, stored: StoredGroup, live: Reading): Keeping {
  const { kind, resource } = group;
  const [inputs] = storedGroups(run, stored.resource, "inputs");
  const ignored = (key: string) => protects(resource.ignoreChanges, key);
  const { forced, byProvider, byEngine, hidden } = causesOf(run, group, stored, inputs);
  // The provider has yet to fill in an auto-name, so a prefix that is dropped does not show as a change.
  const prefix = `${kind.nameKey}Prefix`;
  const dropped = stored.resource.inputs[prefix] && resource.props[prefix] === undefined ? [prefix] : [];
  const isReplaced =
    [...forced, ...byEngine, ...[...byProvider, ...hidden, ...dropped].filter((key) => !ignored(key))].length > 0;

  const frozen = ignoredSizes(kind, resource.ignoreChanges);
  const flags = run.cli.flags();
  const before = flags.refresh === "yes" && typeof live === "object" ? [stored.sizes, live] : [stored.sizes];
  const isEdited = (name: "min" | "max") =>
    !frozen[name] && before.some((sizes) => group.sizes[name] === "unknown" || sizes[name] !== group.sizes[name]);
  const sendsSize = kind.sends !== "changed" && (isEdited("min") || isEdited("max"));
  const action = (isReplaced || sendsSize) && !flags.leavesOut(resource.urn) ? "send" : "ignore";

  // Sizes in another unit cannot be carried over, and the pack says so.
  if (group.unit !== "unknown" && (group.unit ?? "units") !== (stored.unit ?? "units")) return { do: "send" };
  if (live === "unknown") return { do: action, size: UNKNOWN };
  // A refresh drops a group that is gone, and it then comes back at the program's size.
  if (live === "missing" && action === "ignore") return { do: action };
  if (typeof live === "string") {
    return action === "send"
      ? { do: "hold", why: isReplaced ? "replacement" : "bounds", action: lookupOf(stored)?.action }
      : { do: action, size: NO_SIZE };
  }
  const bound = (name: "min" | "max") => known((frozen[name] && !isReplaced ? stored : group).sizes[name]);
  return { do: action, size: Math.min(Math.max(live.desired, bound("min") ?? 0), bound("max") ?? Infinity) };
}

/** The resource's `ignoreChanges`, with the mark by which the pack knows the group. */
export function ignoresWhenKept({ paths, required }: Kind, own: string[], keeping: Keeping): string[] {
  if (keeping.do === "hold")
    return [
      ...own.filter((path) => ![...required, paths.desired].some((key) => /\*/.test(path) || path.startsWith(key))),
      KEPT_MARK,
    ];
  if (keeping.do === "ignore") return [...new Set([...own, paths.desired, KEPT_MARK])];
  // The user's own entries for the size have to go too, and one for its block then stands for the bounds alone.
  const rest = own.filter(
    (path) => path !== paths.desired && (path.includes("*") || !nearMisses([path], paths.desired).length),
  );
  return [...rest.flatMap((path) => (protects([path], paths.desired) ? [paths.min, paths.max] : path)), KEPT_MARK];
}
