// What the program asks of keepLiveSize(), by comparison with what it said at the last update.
//
// A lower size in the program is no sign that anyone wants a smaller group. It may be a revert, follow the min, or come
// from a look-up. So only a service with no autoscaler follows its program down.
import type { Live } from "../live";
import type { Situation } from "../situation";
import { known } from "../sizes";
import { boundsInPlace } from "./bounds";

/** The program's size, if it is higher than at the last update. To state a size for the first time is to raise it. */
export function raisedSize(situation: Situation<Live>): number | undefined {
  const size = known(situation.plan.program.desired);
  const before = situation.said?.desired;
  if (size === undefined || before === undefined || situation.plan.transform.isFrozen) return undefined;
  return before === "omitted" || size > before ? size : undefined;
}

/** Whether the program's size is lower than at the last update. Removing the size does not count. */
export function isLowered(situation: Situation<Live>): boolean {
  const size = known(situation.plan.program.desired) ?? Infinity;
  const before = situation.said?.desired;
  return typeof before === "number" && size < before;
}

/** A service that states its count, does not ignore it, and has no scalable target in the stack. */
export function isFixedService(situation: Situation<Live>): boolean {
  const { scalableTarget, ignored, program, isDesiredLeftOut } = situation.plan;
  const statesCount = program.desired !== undefined && !isDesiredLeftOut;
  const isServiceWithoutTarget = scalableTarget !== undefined && scalableTarget !== "in-state";
  return isServiceWithoutTarget && statesCount && !ignored.desired;
}

/** Whether a service gets the program's count. A higher count that the program never set stays: another stack may scale it. */
export function followsProgram(situation: Situation<Live>): boolean {
  const { live, stored, said } = situation;
  if (!isFixedService(situation)) return false;
  const isRunning = live.status === "found" && !live.mayBeDeleted;
  const count = isRunning ? live.sizes.desired : (known(stored?.outputs.desired) ?? 0);
  return count === said?.desired || count <= (known(situation.plan.program.desired) ?? 0);
}

/** Whether the program's size differs from that at the last update. Without a record, the stored input stands in for it. */
export function isSizeEdited({ plan, said, stored }: Situation<Live>): boolean | "unknown" {
  const before = said?.desired ?? known(stored?.inputs?.desired);
  return before === undefined ? "unknown" : before !== plan.program.desired;
}

export function changesUnit({ plan, stored }: Situation<Live>): boolean {
  if (!stored || plan.counting.unit === "unknown") return false;
  return (plan.counting.unit ?? "units") !== (stored.unit ?? "units");
}

export function isMaxCut(situation: Situation<Live>): boolean {
  const max = known(situation.plan.program.max) ?? Infinity;
  return !situation.plan.ignored.max && max < (situation.said?.max ?? 0);
}

/** With no record of the last program, a size above the live one, the min and the stored input may be a raise. */
export function mayHideRaise(situation: Situation): boolean {
  const { said, stored, live } = situation;
  const size = known(situation.plan.program.desired) ?? 0;
  const sizeAfter = Math.max(live.sizes.desired, boundsInPlace(situation).min);
  return said?.desired === undefined && size > Math.max(sizeAfter, known(stored?.inputs?.desired) ?? 0);
}
