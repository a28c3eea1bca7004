// Matches a resource of an update to what the update's own preview saw become of it.
import { kinds } from "../catalog";
import { canonical } from "../kinds/props";
import type { Note, Previewed } from "../model/previewed";
import { withoutPaths } from "../model/property-path";
import type { Resource, StoredResource } from "../model/resource";
import { hasUnknown, type Props, textOf } from "../model/values";
import type { Run } from "../run";
import { digestOf, stillHold } from "../stack/handover";

/** A resource, or one group of a template. */
export interface Sighted {
  resource: Resource;
  stored?: StoredResource;
  logicalId?: string;
}

const STACK_KEY = "stack";

/** Left by a preview from which the update's own command line does not follow. */
export const STACK_NOTE: [string, Note] = [STACK_KEY, { previewed: "previewed", basis: {} }];

export function hadPreview({ cli, handover }: Run): boolean {
  return cli.flags().command === "up" || handover.take(STACK_KEY) !== undefined;
}

export function noteOn(run: Run, sighted: Sighted, previewed: Previewed): [string, Note] {
  return [keyOf(run, sighted), { previewed, basis: basisOf(run, sighted.resource, previewed) }];
}

/** An inline program can change with no file changing, so the note also has to fit the resource as it is now. */
export function asPreviewed(run: Run, sighted: Sighted): Previewed | undefined {
  const note = run.mode === "update" ? run.handover.take(keyOf(run, sighted)) : undefined;
  if (!note) return undefined;
  return stillHold(note.basis, basisOf(run, sighted.resource, note.previewed)) ? note.previewed : undefined;
}

function keyOf(run: Run, { resource, stored, logicalId }: Sighted): string {
  if (!stored) return resource.urn;
  // Another update may have come in between. The run's own refresh sets that time too.
  const modified = run.cli.flags().refresh === "no" ? stored.modified : undefined;
  // A stack of the same name on another backend can have the same URN and id, but its group has another ARN.
  return JSON.stringify([stored.urn, stored.id, textOf(stored.outputs.arn), stored.tainted, modified, logicalId]);
}

/** That nothing replaces a resource rests on all its inputs. The update judges a desired size by itself. */
function basisOf({ memo }: Run, resource: Resource, previewed: Previewed): Note["basis"] {
  const { type, props, secretPaths = [], deleteBeforeReplace, provider } = resource;
  const kind = kinds.get(type);
  const sizePaths = kind?.quickGroups(props, memo).map(({ rules }) => rules.paths.desired) ?? [];
  const plain = withoutPaths(props, [...sizePaths, ...secretPaths]);
  const restsOnAll = previewed === "in-place" || previewed === "untouched";
  const inputs: Props = restsOnAll
    ? { ...plain, inputNames: Object.keys(props).sort() }
    : (kind?.identity(plain) ?? {});
  const known = Object.entries({ ...inputs, deleteBeforeReplace, provider: provider?.urn }).filter(
    ([, value]) => !hasUnknown(value),
  );
  return Object.fromEntries(
    known.map(([key, value]) => [key, digestOf(withoutRandomSuffixes(canonical(value ?? null)))]),
  );
}

/** A preview and its update give a new resource different automatic names. */
const withoutRandomSuffixes = (text: string) => text.replace(/-[0-9a-f]{7}\b/g, "");
