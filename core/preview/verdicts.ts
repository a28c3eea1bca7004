// Checks the groups of a preview, and leaves for the update what only a preview can see.
import { check, type Verdict } from "../check";
import { type Previewed, previewedKey } from "../model/previewed";
import { type State, storedSelf } from "../model/resource";
import { hasUnknown } from "../model/values";
import type { PolicyName } from "../model/waivers";
import { hasAnyCause } from "../plan/causes";
import type { Run } from "../run";
import type { Preview } from "./survey";

export async function checkPreview(run: Run, preview: Preview, policy: PolicyName): Promise<Verdict[]> {
  const changes = preview.changes.filter(({ kind }) => kind.policy === policy);
  const verdicts = (await Promise.all(changes.map((change) => check(run, change, preview)))).flat();
  if (run.mode === "preview") {
    const state = await run.state.get();
    const entries = verdicts.map((verdict) => entryForUpdate(verdict, state));
    run.handover.leave(Object.fromEntries(entries.filter((entry) => entry !== undefined)));
  }
  return verdicts;
}

/** Undefined where the update can tell by itself. */
function entryForUpdate({ change, stored, plan }: Verdict, state: State | undefined): [string, Previewed] | undefined {
  const { resource, planned, effect, causes } = change;
  const self = storedSelf(state, resource);
  const isInPlace = planned.status === "in-place";
  if (self && isInPlace && planned.id !== self.id) return [previewedKey(self), "swapped"];
  if (!stored) return undefined;

  const key = previewedKey(stored.resource, stored.inTemplate?.logicalId);
  if (plan.action === "replace") return [key, plan.replacement];
  if (!isInPlace) return undefined;
  // The update cannot compare a secret that it cannot decrypt.
  if (effect === "untouched" && hasUnknown(stored.resource.outputs))
    return [previewedKey(stored.resource), "untouched"];
  return hasAnyCause(causes) ? [key, "in-place"] : undefined;
}
