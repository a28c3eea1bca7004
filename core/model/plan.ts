// What the forecast takes: a plan, the stored sizes and the live ones.
export type SizeName = "min" | "max" | "desired";
export type Sizes = Record<SizeName, number>;

/** `undefined` is a size that the program leaves out. Zero is a size. */
export type PlannedSizes = Record<SizeName, number | "unknown" | undefined>;

export const SIZES: SizeName[] = ["min", "max", "desired"];

export const mapSizes = <T>(value: (name: SizeName) => T): Record<SizeName, T> => ({
  min: value("min"),
  max: value("max"),
  desired: value("desired"),
});

export const known = (size: PlannedSizes[SizeName]): number | undefined => (size === "unknown" ? undefined : size);

/** Why something cannot be worked out, and what would let it be. */
export interface Problem {
  cause: string;
  remedy: string;
}

/** Something that is not known. Whatever it turns out to be, it leaves the group no lower than `least`. */
export interface Doubt {
  least: Record<"update" | "replace", number>;
  /** Without one, `up` will know it. A `refusal` is something that AWS would reject too. */
  problem?: Problem & { refusal?: boolean };
}

export const ANY_SIZE: Doubt["least"] = { update: 0, replace: 0 };

export type Action =
  | "left-out" // by --target or --exclude
  | "none" // nothing is sent, now or by a later run without an edit
  | "none-or-update" // only a preview would tell whether this run's refresh has found a change
  | "idle" // nothing is sent, unless a refresh finds that the bounds have moved
  | "update"
  | "update-or-replace" // only a preview would tell which
  | "replace";

export interface Replacement {
  causes: string[];
  order: "create-first" | "delete-first" | "deleted-with-dependency" | "name-taken" | "retained";
  /** The new group's sizes. The program's value of an ignored size is "hidden" outside a preview. */
  start: Record<SizeName, PlannedSizes[SizeName] | "hidden">;
}

/** What a preview saw become of a stored group: it stays, is not even updated, another is imported in its place, or it is replaced. */
export type Previewed = "kept" | "untouched" | "swapped" | Replacement;

export interface Plan {
  action: Action;
  /** What a replacement is, or would be. */
  replacement: Replacement;
  /** Which sizes an update sends: those that changed, all if any changed, or all whatever changed. */
  sends: "changed" | "all-if-any" | "all";
  /** The size by which the program holds the group down: its max, where it can set no desired size. */
  lever: "desired" | "max";
  /** As a policy sees them: an ignored size holds the old input. */
  sizes: PlannedSizes;
  ignored: Record<SizeName, boolean>;
  /** keepLiveSize() has put the live size in, held to the bounds. */
  isKept: boolean;
  /** What the provider puts in place of an ignored size. */
  ignoredFrom: "stored-output" | "old-input";
  /** The desired size that the provider planned with, when it is ignored or left out. Only a preview shows it. */
  carried?: number;
  /** What the desired size counts: "units", "vcpu", "memory-mib", or "unknown". */
  unit?: string;
  refresh: "yes" | "no" | "unknown";
  /** Whether an update follows, in which an unknown size will be known. */
  canDefer: boolean;
  /** Where a kind gives these, they account for every size that is unknown. */
  doubts?: Doubt[];
}

/** The sizes in the exported state, which may predate this run's refresh. One that is encrypted is "unknown". */
export interface StoredSizes {
  inputs?: PlannedSizes;
  outputs: PlannedSizes;
  unit?: string;
}

export interface Found {
  kind: "found";
  sizes: Sizes;
  unit?: string;
  /** What a refresh would store, where that differs: EKS's figures for a node group lag its Auto Scaling group's. */
  reported?: Sizes;
}

export type Live =
  | Found
  | { kind: "missing"; /** The account could not be asked for. */ isUnconfirmed?: true }
  | ({ kind: "unreadable" | "other-account" } & Problem);
