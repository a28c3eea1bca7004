// The one shape that every resource type is turned into.
import type { PlannedSizes, Sending, SizeName } from "../forecast/types";
import { at, hasUnknown, type Props, textOf, UNKNOWN } from "../resource";

export interface Group {
  /** Tells apart the groups of one resource: the logical id in a CloudFormation template. */
  part?: string;
  sizes: PlannedSizes;
  unit?: string;
  /** A change to any of these replaces the group. `undefined` is an omission that changes nothing. */
  identity: Props;
  /** A change to any of these replaces the group inside a resource that is itself only updated. */
  innerIdentity?: Props;
  /** For a resource that sends its sizes with every update: a change to any of these is an update. */
  content?: Props;
  /** Why the sizes cannot be worked out, now or later. A `refusal` is something that AWS would reject too. */
  problem?: { cause: string; remedy: string; refusal?: boolean };
}

/** How to find a group's Auto Scaling group: by its name if that is known, or else by its tags. */
export interface Locator {
  name?: string;
  /** The widest comes first. */
  tags?: Record<string, string>;
  nodeGroup?: { clusterName: string; nodegroupName: string };
}

export interface GroupType {
  type: string;
  kind: "node group" | "Auto Scaling group" | "CloudFormation";
  sends: Sending;
  /** Whether the provider's behaviour was measured. The pack assumes the worst of one that was not. */
  measured: boolean;
  nameKey: string;
  /** Where each size is, as `ignoreChanges` and messages spell it. */
  paths: Record<SizeName, string>;
  /** Takes inputs or outputs, planned or stored. */
  groups(props: Props): Group[];
  locate(props: Props, part?: string): Locator | undefined;
}

/** aws-native and CloudFormation spell sizes as strings. */
export function sizeOf(value: unknown): PlannedSizes[SizeName] {
  if (value === undefined || value === null) return undefined;
  const size = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  return typeof size === "number" ? size : "unknown";
}

export const unitOf = (value: unknown): string | undefined => (value === UNKNOWN ? "unknown" : textOf(value));

export const mapSizes = <T>(value: (name: SizeName) => T): Record<SizeName, T> => ({
  min: value("min"),
  max: value("max"),
  desired: value("desired"),
});

export const sizesAt = (props: Props, paths: GroupType["paths"]): PlannedSizes =>
  mapSizes((name) => sizeOf(at(props, paths[name])));

/** The values at `paths`, where an omission counts as a value, and at `optionalPaths`, where it changes nothing. */
export function pick(props: Props, paths: string[], optionalPaths: string[] = []): Props {
  const picked: Props = {};
  for (const path of paths) picked[path] = at(props, path) ?? null;
  for (const path of optionalPaths) picked[path] = at(props, path);
  return picked;
}

/** For a list that the provider treats as a set. */
export const unordered = (list: unknown): unknown =>
  Array.isArray(list) && !hasUnknown(list) ? list.map((item) => JSON.stringify(item)).sort() : list;
