// What AWS shows of a group.
import type { Problem } from "./doubt";
import type { Sizes } from "./sizes";
import type { Weights } from "./weights";

export interface Found {
  status: "found";
  sizes: Sizes;
  unit?: string;
  weights?: Weights;
  /** What a refresh would store, where that differs: EKS's figures for a node group lag its Auto Scaling group's. */
  reported?: Sizes;
}

/**
 * In the wrong account every group looks gone. So a group is "missing" only if the account is its own, and it is
 * "unconfirmed" if AWS does not show it and the account could not be asked for.
 */
export type Live =
  Found | { status: "missing" } | ({ status: "unreadable" | "other-account" | "unconfirmed" } & Problem);

export const MISSING: Live = { status: "missing" };

/** AWS has answered, and does not show the group to these credentials. */
export const isNotShown = ({ status }: Live): boolean => status === "missing" || status === "unconfirmed";
