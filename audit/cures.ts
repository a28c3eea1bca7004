// Words the one fix for a stored group that is armed or stale. docs/audit.md has the ways to do without the transform.
import { type Autoscaler, findFixes } from "../core/advice/autoscaler";
import { findCure, isLasting } from "../core/model/fixes/search";
import type { Situation } from "../core/model/situation";
import { fixesText } from "../core/output/advice-text";
import type { Subject } from "../core/output/step-text";

const COMES_BACK = "The row comes back when the group outgrows that";
const NO_CURE = "run `pulumi preview --refresh` with the pack, since the state alone shows no fix that is sure to work";

export function cureFor(situation: Situation, autoscaler: Autoscaler | undefined, subject: Subject): string {
  const fixes = findFixes(situation, autoscaler, findCure);
  if (!fixes.fix) return NO_CURE;
  const text = fixesText(fixes, subject);
  return fixes.fixIfScaled || isLasting(situation, fixes.fix) ? text : `${text}. ${COMES_BACK}`;
}
