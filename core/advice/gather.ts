// What to advise for a verdict, as data. core/output/ words it.
import type { Verdict } from "../check";
import type { Reference } from "../kinds/kind";
import { hadPreview } from "../match/in-preview";
import { isHarm, OUTCOMES } from "../model/codes";
import { NO_HANDOVER, PREVIEW_FIRST } from "../model/doubt";
import { findFix, findFixIfScheduled, findFixWithTransform, findScaleDown } from "../model/fixes/search";
import type { Step } from "../model/fixes/steps";
import { driftedInputs } from "../model/plan";
import type { StoredResource } from "../model/resource";
import { wayToCreateFirst } from "../plan/order";
import type { Run } from "../run";
import type { Language } from "../stack/project";
import { type Autoscaler, findFixes, type Fixes, withAutoscaler } from "./autoscaler";
import { situationForFixes } from "./next-run";
import type { RefreshHarm } from "./refresh-harms";

/** How to get through if the smaller group is meant. */
export type WayThrough = { action: "waive" } | { action: "scale-down"; size: number; steps: Step[] };

export interface Advice extends Fixes {
  /** For an update without a preview, which cannot see whether some steps have been taken: how to run so that it can. */
  howToShowProgram?: string;
  /** Where `fix` copies bounds that were raised in AWS: the fix if a schedule moves them. */
  fixIfScheduled?: Step[];
  /** The fix for a program that calls keepLiveSize(), with that call first. */
  fixWithTransform?: Step[];
  wayThrough?: WayThrough;
  /** The other groups that an advised refresh would harm. */
  refreshHarms: RefreshHarm[];
  /** What would be left behind if the group took another name. */
  plainReferences: PlainReference[];
  language?: Language;
}

/** What the rest of the stack and AWS can tell. Each may cost a call, and is asked only if the advice hangs on it. */
export interface Inquiries {
  refreshHarms(): Promise<RefreshHarm[]>;
  autoscaler(): Promise<Autoscaler | undefined>;
}

export async function adviceFor(run: Run, verdict: Verdict, ask: Inquiries): Promise<Advice> {
  const { group, plan, live } = verdict;
  const advice: Advice = {
    wayThrough: isWorthWaiving(verdict) ? { action: "waive" } : undefined,
    refreshHarms: [],
    plainReferences: [],
    language: run.cli.language(),
  };
  if (live.status !== "found") return advice;
  const mayBeReplaced =
    verdict.code === "unverified" && plan.action === "update-or-replace" && verdict.problem.isKnownInUpdate;
  const isReplacedForDrift = plan.action === "replace" && driftedInputs(plan.replacement).length > 0;
  if (!isHarm(verdict) && !mayBeReplaced && !isReplacedForDrift) return advice;

  // What may be replaced is safe once its replacement would be.
  const judged = mayBeReplaced ? { ...verdict, plan: { ...plan, action: "replace" as const } } : verdict;
  const next = situationForFixes(run, judged, live);
  Object.assign(advice, findFixes(next, await ask.autoscaler(), findFix));
  const situation = withAutoscaler(next, advice.autoscaler);
  const scaleDown = advice.wayThrough ? undefined : findScaleDown(situation);
  const raisesMax = advice.fix?.some((step) => step.action === "set" && step.name === "max");
  advice.fixIfScheduled = raisesMax ? findFixIfScheduled(situation) : undefined;
  advice.wayThrough ??= scaleDown && { action: "scale-down", ...scaleDown };
  advice.fixWithTransform = findFixWithTransform(situation, advice.fix ?? []);

  const isUnpreviewed = run.mode === "update" && !hadPreview(run);
  if (isUnpreviewed && advice.fix?.some((step) => isSeenOnlyInPreview(step, verdict))) {
    advice.fix = advice.fix.filter((step) => !isSeenOnlyInPreview(step, verdict));
    advice.howToShowProgram = run.cliProcess ? PREVIEW_FIRST : NO_HANDOVER.remedy;
  }

  const actions = [advice.fix, advice.fixIfScheduled, scaleDown?.steps].flatMap((steps = []) =>
    steps.map(({ action }) => action),
  );
  if (actions.includes("create-first")) advice.plainReferences = await plainReferencesTo(run, verdict);
  if (actions.includes("refresh")) {
    const harms = await ask.refreshHarms();
    advice.refreshHarms = harms.filter((harm) => harm.group.resource.urn !== group.resource.urn);
  }
  return advice;
}

/** An update is shown the old value of an ignored size, and the old name where the program has dropped it. */
function isSeenOnlyInPreview(step: Step, { plan, group, stored }: Verdict): boolean {
  if (plan.action !== "replace" || plan.replacement.isForced) return false;
  if (step.action === "set") return plan.ignored[step.name];
  const { nameKey } = group.kind;
  const isShownOldName = group.resource.props[nameKey] === stored?.resource.outputs[nameKey];
  return (
    step.action === "create-first" && wayToCreateFirst(group, plan.replacement) === "remove-name" && isShownOldName
  );
}

/** AWS would stop the update halfway, so no waiver lets it through. */
export function isRefused(verdict: Verdict): boolean {
  return verdict.code === "unverified" ? verdict.problem.isRefused === true : OUTCOMES[verdict.code] === "refused";
}

/** Nobody has asked for a stale size. Where AWS cannot be read, one that this run's refresh has read is not stale. */
function isWorthWaiving(verdict: Verdict): boolean {
  if (isRefused(verdict) || verdict.code === "sends-stale") return false;
  if (verdict.code !== "unverified") return true;
  return verdict.risk !== "sends-stale" || verdict.isRefreshed === true;
}

/** A resource that names a group in plain text, and so does not follow it to a new name. */
export interface PlainReference extends Reference {
  resource: StoredResource;
}

/** The stored resources that name the group, and do not take that name from the group's outputs. */
export async function plainReferencesTo(run: Run, { change, place }: Verdict): Promise<PlainReference[]> {
  const { kind, stored } = change;
  const reference = place && kind.referenceTo?.(place.locator);
  const state = await run.state.get();
  if (!reference || !stored || !state) return [];
  const { type, key, value } = reference;
  const naming = [...state.resources.values()].filter((other) => other.type === type && other.inputs[key] === value);
  const inPlainText = naming.filter((other) => !other.propertyDependencies[key]?.includes(stored.urn));
  return inPlainText.map((resource) => ({ ...reference, resource }));
}
