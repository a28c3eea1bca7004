// Leaves for an update what only its preview can see.
import type { Verdict } from "../check";
import { noteOn, notesOnStack } from "../match/in-preview";
import { OUTCOMES } from "../model/codes";
import { NO_HANDOVER, type Problem } from "../model/doubt";
import type { Plan, Replacement } from "../model/plan";
import type { Note, Previewed } from "../model/previewed";
import { type Resource, type State, storedSelf } from "../model/resource";
import { secretPathsOf } from "../model/secret-paths";
import { mapSizes } from "../model/sizes";
import { hasUnknown } from "../model/values";
import { hasAnyCause } from "../plan/causes";
import { mayUpdateFollow, type Run } from "../run";
import { twinFinder } from "./twins";

const UNWRITABLE = {
  cause: "the preview could not write its file under $PULUMI_HOME/capacity-guard/, which the update needs",
  remedy: "make that folder writable, or set PULUMI_HOME to one that is",
};

const mayBeBlockedText = ({ cause, remedy }: Problem) => `An update may be blocked halfway: ${cause}. Fix: ${remedy}.`;

/**
 * Gives the verdicts back. If the file cannot be written, what the update would block halfway is blocked now. `program`
 * has each resource of the program that can hold groups.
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
  if (isWritten || notes.length === 0) return verdicts;

  run.warn(mayBeBlockedText(UNWRITABLE));
  if (!isPlainUp) return verdicts;
  return verdicts.map((verdict) =>
    needsItsStartHandedOver(verdict)
      ? { ...verdict, code: "unverified", size: 0, problem: UNWRITABLE, risk: "starts-unseen" }
      : verdict,
  );
}

/** The update would take a new resource for a renamed one, if it came to that before it came to its twins. */
function notesOnAdded(run: Run, verdicts: Verdict[], state: State, program: Resource[]): [string, Note][] {
  const staying = new Set(program.map((resource) => storedSelf(state, resource)));
  const twinsOf = twinFinder(run, state);
  return verdicts.flatMap(({ change: { resource } }) => {
    const twins = storedSelf(state, resource) ? [] : twinsOf(resource);
    const isAdded = twins.length > 0 && twins.every((twin) => staying.has(twin));
    return isAdded ? [noteOn(run, { resource }, "added")] : [];
  });
}

function withoutDeferring(verdict: Verdict): Verdict {
  if (verdict.code !== "deferred") return verdict;
  const problem = {
    cause: `this preview does not know ${verdict.plan.hasUnknownWeights ? "an instance weight" : "one of its sizes"}`,
    remedy: "give that a value which a preview can know, or run a plain `pulumi up` with this pack",
    isKnownInUpdate: true,
  };
  return { ...verdict, code: "unverified", size: 0, problem };
}

const mayBeReplaced = ({ action }: Plan) => action === "replace" || action === "update-or-replace";

function needsItsStartHandedOver({ code, plan, change, live }: Verdict): boolean {
  const isSafeReplacement = mayBeReplaced(plan) && code === "keeps";
  const hasCapacity = live.status === "found" && live.sizes.desired > 0;
  const isStartHidden = plan.ignored[plan.limitingSize] && change.causes.forced.length === 0;
  return isSafeReplacement && hasCapacity && isStartHidden;
}

/** Undefined where the update can tell by itself. */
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
  if (mayBeReplaced(plan)) {
    const hasSecrets = secretPathsOf(resource, stored.resource).length > 0;
    return noteOn(run, group, hasSecrets ? withoutSizes(verdict) : plan.replacement);
  }
  if (!isInPlace) return undefined;
  // The update cannot compare a secret that it cannot decrypt.
  if (effect === "untouched" && hasUnknown(stored.resource.outputs)) return noteOn(run, whole, "untouched");
  return hasAnyCause(causes) ? noteOn(run, group, "in-place") : undefined;
}

/** The file is plain text. In the place of sizes that may be secret, it says that they cover the live size, or are unchanged. */
function withoutSizes({ code, plan, group, live }: Verdict): Previewed {
  const { start, ...rest } = plan.replacement;
  const isEnough = OUTCOMES[code] === "safe" && live.status === "found";
  const hidden = mapSizes<Replacement["start"]["min"] | "as-shown">((name) => {
    if (start[name] === undefined) return undefined;
    return start[name] === group.sizes[name] ? "as-shown" : "hidden";
  });
  return { ...rest, start: hidden, startsAtLeast: isEnough ? live.sizes.desired : undefined };
}
