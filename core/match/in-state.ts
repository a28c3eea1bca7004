// Matches a resource of the program to its stored self.
import type { Kind, Planned } from "../kinds/kind";
import { type Resource, type StoredResource, storedSelf } from "../model/resource";
import { hasUnknown } from "../model/values";
import type { Run } from "../run";
import { isForeignState, sightingsInUpdate } from "./foreign-state";
import { asPreviewed } from "./in-preview";

export interface Match {
  kind: Kind;
  /** With the checked inputs as its props. */
  resource: Resource;
  planned: Planned;
  /** Undefined if the resource is new or imported, and if there is no state. */
  stored?: StoredResource;
}

export async function matchInState(run: Run, kind: Kind, resource: Resource, planned: Planned): Promise<Match> {
  const unmatched = { kind, resource, planned };
  const state = await run.state.get();
  const stored = storedSelf(state, resource);
  if (!state || !stored || isSwappedByImport(run, unmatched, stored)) return unmatched;

  // A resource with a plan needs no such check, since the preview's survey has compared the ids of the whole stack.
  if (planned.status === "unseen" && (await isForeignState(sightingsInUpdate(run, state, resource, stored)))) {
    run.state.discard();
    return unmatched;
  }
  return { ...unmatched, stored: hasSecretThatMatters(run, kind, stored) ? await decrypted(run, stored) : stored };
}

/** The stored resource with its secrets decrypted, by a second export. If that export fails, they stay unknown. */
export async function decrypted(run: Run, stored: StoredResource): Promise<StoredResource> {
  const plain = (await run.state.decrypted())?.resources.get(stored.urn);
  return plain && plain.id === stored.id ? plain : stored;
}

function isSwappedByImport(run: Run, { resource, planned }: Match, stored: StoredResource): boolean {
  if (planned.status === "in-place") return planned.id !== stored.id;
  return asPreviewed(run, { resource, stored }) === "swapped";
}

/** A second export is slow, and Pulumi Cloud may audit it, so it is made only when a verdict hangs on a secret. */
function hasSecretThatMatters(run: Run, kind: Kind, { outputs }: StoredResource): boolean {
  if (!hasUnknown(outputs)) return false;
  if (kind.needsDecrypting(outputs, run.memo)) return true;
  // An update has no plan, and finds a replacement by comparing inputs. So it needs the stored value of a secret one.
  if (run.mode === "update" && hasUnknown(kind.identity(outputs))) return true;
  // A refresh puts the live sizes in the place of the stored ones.
  const hasSecretSize = kind
    .quickGroups(outputs, run.memo)
    .some(({ sizes }) => Object.values(sizes).includes("unknown"));
  return hasSecretSize && run.cli.flags().refresh !== "yes";
}
