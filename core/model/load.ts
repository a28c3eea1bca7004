// After a failed replacement one resource has several groups in AWS. A failed one has its full desired size all the while,
// so only what runs tells which of them carries the load.
import type { Live } from "./live";
import { forecastUnitChange } from "./units";

/**
 * A node group's instances are in service before they join the cluster, and while they leave it. With these statuses EKS
 * does not show which have joined. It may be all of them: CREATE_FAILED stays, even if every node joins afterwards.
 * So such a group takes over nothing from another, but all its instances are at stake when it is deleted.
 */
export const mayNotHaveJoined = (eksStatus: unknown): boolean =>
  ["CREATING", "CREATE_FAILED", "DELETING", "DELETE_FAILED"].some((status) => status === eksStatus);

function ifNoneJoined(live: Live): Live {
  return live.status === "found" && mayNotHaveJoined(live.eksStatus) ? { ...live, running: 0 } : live;
}

/** The group that runs most. Where that hangs on whether a node group's nodes have joined, it is the larger candidate. */
export function carrierOf<Reading extends { live: Live }>(newest: Reading, older: Reading[]): Reading {
  const busiest = (assume: (live: Live) => Live) =>
    older.reduce((best, other) => (outweighs(assume(best.live), assume(other.live)) ? best : other), newest);
  const sizeOf = ({ live }: Reading) => (live.status === "found" ? live.sizes.desired : 0);

  const withAllNodes = busiest((live) => live);
  const withSureNodes = busiest(ifNoneJoined);
  return sizeOf(withSureNodes) > sizeOf(withAllNodes) ? withSureNodes : withAllNodes;
}

/**
 * Whether one group runs more than the other, or runs the same and is larger. A group that cannot be read may run any
 * amount. One whose running part is not known is taken to run whole.
 */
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
  return isIncomparable || mayNotHaveJoined(successor.eksStatus) ? 0 : (successor.running ?? 0);
}

/** The successor has to run something, since an old group that runs nothing just now may be about to run again. */
export function isTakenOver(old: Live, successor: Live): boolean {
  if (old.status !== "found") return false;
  const left = runningInPlaceOf(old, successor);
  return left > 0 && left >= Math.min(old.sizes.desired, old.running ?? Infinity);
}
