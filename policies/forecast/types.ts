export type SizeName = "min" | "max" | "desired";
export type Sizes = Record<SizeName, number>;

/** `undefined` is a size that the program leaves out. Zero is a size. */
export type PlannedSizes = Record<SizeName, number | "unknown" | undefined>;

/** Which sizes an update sends: those that changed, all if any changed, or all whatever changed. */
export type Sending = "changed" | "all-if-any" | "all";

export interface Plan {
  sends: Sending;
  /** As the policy sees them: an ignored size holds the old input. For a replacement, the new group's sizes. */
  sizes: PlannedSizes;
  /** The sizes that the provider takes from the stored outputs instead. */
  ignored: Record<SizeName, boolean>;
  /** The desired size that the provider planned with, when it is ignored or left out. Only a preview shows it. */
  carried?: number;
  /** What the desired size counts: "units", "vcpu", "memory-mib", or "unknown". */
  unit?: string;
  action: "none" | "update" | "replace" | "delete-then-create";
  /** Whether this run refreshes first, if that is known. */
  refresh?: boolean;
}

/** The sizes in the exported state, which may predate this run's refresh. */
export interface Stored {
  inputs: PlannedSizes;
  outputs: Sizes;
  unit?: string;
}

export interface Found {
  kind: "found";
  sizes: Sizes;
  unit?: string;
  /** What a refresh would store, where that differs: EKS's figures for a node group lag its Auto Scaling group's. */
  reported?: Sizes;
}

export interface Unreadable {
  kind: "unreadable";
  cause: string;
  remedy: string;
}

export type Live = Found | { kind: "missing" } | Unreadable;

export type ShrinkCause = "desired" | "stale" | "max" | "replacement" | "delete-first";

/** `size` is what the group ends with; for `armed`, `refused` and `unverified`, the lowest that the plan asks for. */
export type Outcome =
  | { kind: "safe"; size?: number }
  | { kind: "absent" }
  | { kind: "deferred" }
  | { kind: "shrinks"; size: number; cause: ShrinkCause; boundsEdited: boolean; refreshed: boolean }
  | { kind: "armed"; size: number }
  | { kind: "refused"; size: number; request: Sizes; boundsEdited: boolean }
  | { kind: "incomparable"; size: number }
  | { kind: "unverified"; size: number; cause: string; remedy: string };
