// The bounds that hold the size which keepLiveSize() puts in, and the update in place that would carry that size.
import type { Live } from "../live";
import type { Replacement } from "../plan";
import type { Situation } from "../situation";
import { type Bound, clamp, known, knownSizes, LOOSEST } from "../sizes";
import type { Update } from "../update";
import { programOf } from "./program-edit";

type ProgramSizes = Replacement["start"];

export const withinBounds = (program: ProgramSizes, size: number): number =>
  clamp(size, known(program.min) ?? 0, known(program.max) ?? Infinity);

/** The size at which a group that is gone is created again. */
export const comebackSize = (program: ProgramSizes, lastKnown: number): number =>
  withinBounds(program, Math.max(known(program.desired) ?? 0, lastKnown));

/** The bounds after an update in place, where an ignored bound is the state's. */
export function boundsInPlace(situation: Situation): Record<Bound, number> {
  const { plan, stored, live } = situation;
  const program = programOf(situation);
  const storedMin = plan.refresh === "yes" ? live.sizes.min : stored?.outputs.min;
  const min = plan.ignored.min ? storedMin : program.min;
  // The live max is never taken, because EKS raises it for a while during an upgrade.
  const max = plan.ignored.max ? stored?.outputs.max : program.max;
  return { min: known(min) ?? 0, max: known(max) ?? Infinity };
}

/** The update in place that the program asks for, with the desired size ignored or set to a value. */
export function updateWith(situation: Situation<Live>, desired: number | "ignored"): Update {
  const { plan, stored } = situation;
  const program = programOf(situation);
  const isIgnored = desired === "ignored";
  // A bound that a preview does not know may turn out to be edited.
  const boundOf = (name: Bound) => (program[name] === "unknown" ? LOOSEST[name] : known(program[name]));
  return {
    sends: plan.sends,
    ignoredFrom: plan.ignoredFrom,
    sizes: { min: boundOf("min"), max: boundOf("max"), desired: isIgnored ? undefined : desired },
    ignored: { ...plan.ignored, desired: isIgnored },
    // A stored size that is a secret goes out like any other. It stands here as one that AWS would refuse.
    baseline: { ...knownSizes(stored?.outputs), desired: known(stored?.outputs.desired) ?? Infinity },
  };
}
