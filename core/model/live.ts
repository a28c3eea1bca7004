// What AWS shows of a group.
import type { Problem } from "./doubt";
import { BOUNDS, type PlannedSizes, type Sizes, type Weights } from "./sizes";
import { shown } from "./text";

export interface Found {
  status: "found";
  sizes: Sizes;
  unit?: string;
  weights?: Weights;
  /** What a refresh would store, where that differs: EKS's figures for a node group lag its Auto Scaling group's. */
  reported?: Sizes;
  /** How much of it runs, counted as its size is. This is read only where a group is about to be deleted. */
  running?: number;
  /** It also has instances or tasks that do not count as running, such as those that are starting or unhealthy. */
  hasUnready?: boolean;
  /** A node group's status in EKS, where that has been asked for. */
  eksStatus?: string;
  /** It is the old group of an unfinished replacement, which an update deletes last of all. */
  isLeftover?: boolean;
  /** Set where more instances or tasks stay in service than AWS desires. `sizes.desired` then counts those. */
  desiredInAws?: number;
  /** It is a service with no tasks, read through a provider that does not tell whether it is still active. */
  mayBeDeleted?: boolean;
}

/**
 * In the wrong account every group looks gone. So a group is "missing" only if the account is its own, and it is
 * "unconfirmed" if AWS does not show it and the account could not be asked for.
 */
export type Live =
  Found | { status: "missing" } | ({ status: "unreadable" | "other-account" | "unconfirmed" } & Problem);

export const MISSING: Live = { status: "missing" };

/** How far AWS lets the group grow. Where it has no max, as a service with no scalable target, that is its size. */
export const maxInAws = ({ sizes }: Found): number => (Number.isFinite(sizes.max) ? sizes.max : sizes.desired);

/** AWS has answered, and does not show the group to these credentials. */
export const isNotShown = ({ status }: Live): boolean => status === "missing" || status === "unconfirmed";

/** EKS moves the bounds of a node group's Auto Scaling group during an upgrade, and so can a person or a schedule. */
export const haveBoundsMoved = (live: Live, stored: PlannedSizes): boolean =>
  live.status === "found" && BOUNDS.some((name) => live.sizes[name] !== stored[name]);

/** Where AWS cannot show a group, it is gone if Pulumi itself has deleted it. A block would only keep it from coming back. */
export const goneIfDeleted = (live: Live, isDeletedByPulumi: boolean): Live =>
  isDeletedByPulumi && live.status !== "found" ? MISSING : live;

export const inOtherAccount = (own: string, reached: string, isSecret: boolean): Live => ({
  status: "other-account",
  cause: `it is in account ${shown(own, isSecret)}, but the credentials in use are for account ${shown(reached, isSecret)}`,
  remedy: `use credentials for account ${shown(own, isSecret)}; to move it, add a new one and drain this one`,
});
