// Matches a resource of the program to its stored self.
import type { Kind, Planned } from "../kinds/kind";
import { isNotShown } from "../model/live";
import { type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import { hasUnknown, type Props, textOf } from "../model/values";
import type { Run } from "../run";
import { asPreviewed } from "./in-preview";
import { placeAt } from "./place";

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

  if (await namesAnotherBackendsGroup(run, unmatched, stored, state)) {
    run.state.discard();
    return unmatched;
  }
  return { ...unmatched, stored: hasSecretThatMatters(run, kind, stored) ? await decrypted(run, stored) : stored };
}

/** The same resource from a second export. If that fails, its secrets stay unknown. */
export async function decrypted(run: Run, stored: StoredResource): Promise<StoredResource> {
  const state = await run.state.decrypted();
  const candidates = [state?.resources.get(stored.urn), ...(state?.awaitingDeletion ?? [])];
  return candidates.find((other) => other?.urn === stored.urn && other.id === stored.id) ?? stored;
}

/** The same resource in a `later` export of this update. One that its refresh has dropped counts as deleted. */
export function laterSelf(run: Run, stored: StoredResource, later: State | undefined): StoredResource {
  if (!later) return stored;
  const mayBeDropped = run.cli.flags().refresh !== "no";
  return later.resources.get(stored.urn) ?? { ...stored, awaitsReplacement: mayBeDropped };
}

function isSwappedByImport(run: Run, { resource, planned }: Match, stored: StoredResource): boolean {
  if (planned.status === "in-place") return planned.id !== stored.id;
  return asPreviewed(run, { resource, stored }) === "swapped";
}

/**
 * Without a plan, a name that differs from the stored one is taken for a replacement's. But if AWS has a group by the
 * new name and none by the stored one, then the state is not this stack's.
 */
async function namesAnotherBackendsGroup(run: Run, match: Match, stored: StoredResource, state: State) {
  const { kind, resource, planned } = match;
  const name = textOf(resource.props[kind.nameKey]);
  const storedName = textOf(stored.outputs[kind.nameKey]);
  const isRenamed = name !== undefined && storedName !== undefined && name !== storedName;
  if (!isRenamed || planned.status !== "unseen" || !kind.ownsGroups) return false;

  const placeIn = (props: Props) => {
    const locator = kind.locate(props);
    return locator && placeAt(locator, props, resource.provider, state);
  };
  const storedPlace = placeIn(stored.outputs);
  const newPlace = placeIn(resource.props);
  if (!storedPlace || !newPlace) return false;
  if (!isNotShown(await run.aws.read(storedPlace))) return false;
  const byNewName = await run.aws.read({ ...newPlace, presumedNew: { comesAlone: false, isAutoNamed: false } });
  return byNewName.status === "found";
}

/** A second export is slow, and Pulumi Cloud may audit it, so it is made only when a verdict hangs on a secret. */
function hasSecretThatMatters(run: Run, kind: Kind, { outputs }: StoredResource): boolean {
  if (!hasUnknown(outputs)) return false;
  if (kind.needsDecrypting(outputs, run.memo)) return true;
  // A preview's plan shows a replacement, but `up` has to find it by comparing.
  if (run.mode === "update" && hasUnknown(kind.identity(outputs))) return true;
  // A refresh puts the live sizes in the place of the stored ones.
  const hasSecretSize = kind
    .quickGroups(outputs, run.memo)
    .some(({ sizes }) => Object.values(sizes).includes("unknown"));
  return hasSecretSize && run.cli.flags().refresh !== "yes";
}
