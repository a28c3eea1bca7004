// A preview sees replacements and program values that its update does not. This writes them down as notes for the update.
import type { Verdict } from "../check";
import { noteOn, notesOnStack } from "../match/in-preview";
import { NO_HANDOVER, type Problem, REPLACE_BY_FLAG } from "../model/doubt";
import { forecastReplacement } from "../model/new-group";
import { mayBeReplaced } from "../model/plan";
import type { Note, PreviewedReplacement } from "../model/previewed";
import { type Resource, type State, storedSelf } from "../model/resource";
import { holdsSecret, secretPathsOf } from "../model/secret-paths";
import { mapSizes, type SizeName } from "../model/sizes";
import { hasUnknown, remember } from "../model/values";
import { hasAnyCause } from "../plan/causes";
import { ignoredStartInputs } from "../plan/created-group";
import { type Lookalikes, twinFinder } from "../removals/twins";
import { mayUpdateFollow, type Run } from "../run";

const UNWRITABLE = {
  cause: "the preview could not write its file under $PULUMI_HOME/capacity-guard/, which the update needs",
  remedy: "make that folder writable, or set PULUMI_HOME to one that is",
};

const SECRET_START = {
  cause: "the ignored size at which it starts is a secret, which a preview does not pass on to its update",
  remedy: REPLACE_BY_FLAG,
};

const mayBeBlockedText = ({ cause, remedy }: Problem) => `An update may be blocked halfway: ${cause}. Fix: ${remedy}.`;

/**
 * Writes the notes, and gives the verdicts back. If the update of a plain `pulumi up` would be blocked halfway for lack of
 * a note, the verdict blocks now. `program` has each resource of the program that can hold groups.
 */
export async function leaveForUpdate(run: Run, previewed: Verdict[], program: Resource[]): Promise<Verdict[]> {
  // Only in a plain `pulumi up` is the update sure to come, and to run with this pack.
  const isPlainUp = run.cli.flags().command === "up";
  const verdicts = isPlainUp ? previewed : previewed.map(withoutDeferring);
  if (!run.cliProcess && verdicts.some(needsItsStartHandedOver)) run.warn(mayBeBlockedText(NO_HANDOVER));
  if (!mayUpdateFollow(run)) return verdicts;

  const state = await run.state.get();
  const notes = verdicts.map((verdict) => noteFor(run, verdict, state)).filter((note) => note !== undefined);
  if (!isPlainUp && state) notes.push(...notesOnAdded(run, verdicts, state, program));
  const ofStack = verdicts.length > 0 ? notesOnStack(verdicts.flatMap(({ change }) => change.stored ?? [])) : [];
  const isWritten = run.handover.leave(Object.fromEntries([...notes, ...ofStack]));
  const isUnwritten = !isWritten && notes.length > 0;
  if (isUnwritten) run.warn(mayBeBlockedText(UNWRITABLE));

  return verdicts.map((verdict) => {
    const isCutOff = isUnwritten ? needsItsStartHandedOver(verdict) : hangsOnSecretStart(verdict);
    if (!isCutOff) return verdict;
    const problem = isUnwritten ? UNWRITABLE : SECRET_START;
    if (isPlainUp) return { ...verdict, code: "unverified", size: 0, problem, risk: "starts-unseen" };
    run.warn(mayBeBlockedText(problem));
    return verdict;
  });
}

/** If the update sees a new group before its twin, it mistakes it for a rename. These notes say that both stay. */
function notesOnAdded(run: Run, verdicts: Verdict[], state: State, program: Resource[]): [string, Note][] {
  const staying = new Set(program.map((resource) => storedSelf(state, resource)));
  const twinsOf = twinFinder(run, state);
  const answers = new Map<Lookalikes, boolean>();
  const allStay = (twins: Lookalikes) => remember(answers, twins, () => twins.every((twin) => staying.has(twin)));
  return verdicts.flatMap(({ change: { resource } }) => {
    const twins = storedSelf(state, resource) ? [] : twinsOf(resource);
    const isAdded = twins.length > 0 && twins.every(allStay);
    return isAdded ? [noteOn(run, { resource }, "added")] : [];
  });
}

function withoutDeferring(verdict: Verdict): Verdict {
  if (verdict.code !== "deferred") return verdict;
  const problem = {
    cause: `this preview does not know ${verdict.plan.counting.hasUnknownWeights ? "an instance weight" : "one of its sizes"}`,
    remedy: "give it a value that a preview can know, or run a plain `pulumi up` with this pack",
    isKnownInUpdate: true,
  };
  return { ...verdict, code: "unverified", size: 0, problem };
}

function needsItsStartHandedOver({ code, plan, change, live }: Verdict): boolean {
  const isSafeReplacement = mayBeReplaced(plan) && code === "keeps";
  const hasCapacity = live.status === "found" && live.sizes.desired > 0;
  const isSizeHidden = plan.ignored[plan.rules.limitingSize] && change.causes.forced.length === 0;
  const isStartHidden = isSizeHidden || ignoredStartInputs(change).length > 0;
  return isSafeReplacement && hasCapacity && isStartHidden;
}

/** The note on one group. Undefined if the update needs none to reach the same verdict. */
function noteFor(run: Run, verdict: Verdict, state: State | undefined): [string, Note] | undefined {
  const { change, stored, plan } = verdict;
  const { resource, planned, effect, causes } = change;
  const self = storedSelf(state, resource);
  const isInPlace = planned.status === "in-place";
  if (self && isInPlace && planned.id !== self.id) return noteOn(run, { resource, stored: self }, "swapped");
  if (!stored) return undefined;

  const whole = { resource, stored: stored.resource };
  const group = { ...whole, logicalId: stored.logicalId };
  if (change.isLeftOut) return run.cli.flags().followsDependents ? noteOn(run, whole, "left-out") : undefined;
  if (mayBeReplaced(plan)) return noteOn(run, group, withoutSecretSizes(verdict));
  if (!isInPlace) return undefined;
  // The update cannot compare a secret that it cannot decrypt.
  if (effect === "untouched" && hasUnknown(stored.resource.outputs)) return noteOn(run, whole, "untouched");
  return hasAnyCause(causes) ? noteOn(run, group, "in-place") : undefined;
}

/** The handover file is plain text. In the place of a secret size, the note says whether the update will be shown that size. */
function withoutSecretSizes(verdict: Verdict): PreviewedReplacement {
  const { code, plan, group } = verdict;
  const start = mapSizes<PreviewedReplacement["start"]["min"]>((name) => {
    const size = plan.program[name];
    if (size === undefined || !isSecretStart(verdict, name)) return size;
    return size === group.sizes[name] ? "as-shown" : "hidden";
  });
  const { order, cascade, startsEmpty, doubt, needsBlueGreen } = plan.replacement;
  const { unit, hasUnknownWeights } = plan.counting;
  const harm = verdict.code === "unverified" ? verdict.risk : code;
  const isCountedAlike = harm !== "unit-changes" && unit !== "unknown" && !hasUnknownWeights;
  const hasSoundStart = isCountedAlike && !startsEmpty && !doubt && !needsBlueGreen;
  return { order, cascade, start, hasSoundStart, startsAtLiveSize: plan.transform.manages && code === "keeps" };
}

/** Under the transform the start is the live size, and a template's sizes have no path. There any secret size counts. */
function isSecretStart({ plan, group, stored }: Verdict, name: SizeName): boolean {
  if (plan.transform.manages || !plan.rules.hasSizeInputs) return group.secrecy.sizes;
  return holdsSecret(secretPathsOf(group.resource, stored?.resource), group.rules.paths[name]);
}

/** Whether the update would need a start that is a secret, which no file may hand over. */
function hangsOnSecretStart(verdict: Verdict): boolean {
  if (!needsItsStartHandedOver(verdict)) return false;
  const { plan, live } = verdict;
  const { start, startsAtLiveSize } = withoutSecretSizes(verdict);
  const program = mapSizes((name) => (plan.ignored[name] && start[name] === "hidden" ? "hidden" : plan.program[name]));
  const asInUpdate = { ...plan, program, replacement: { ...plan.replacement, startsAtLiveSize } };
  return live.status === "found" && forecastReplacement(asInUpdate, live).code !== "keeps";
}
