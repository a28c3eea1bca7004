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

export const lastKnownSize = (situation: Situation<Live>): number =>
  comebackSize(programOf(situation), known(situation.stored?.outputs.desired) ?? 0);

/** The sizes with which the provider will compare the program's. */
function baselineOf({ plan, stored, live }: Situation<Live>): Update["baseline"] {
  if (plan.refresh === "yes" && live.status === "found") return live.reported ?? live.sizes;
  // A stored size that is a secret goes out like any other. It stands here as one that AWS would refuse.
  return { ...knownSizes(stored?.outputs), desired: known(stored?.outputs.desired) ?? Infinity };
}

/** The bounds after an update in place, where an ignored bound is the state's. */
export function boundsInPlace(situation: Situation): Record<Bound, number> {
  const boundOf = (name: Bound) =>
    situation.plan.ignored[name] ? baselineOf(situation)[name] : known(programOf(situation)[name]);
  return { min: boundOf("min") ?? 0, max: boundOf("max") ?? Infinity };
}

/** The update in place that the program asks for, with the desired size ignored or set to a value. */
export function updateWith(situation: Situation<Live>, desired: number | "ignored"): Update {
  const { plan } = situation;
  const program = programOf(situation);
  const isIgnored = desired === "ignored";
  // A bound that a preview does not know may turn out to be edited.
  const boundOf = (name: Bound) => (program[name] === "unknown" ? LOOSEST[name] : known(program[name]));
  return {
    sends: plan.sends,
    ignoredFrom: plan.ignoredFrom,
    sizes: { min: boundOf("min"), max: boundOf("max"), desired: isIgnored ? undefined : desired },
    ignored: { ...plan.ignored, desired: isIgnored },
    baseline: baselineOf(situation),
  };
}
