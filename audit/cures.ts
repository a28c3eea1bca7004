// What takes a stored group out of its risk for good. Where nothing does, the cure says that the row will come back.
import { transformKinds } from "../core/catalog";
import { OUTCOMES } from "../core/model/codes";
import type { Found } from "../core/model/live";
import { known } from "../core/model/sizes";
import type { Exposure } from "./exposure";
import { forecastTaint, riskOf } from "./risk";

export interface Cure {
  text: string;
  /** It has every later run refresh, which the project's other groups have to be ready for. */
  setsRefresh: boolean;
}

const CALL_TRANSFORM =
  "call keepLiveSize() in the program (in Python keep_live_size(), in other languages `capacity-guard keep`)";
const UNTAINT = "run `pulumi state untaint` on its URN, or the next update replaces it";
const ALWAYS_REFRESH = "set options: { refresh: always } in Pulumi.yaml";
const STAYS_STALE =
  "is safe, but the row can be stale again whenever AWS moves the size; --fail-on armed lets that pass";
const COMES_BACK = "The row comes back when the group outgrows a size that the program states";

const inOrder = (steps: string[]) => steps.join(", and ");

/** For a group that is armed or stale. */
export function cureFor(exposure: Exposure, live: Found): Cure {
  const cure = curedByTransform(exposure, live);
  const text = cure ?? byHand(exposure, live, stepsForMax(exposure, live));
  return { text, setsRefresh: text.includes(ALWAYS_REFRESH) };
}

/** Undefined if the transform does not apply to the group, or would add nothing. */
function curedByTransform(exposure: Exposure, live: Found): string | undefined {
  if (!transformKinds.has(exposure.type) || exposure.plan.isManagedByTransform) return undefined;
  const managed = asManaged(exposure);
  const needsUntaint = isTaintHarmful(managed, live);
  const curesTaint = !needsUntaint && isTaintHarmful(exposure, live);
  if (!curesTaint && stepsForSize(exposure, live).length === 0) return undefined;

  const steps = [...(needsUntaint ? [UNTAINT] : []), ...stepsForMax(exposure, live), CALL_TRANSFORM];
  const otherwise = byHand({ ...exposure, isTainted: curesTaint }, live, []);
  return `${inOrder(steps)}. In place of that call you can ${otherwise}`;
}

function byHand(exposure: Exposure, live: Found, forMax: string[]): string {
  const forTaint = isTaintHarmful(exposure, live) ? [UNTAINT] : [];
  const steps = [...forTaint, ...forMax, ...stepsForSize(exposure, live)];
  const text = inOrder([...new Set(steps)]);
  if (steps.includes(ALWAYS_REFRESH)) return `${text}. That ${STAYS_STALE}`;
  return hasSizeThatCannotBeIgnored(exposure) ? `${text}. ${COMES_BACK}` : text;
}

/** A replacement that AWS refuses takes no nodes, but it keeps any other fix from being deployed. */
const isTaintHarmful = (exposure: Exposure, live: Found) => OUTCOMES[forecastTaint(exposure, live).code] !== "safe";

/** A size in a template cannot be ignored, and aws-native sends one that is. */
function hasSizeThatCannotBeIgnored({ type, plan }: Exposure): boolean {
  return !transformKinds.has(type) && plan.sizes.desired !== undefined;
}

/** What keeps the desired size from being sent, without the transform. */
function stepsForSize(exposure: Exposure, live: Found): string[] {
  const { urn, logicalId, rules, plan } = exposure;
  const { paths, wording, sends } = rules;
  const size = live.sizes.desired;
  if (plan.isManagedByTransform || rules.limitingSize === "max") return [];
  if (hasSizeThatCannotBeIgnored(exposure)) {
    const isTooLow = (known(plan.sizes.desired) ?? 0) < size;
    const set = `set ${paths.desired} to ${size}, and do not ignore it while you deploy that`;
    if (!isTooLow) return [];
    return [logicalId ? wording.sizeFix(urn, size) : set];
  }
  const steps: string[] = [];
  if (plan.sizes.desired !== undefined && !plan.ignored.desired) steps.push(wording.sizeFix(urn, size));
  if (sends === "all-if-any" && transformKinds.has(exposure.type)) steps.push(ALWAYS_REFRESH);
  return steps;
}

/** For a group that has outgrown the max which Pulumi would send, because something else has raised it in AWS. */
function stepsForMax(exposure: Exposure, live: Found): string[] {
  const { urn, logicalId, rules, plan } = exposure;
  const withoutOtherRisks = { ...asManaged(exposure), isTainted: false };
  if (riskOf(withoutOtherRisks, live).size === undefined) return [];

  const raise = `raise ${rules.wording.maxName(urn)} to at least ${live.sizes.max}, as it is in AWS`;
  const canFollowAws = !logicalId && rules.ignoredFrom === "stored-output";
  if (plan.ignored.max) return canFollowAws ? [ALWAYS_REFRESH] : [`${raise}, and take it out of ignoreChanges`];

  // With both bounds raised it is likely a schedule's work, which the program's min would undo.
  const isScheduled = live.sizes.min > (known(plan.sizes.min) ?? Infinity) && !plan.ignored.min;
  if (!isScheduled || !canFollowAws) return [raise];
  const { min, max } = rules.paths;
  const ignore = `add "${min}" and "${max}" to the resource's ignoreChanges option, since something else sets them`;
  return rules.isResentByOtherEdits ? [ignore, ALWAYS_REFRESH] : [ignore];
}

/** Under the transform no desired size is a risk. */
const asManaged = (exposure: Exposure): Exposure => ({
  ...exposure,
  plan: { ...exposure.plan, isManagedByTransform: true },
});
