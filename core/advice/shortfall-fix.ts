// What to advise when the new group of an unfinished replacement runs less than the old one.
import type { Verdict } from "../check";
import type { Shortfall } from "../match/generations";
import { hadPreview } from "../match/in-preview";
import { findFix } from "../model/fixes/search";
import { type Step, withSteps } from "../model/fixes/steps";
import type { Found } from "../model/live";
import { hasExplicitName } from "../plan/order";
import type { Run } from "../run";
import { situationForFixes } from "./next-run";

/** `steps` are those that the run needs besides. */
export type ShortfallFix =
  /** The new group runs all that it has been asked for, and that is too little. */
  | { action: "grow"; steps: Step[] }
  /** The next group has to be as large as `toKeep`. With `needsPreview`, an update alone would not be shown its size. */
  | { action: "create-again"; steps: Step[]; toKeep: Found; needsPreview: boolean };

export function shortfallFixFor(run: Run, verdict: Verdict, shortfall: Shortfall, old: Found): ShortfallFix {
  const { plan, change } = verdict;
  const { left, carrier } = shortfall;
  const newest = shortfall.newest.live;
  if (newest.status === "found" && left >= newest.sizes.desired) {
    const resize: Step = { action: "resize-in-aws", size: old.sizes.desired };
    const grown = withSteps(situationForFixes(run, verdict, newest), [resize]);
    return { action: "grow", steps: findFix(grown) ?? [] };
  }
  // An explicit name stands in the way of a revert and of --replace.
  const order = hasExplicitName(change) ? "name-taken" : "create-first";
  const replacing: Verdict = {
    ...verdict,
    plan: { ...plan, action: "replace", replacement: { ...plan.replacement, order } },
  };
  const needsPreview = run.mode === "update" && !hadPreview(run) && plan.ignored.desired && !plan.transform.manages;
  // That update deletes the failed group too.
  const toKeep = carrier.live.status === "found" ? carrier.live : old;
  const steps = findFix(situationForFixes(run, replacing, toKeep)) ?? [];
  return { action: "create-again", steps, toKeep, needsPreview };
}
