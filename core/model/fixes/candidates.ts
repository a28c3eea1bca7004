// The steps that are worth trying for a group, each with a cost that says how much it asks of the user.
import { isFixedService } from "../keep/program-edit";
import { maxInAws } from "../live";
import { driftedInputs, hasAutoscaler } from "../plan";
import { canOvershoot } from "../provider-wait";
import type { Situation } from "../situation";
import { BOUNDS, known, type SizeName } from "../sizes";
import { forecastUnitChange } from "../units";
import type { Step } from "./steps";

export interface Candidate {
  step: Step;
  cost: number;
}

/** An edit that lasts is cheapest. A size that has to be copied by hand is soon out of date, and costs most. */
const COSTS = { transform: 1, edit: 2, refresh: 3, writeInAws: 5, copiedSize: 6 };

const edit = (step: Step): Candidate => ({ step, cost: COSTS.edit });

/** For the run that a finding is about, in the order in which a message gives them. */
export function candidatesFor(situation: Situation): Candidate[] {
  const { plan, live } = situation;
  const { cascade } = plan.replacement;
  const drifted = driftedInputs(plan.replacement);
  const least = leastSizeOf(situation);
  if (plan.action === "replace" && plan.replacement.needsBlueGreen && drifted.length === 0)
    return [edit({ action: "blue-green" })];
  const candidates: Candidate[] = [];
  if (forecastUnitChange(plan.counting.unit ?? "units", plan.counting.weights, live))
    candidates.push(edit({ action: "keep-unit" }));
  if (plan.upgradesFirst) candidates.push(edit({ action: "hold-upgrade" }));
  if (plan.action === "replace") {
    if (cascade) candidates.push(edit({ action: "break-cascade", cascade }));
    if (drifted.length > 0) candidates.push(edit({ action: "ignore-inputs", inputs: drifted }));
    candidates.push(edit({ action: "create-first" }));
    if (plan.replacement.startsEmpty && !plan.replacement.needsBlueGreen)
      candidates.push(edit({ action: "await-start" }));
    if (plan.replacement.continuesOnError) candidates.push(edit({ action: "stop-on-error" }));
  }

  candidates.push(...forDesired(situation), ...forBounds(situation, leastMaxOf(situation)));
  if (plan.rules.limitingSize === "desired") {
    candidates.push({ step: { action: "resize-in-aws", size: least }, cost: COSTS.writeInAws });
  }
  return [...candidates, ...forWait(situation), { step: { action: "refresh" }, cost: COSTS.refresh }];
}

/** For a stack at rest, where only a step that holds for every later run will do. */
export function lastingCandidatesFor(situation: Situation): Candidate[] {
  const { plan, live } = situation;
  const candidates = plan.replacement.isForced ? [edit({ action: "untaint" })] : [];
  // The group may grow as far as AWS lets it.
  const max = Math.max(maxInAws(live), leastSizeOf(situation));
  candidates.push(...forBounds(situation, max), ...forDesired(situation));
  // A service has to say itself whether something scales it.
  if (plan.transform.canManage && !plan.transform.manages && !plan.scalableTarget) {
    candidates.push({ step: { action: "call-transform" }, cost: COSTS.transform });
  }
  return candidates;
}

/** For a group that is to run this many nodes, which is more than it has. */
export function growthCandidatesFor(situation: Situation, value: number): Candidate[] {
  const { plan } = situation;
  const isForStart = plan.action === "replace";
  const unignores = plan.ignored.desired && !isForStart && !plan.transform.manages;
  const raise = edit({ action: "set", name: "desired", value, unignores, isForStart });
  return [raise, ...forBounds(situation, value), ...forWait(situation)];
}

/** The live size, or the min that the run sends if that is higher. */
export function leastSizeOf(situation: Situation): number {
  const { plan, live } = situation;
  const isMinSent = plan.action === "replace" || !plan.ignored.min;
  const min = isMinSent ? known(sizesInRun(situation).min) : undefined;
  return Math.max(live.sizes.desired, min ?? 0);
}

/** A max that was raised in AWS stays there. One at the live size would leave a busy group at its ceiling. */
function leastMaxOf(situation: Situation): number {
  const { stored, said, live } = situation;
  const least = leastSizeOf(situation);
  const ownMax = known(sizesInRun(situation).max) ?? Infinity;
  const lastMax = said?.max ?? known(stored?.inputs?.max) ?? ownMax;
  const isTooLow = ownMax < least || situation.plan.ignored.max;
  return isTooLow && maxInAws(live) > lastMax ? Math.max(maxInAws(live), least) : least;
}

/** The provider's wait is a check of the group's health, so only a group that can defeat it is told to turn it off. */
export function forWait({ plan, live }: Situation): Candidate[] {
  const canDefeatWait = plan.wait?.elbCapacity !== undefined || (plan.wait !== undefined && canOvershoot(plan, live));
  return canDefeatWait && plan.action !== "replace" ? [{ step: { action: "skip-wait" }, cost: COSTS.copiedSize }] : [];
}

const sizesInRun = ({ plan }: Situation) => (plan.action === "replace" ? plan.program : plan.sizes);

function forDesired(situation: Situation): Candidate[] {
  const { plan } = situation;
  // The transform reads the desired size in AWS, and knows nothing of instances that stay beyond that.
  const isUndrained = situation.live.desiredInAws !== undefined;
  const isSizedByTransform = plan.transform.manages && !isFixedService(situation) && !isUndrained;
  if (plan.rules.limitingSize !== "desired" || isSizedByTransform) return [];
  const isScaled = hasAutoscaler(plan) || (plan.scalableTarget !== "none" && hasMovedByItself(situation));
  const candidates = mayIgnoreSize(situation) ? [edit({ action: "ignore", names: ["desired"] })] : [];

  const isForStart = plan.action === "replace";
  const unignores = plan.ignored.desired && !isForStart;
  // A provider that sends the stored output is given a fresh one by a refresh, with the size still ignored.
  if (unignores && plan.ignoredFrom === "stored-output") return candidates;
  const least = leastSizeOf(situation);
  const value = isForStart && isScaled && !isUndrained ? withRoom(least, known(sizesInRun(situation).max)) : least;
  const step: Step = { action: "set", name: "desired", value, unignores, isForStart, leavesRoom: value > least };
  return [...candidates, { step, cost: isScaled ? COSTS.copiedSize : COSTS.edit }];
}

/** `max` is the least that the max has to be. */
function forBounds(situation: Situation, max: number): Candidate[] {
  const { plan, live } = situation;
  const own = sizesInRun(situation);
  const unignores = plan.ignored.max && plan.action !== "replace";
  const isTooLow = (known(own.max) ?? Infinity) < max;
  if (!isTooLow && !unignores) return [];
  // A min that was raised in AWS together with the max is copied too, or the update would take it back.
  const copiesMin = wereBoundsRaised(situation) && !plan.ignored.min && live.sizes.min > (known(own.min) ?? Infinity);
  const step: Step = { action: "set", name: "max", value: max, unignores, min: copiesMin ? live.sizes.min : undefined };
  return [{ step, cost: unignores ? COSTS.copiedSize : COSTS.edit }];
}

/** A group that has just the size that the program last gave it may have no autoscaler, and must not ignore its size. */
export function hasMovedByItself({ stored, live }: Situation): boolean {
  return stored?.inputs?.desired !== (live.desiredInAws ?? live.sizes.desired);
}

function mayIgnoreSize(situation: Situation): boolean {
  const { plan } = situation;
  if (!plan.rules.hasSizeInputs) return false;
  if (hasAutoscaler(plan)) return true;
  // A service with no scalable target is sized by its program, unless that has taken the count out.
  if (plan.scalableTarget === "none" && !plan.isDesiredLeftOut) return false;
  return hasMovedByItself(situation) && !isEdited(situation, "desired");
}

/** A tenth more, so that the next run is not blocked again by one new node. */
const withRoom = (size: number, max = Infinity): number => Math.max(size, Math.min(size + Math.ceil(size / 10), max));

/** To ignore a size that this change edits would silently undo the edit, and every later one. */
function isEdited({ plan, stored }: Situation, name: SizeName): boolean {
  // To take a size out of the program leaves it to the autoscaler, just as to ignore it does.
  const isTakenOut = name === "desired" && plan.isDesiredLeftOut;
  return !isTakenOut && !plan.ignored[name] && plan.sizes[name] !== stored?.inputs?.[name];
}

/** Whether something other than Pulumi has raised the max, while the program's bounds are as they were. */
export function wereBoundsRaised(situation: Situation): boolean {
  const { stored, live } = situation;
  // An update that has failed may have set bounds that the state lacks.
  if (!stored || stored.hasFailed || BOUNDS.some((name) => isEdited(situation, name))) return false;
  return Number.isFinite(live.sizes.max) && live.sizes.max > (known(stored.inputs?.max) ?? Infinity);
}
