// After a failed replacement one resource has several groups in AWS. A failed one has its full desired size all the while,
// so only what runs tells which of them carries the load.
import type { Live } from "./live";
import { forecastUnitChange } from "./units";

/** A node group's instances are in service before they join the cluster, and while they leave it. Only its status tells. */
export const areNodesInCluster = (status: unknown): boolean =>
  status !== "CREATE_FAILED" && status !== "CREATING" && status !== "DELETING";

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

/** How much of an old group's load the new group runs. Sizes that are counted in two ways cannot be compared. */
export function runningInPlaceOf(old: Live, successor: Live): number {
  if (old.status !== "found" || successor.status !== "found") return 0;
  const isIncomparable = forecastUnitChange(successor.unit ?? "units", successor.weights, old) !== undefined;
  return isIncomparable ? 0 : (successor.running ?? 0);
}
