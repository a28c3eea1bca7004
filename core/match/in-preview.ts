// Finds the note that an update's own preview has left on a resource, and checks that the note still holds.
import { kinds } from "../catalog";
import { canonical } from "../kinds/props";
import type { Note, Previewed } from "../model/previewed";
import { rootOf, withoutPaths } from "../model/property-path";
import type { About, Resource, StoredResource } from "../model/resource";
import { hasUnknown, type Props, textOf } from "../model/values";
import type { Run } from "../run";
import { changesSince, digestOf } from "../stack/handover";

/** A resource, or one group of a template. */
export interface Sighted {
  resource: Resource;
  stored?: StoredResource;
  logicalId?: string;
}

const STACK_KEY = "stack";

const PREVIEWED: Note = { previewed: "previewed", basis: {} };

const declaredKey = ({ urn }: StoredResource) => `declared ${urn}`;

/** These notes say that there was a preview, and which of the stored resources its program has declared. */
export function notesOnStack(declared: StoredResource[]): [string, Note][] {
  return [STACK_KEY, ...declared.map(declaredKey)].map((key) => [key, PREVIEWED]);
}

export const hasPreviewSeenGroups = ({ handover }: Run): boolean => handover.take(STACK_KEY) !== undefined;

export const hadPreview = (run: Run): boolean => run.cli.flags().command === "up" || hasPreviewSeenGroups(run);

export const wasDeclaredInPreview = ({ handover }: Run, stored: StoredResource): boolean =>
  handover.take(declaredKey(stored)) !== undefined;

/** Whether the preview saw the group deleted ahead of a dependency. The update may not have been shown the group yet. */
export function wasCascadePreviewed({ handover }: Run, stored: StoredResource): boolean {
  const previewed = handover.take(keyOf({ resource: stored }))?.previewed;
  return typeof previewed === "object" && previewed.cascade !== undefined;
}

export function noteOn(run: Run, sighted: Sighted, previewed: Previewed): [string, Note] {
  return [keyOf(sighted), { previewed, basis: basisOf(run, sighted, previewed) }];
}

/** Undefined if the preview has left no note, or if the resource has changed since. */
export function asPreviewed(run: Run, sighted: Sighted): Previewed | undefined {
  const note = noteLeftOn(run, sighted);
  return note && changesSincePreview(run, sighted).length === 0 ? note.previewed : undefined;
}

/** The names of the things that have changed since the preview, and void its note. Empty if there was no preview. */
export function changesSincePreview(run: Run, sighted: Sighted): string[] {
  if (run.mode !== "update") return [];
  const note = noteLeftOn(run, sighted);
  return note ? changesSince(note.basis, basisOf(run, sighted, note.previewed)) : run.handover.changes();
}

const noteLeftOn = (run: Run, sighted: Sighted) =>
  run.mode === "update" ? run.handover.take(keyOf(sighted)) : undefined;

const keyOf = ({ resource, logicalId }: { resource: About; logicalId?: string }): string =>
  JSON.stringify([resource.urn, logicalId]);

function basisOf(run: Run, sighted: Sighted, previewed: Previewed): Note["basis"] {
  const { resource, stored } = sighted;
  // The time of the last change shows whether another update came in between. Under a refresh it changes anyway.
  const modified = run.cli.flags().refresh === "no" ? stored?.modified : undefined;
  const parts: Props = {
    // A stack of the same name on another backend can have the same URN and id, but its group has another ARN.
    "its stored state": [stored?.id, textOf(stored?.outputs.arn), stored?.tainted, modified],
    "its deleteBeforeReplace": resource.deleteBeforeReplace,
    "its provider": resource.provider?.urn,
  };
  for (const [path, value] of Object.entries(inputsThatCount(run, sighted, previewed))) {
    // A resource that this run creates gets another automatic name in the update than in the preview.
    const isSteady = !hasUnknown(value) && !resource.freshInputs?.includes(rootOf(path));
    if (isSteady) parts[`its ${path}`] = value;
  }
  return Object.fromEntries(Object.entries(parts).map(([name, value]) => [name, digestOf(canonical(value ?? null))]));
}

/** A note that says "not replaced" holds only while every input is unchanged. The update judges a desired size by itself. */
function inputsThatCount({ memo }: Run, { resource, stored }: Sighted, previewed: Previewed): Props {
  const { type, props, secretPaths = [] } = resource;
  const kind = kinds.get(type);
  if (!kind) return {};
  const sizePaths = kind.quickGroups(props, memo).map(({ rules }) => rules.paths.desired);
  const plain = { ...withoutPaths(props, [...sizePaths, ...secretPaths]) };

  // The engine picks another automatic name in each run. So compare only whether the name is new, and not the name itself.
  const name = textOf(plain[kind.nameKey]);
  if (name !== undefined && name !== stored?.outputs[kind.nameKey]) plain[kind.nameKey] = "a new name";

  const restsOnAll = previewed === "in-place" || previewed === "untouched";
  return restsOnAll ? { ...plain, "list of inputs": Object.keys(props).sort() } : kind.identity(plain);
}
