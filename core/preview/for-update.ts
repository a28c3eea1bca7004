// Leaves for the update of a `pulumi up` what only its preview can see.
import type { Verdict } from "../check";
import { OUTCOMES } from "../model/codes";
import type { Plan, Replacement } from "../model/plan";
import { type Previewed, previewedKey } from "../model/previewed";
import { type State, storedSelf } from "../model/resource";
import { secretPathsOf } from "../model/secret-paths";
import { mapSizes } from "../model/sizes";
import { hasUnknown } from "../model/values";
import { hasAnyCause } from "../plan/causes";
import type { Run } from "../run";

const UNWRITABLE = {
  cause: "the preview could not write its file under $PULUMI_HOME/capacity-guard/, which the update needs",
  remedy: "make that folder writable, or set PULUMI_HOME to one that is",
};

/** Gives the verdicts back. If the file cannot be written, what the update would block halfway is blocked now. */
export async function leaveForUpdate(run: Run, previewed: Verdict[]): Promise<Verdict[]> {
  // Only in a plain `pulumi up` is the update sure to run with this pack.
  const verdicts = run.cli.flags().command === "up" ? previewed : previewed.map(withoutDeferring);
  const state = await run.state.get();
  const entries = verdicts.map((verdict) => entryFor(verdict, state)).filter((entry) => entry !== undefined);
  const isWritten = run.handover.leave(Object.fromEntries(entries));
  if (isWritten || entries.length === 0) return verdicts;

  run.warn(`An update may be blocked halfway: ${UNWRITABLE.cause}. Fix: ${UNWRITABLE.remedy}.`);
  // Without the command line, this may be a preview that no update follows.
  if (run.cli.flags().command !== "up") return verdicts;
  return verdicts.map((verdict) =>
    needsItsStartHandedOver(verdict)
      ? { ...verdict, code: "unverified", size: 0, problem: UNWRITABLE, risk: "starts-unseen" }
      : verdict,
  );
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
function entryFor(verdict: Verdict, state: State | undefined): [string, Previewed] | undefined {
  const { change, stored, plan } = verdict;
  const { resource, planned, effect, causes } = change;
  const self = storedSelf(state, resource);
  const isInPlace = planned.status === "in-place";
  if (self && isInPlace && planned.id !== self.id) return [previewedKey(self), "swapped"];
  if (!stored) return undefined;

  const key = previewedKey(stored.resource, stored.logicalId);
  if (mayBeReplaced(plan)) {
    const hasSecrets = secretPathsOf(resource, stored.resource).length > 0;
    return [key, hasSecrets ? withoutSizes(verdict) : plan.replacement];
  }
  if (!isInPlace) return undefined;
  // The update cannot compare a secret that it cannot decrypt.
  if (effect === "untouched" && hasUnknown(stored.resource.outputs))
    return [previewedKey(stored.resource), "untouched"];
  return hasAnyCause(causes) ? [key, "in-place"] : undefined;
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
