// Words what takes a stored group out of its risk. Where that does not last, the cure says that the row will come back.
import { findCure } from "../core/model/fixes/search";
import { type Step, withSteps } from "../core/model/fixes/steps";
import { type Situation, withTransform } from "../core/model/situation";
import { stepsText, type Subject } from "../core/output/step-text";

export interface Cure {
  text: string;
  /** It has every later run refresh, which the project's other groups have to be ready for. */
  setsRefresh: boolean;
}

const STAYS_STALE =
  "That is safe, but the row can be stale again whenever AWS moves the size; --fail-on armed lets that pass";
const COMES_BACK = "The row comes back when it outgrows a size that the program states";
const NO_CURE = "run `pulumi preview --refresh` with the pack, since the state alone shows no fix that is sure to work";

const has = (steps: Step[], wanted: Step["action"]) => steps.some(({ action }) => action === wanted);

/** For a group that is armed or stale. */
export function cureFor(situation: Situation, subject: Subject): Cure {
  const cure = findCure(situation);
  if (!cure) return { text: NO_CURE, setsRefresh: false };
  const { steps } = cure;
  const byHand = has(steps, "call-transform") ? inPlaceOfTransform(situation, steps) : undefined;
  const setsRefresh = has([...steps, ...(byHand?.steps ?? [])], "always-refresh");

  const sentences = [stepsText(steps, subject)];
  if (byHand) sentences.push(`In place of that call you can ${stepsText(byHand.steps, subject)}`);
  if (setsRefresh) sentences.push(STAYS_STALE);
  if (!(byHand ?? cure).lasts) sentences.push(COMES_BACK);
  return { text: sentences.join(". "), setsRefresh };
}

/** What a program that cannot use the transform needs, besides the other steps of the cure. */
function inPlaceOfTransform(situation: Situation, steps: Step[]) {
  const others = steps.filter(({ action }) => action !== "call-transform");
  const cure = findCure(withTransform(withSteps(situation, others), { canManage: false }));
  return cure?.steps.length ? cure : undefined;
}
