// The steps that are worth trying for a group, each with a cost that says how much it asks of the user.
import { BOUNDS, known } from "../sizes";
import type { Scene, Step } from "./steps";

export interface Candidate {
  step: Step;
  cost: number;
}

/** An edit that lasts is cheapest. A size that has to be copied by hand is soon out of date, and costs most. */
const COSTS = { edit: 2, refresh: 3, writeInAws: 5, copiedSize: 6 };

/** In the order in which a message gives them. `canIgnore` is false for a size inside a template. */
export function candidatesFor(scene: Scene, canIgnore: boolean): Candidate[] {
  const { plan, live, loweredFrom } = scene;
  const candidates: Candidate[] = [];
  const add = (cost: number, step: Step) => candidates.push({ cost, step });
  const isReplaced = plan.action === "replace";
  const program = isReplaced ? plan.replacement.start : plan.sizes;
  const isMinSent = isReplaced || !plan.ignored.min;
  const least = Math.max(live.sizes.desired, (isMinSent ? known(program.min) : undefined) ?? 0);
  const unignores = (name: "desired" | "max") => plan.ignored[name] && !isReplaced;

  add(COSTS.edit, { action: "keep-unit" });
  const { cascade, drifted = [] } = plan.replacement;
  if (isReplaced && cascade) add(COSTS.edit, { action: "break-cascade", cascade });
  if (isReplaced && drifted.length > 0) add(COSTS.edit, { action: "ignore-inputs", inputs: drifted });
  if (isReplaced) add(COSTS.edit, { action: "create-first" });
  if (loweredFrom !== undefined) add(COSTS.edit, { action: "undo-lowering", value: loweredFrom });

  const ownsDesired = plan.limitingSize === "desired" && !plan.isManagedByTransform;
  const hasMovedByItself = isAutoscaled(scene);
  if (ownsDesired && canIgnore && hasMovedByItself) add(COSTS.edit, { action: "ignore", names: ["desired"] });
  // A provider that sends the stored output is given a fresh one by a refresh, with the size still ignored.
  const needsNoValue = unignores("desired") && plan.ignoredFrom === "stored-output";
  if (ownsDesired && !needsNoValue) {
    const value = isReplaced && hasMovedByItself ? withRoom(least, known(program.max)) : least;
    const step = {
      name: "desired",
      value,
      unignores: unignores("desired"),
      isForStart: isReplaced,
      leavesRoom: value > least,
    } as const;
    add(hasMovedByItself ? COSTS.copiedSize : COSTS.edit, { action: "set", ...step });
  }

  // A higher max in the program would undo what a schedule has set.
  const isScheduled = canIgnore && !isReplaced && areBoundsScheduled(scene);
  if (isScheduled) add(COSTS.edit, { action: "ignore", names: BOUNDS });
  if ((known(program.max) ?? Infinity) < least || unignores("max")) {
    const cost = isScheduled || unignores("max") ? COSTS.copiedSize : COSTS.edit;
    add(cost, { action: "set", name: "max", value: least, unignores: unignores("max") });
  }

  if (plan.limitingSize === "desired") add(COSTS.writeInAws, { action: "resize-in-aws", size: least });
  add(COSTS.refresh, { action: "refresh" });
  return candidates;
}

/** A group that has just the size that the program last gave it may have no autoscaler, and must not ignore its size. */
function isAutoscaled({ stored, live }: Scene): boolean {
  return stored?.inputs?.desired !== live.sizes.desired;
}

/** A tenth more, so that the next run is not blocked again by one new node. */
const withRoom = (size: number, max = Infinity): number => Math.max(size, Math.min(size + Math.ceil(size / 10), max));

/** Whether something other than Pulumi sets the bounds. For a group a raised max alone is taken for a one-off. */
function areBoundsScheduled({ plan, stored, live }: Scene): boolean {
  const isHigherInAws = (name: "min" | "max") => live.sizes[name] > (known(plan.sizes[name]) ?? Infinity);
  if (plan.limitingSize === "desired") return plan.sends === "changed" && BOUNDS.every(isHigherInAws);
  const hasMovedInAws =
    stored?.inputs !== undefined && BOUNDS.some((name) => stored.inputs?.[name] !== live.sizes[name]);
  return hasMovedInAws || BOUNDS.every(isHigherInAws);
}
