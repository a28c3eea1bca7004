// keepLiveSize() puts a desired size into a group's inputs. This file keeps that size between the min and the max.
import { baselineOf } from "../baselines";
import type { Live } from "../live";
import type { ProgramSizes } from "../plan";
import type { Situation } from "../situation";
import { type Bound, clamp, known, LOOSEST } from "../sizes";
import type { Update } from "../update";

export const withinBounds = (program: ProgramSizes, size: number): number =>
  clamp(size, known(program.min) ?? 0, known(program.max) ?? Infinity);

/** The size at which a group that is gone is created again. */
export const comebackSize = (program: ProgramSizes, lastKnown: number): number =>
  withinBounds(program, Math.max(known(program.desired) ?? 0, lastKnown));

export const lastKnownSize = (situation: Situation<Live>): number =>
  comebackSize(situation.plan.program, known(situation.stored?.outputs.desired) ?? 0);

/** The bounds after an update in place, where an ignored bound is the state's. */
export function boundsInPlace(situation: Situation): Record<Bound, number> {
  const boundOf = (name: Bound) =>
    situation.plan.ignored[name] ? baselineOf(situation)[name] : known(situation.plan.program[name]);
  return { min: boundOf("min") ?? 0, max: boundOf("max") ?? Infinity };
}

/** The update in place that the program asks for, with the desired size ignored or set to a value. */
export function updateWith(situation: Situation<Live>, desired: number | "ignored"): Update {
  const { plan } = situation;
  const { program } = plan;
  const isIgnored = desired === "ignored";
  const baseline = baselineOf(situation);
  // A bound that a preview does not know may turn out to be edited.
  const boundOf = (name: Bound) => (program[name] === "unknown" ? LOOSEST[name] : known(program[name]));
  return {
    sends: plan.sends,
    ignoredFrom: plan.ignoredFrom,
    sizes: { min: boundOf("min"), max: boundOf("max"), desired: isIgnored ? undefined : desired },
    ignored: { ...plan.ignored, desired: isIgnored },
    // The provider sends a stored size even if it is a secret. Infinity stands for it, so that it never passes as harmless.
    baseline: { ...baseline, desired: baseline.desired ?? Infinity },
  };
}
