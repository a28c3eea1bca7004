// What the program asks of keepLiveSize(), by comparison with what it said at the last update.
//
// A lower size in the program is no sign that anyone wants a smaller group. It may be a revert, follow the min, or come
// from a look-up. So a lowering asks for its size only together with a waiver.
import type { Live } from "../live";
import { isRaised, loweredFrom } from "../program-record";
import type { Situation } from "../situation";
import { known } from "../sizes";

/** The program's own sizes. A transform that runs later may still change them. */
export const programOf = ({ plan }: Situation<Live>) => plan.replacement.start;

/** Taking the size out of the program is no edit: it leaves the group to its autoscaler. */
export function editOf(situation: Situation<Live>) {
  const { plan, said = {} } = situation;
  const size = plan.isFrozen ? undefined : known(programOf(situation).desired);
  if (size === undefined) return undefined;
  const raises = isRaised(said, size);
  // In another unit, a higher number can be a smaller group.
  return { size, raises, lowers: loweredFrom(said, size) !== undefined || (raises && changesUnit(situation)) };
}

export function asksForSize(situation: Situation<Live>): boolean {
  const edit = editOf(situation);
  return edit !== undefined && (edit.raises || (edit.lowers && situation.waiver !== undefined));
}

export function changesUnit({ plan, stored }: Situation<Live>): boolean {
  if (!stored || plan.unit === "unknown") return false;
  return (plan.unit ?? "units") !== (stored.unit ?? "units");
}

export function isMaxCut(situation: Situation<Live>): boolean {
  const max = known(programOf(situation).max) ?? Infinity;
  return !situation.plan.ignored.max && max < (situation.said?.max ?? 0);
}

/** Without a record a raise cannot be told, but a size above both the live one and the stored input suggests one. */
export function mayHideRaise(situation: Situation): boolean {
  const { said, stored, live } = situation;
  const size = known(programOf(situation).desired) ?? 0;
  return said?.desired === undefined && size > Math.max(live.sizes.desired, known(stored?.inputs?.desired) ?? 0);
}
