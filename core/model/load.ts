// After a failed replacement one resource has several groups in AWS. A failed one has its full desired size all the while,
// so only what runs tells which of them carries the load.
import type { Found, Live } from "./live";
import { forecastUnitChange } from "./units";

/**
 * A node group's instances are in service before they join the cluster, and while they leave it. With these statuses EKS
 * does not show which have joined. It may be all of them: CREATE_FAILED stays, even if every node joins afterwards.
 * So such a group takes over nothing from another, but all its instances are at stake when it is deleted.
 */
export const mayNotHaveJoined = (eksStatus: unknown): boolean =>
  ["CREATING", "CREATE_FAILED", "DELETING", "DELETE_FAILED"].some((status) => status === eksStatus);

/** The group that runs most, and of two that run the same, the larger or else the older. */
export function carrierOf<Reading extends { live: Live }>(newest: Reading, older: Reading[]): Reading {
  return older.reduce((carrier, other) => (outweighs(carrier.live, other.live) ? carrier : other), newest);
}

/** A group that cannot be read may run any amount. One whose running part is not known is taken to run whole. */
function outweighs(one: Live, other: Live): boolean {
  if (other.status === "missing") return true;
  if (one.status !== "found") return one.status !== "missing";
  if (other.status !== "found") return false;
  const difference = (one.running ?? one.sizes.desired) - (other.running ?? other.sizes.desired);
  return (difference || one.sizes.desired - other.sizes.desired) > 0;
}

export const isEmpty = (live: Live): boolean =>
  live.status === "missing" || (live.status === "found" && live.sizes.desired === 0);

/** What a group is known to run. */
export const surelyRunning = ({ eksStatus, running = 0 }: Found): number => (mayNotHaveJoined(eksStatus) ? 0 : running);

/** How much of an old group's load the new group runs. Sizes that are counted in two ways cannot be compared. */
export function runningInPlaceOf(old: Live, successor: Live): number {
  if (old.status !== "found" || successor.status !== "found") return 0;
  const isIncomparable = forecastUnitChange(successor.unit ?? "units", successor.weights, old) !== undefined;
  return isIncomparable ? 0 : surelyRunning(successor);
}

/** `left` is what the new group runs. An old group that runs nothing just now may be about to run again. */
export function isTakenOver({ sizes, running }: Found, left: number): boolean {
  return left > 0 && left >= Math.min(sizes.desired, running ?? Infinity);
}
