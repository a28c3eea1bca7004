// The group that a replacement creates. The engine shows a policy the old value of an ignored input, but it checks the
// program's own inputs again for a replacement. Only a preview's planned outputs show those.
import type { Group } from "../kinds/kind";
import type { ProgramGroup } from "../match/groups";
import { PREVIEW_FIRST, type Problem, REPLACE_BY_FLAG } from "../model/doubt";
import type { PreviewedReplacement } from "../model/previewed";
import { rootOf } from "../model/property-path";
import { UNKNOWN } from "../model/values";
import type { Run } from "../run";
import type { Change } from "./change";

export interface CreatedGroup {
  created: Group;
  /** Set if the pack is not shown whether the provider waits for the new group, or what its size counts. */
  doubt?: Problem;
}

/** The ignored inputs, other than sizes, that bear on what a replacement starts with. */
export function ignoredStartInputs({ kind, resource, stored, causes }: Change): string[] {
  // The engine shows the program's own values for a new resource, and for a replacement that is forced.
  if (!stored || causes.forced.length > 0) return [];
  const roots = resource.ignoreChanges.map(rootOf);
  const keys = [kind.waitKey ?? [], kind.countingKeys ?? []].flat();
  return keys.filter((key) => roots.includes(key) || roots.includes("*"));
}

/** `handedOver` is what this update's own preview saw. */
export function createdGroupOf(
  run: Run,
  change: Change,
  group: ProgramGroup,
  handedOver: PreviewedReplacement | undefined,
): CreatedGroup {
  const { kind, resource, planned } = change;
  const ignored = ignoredStartInputs(change);
  const isWaitIgnored = ignored.some((key) => key === kind.waitKey);

  if (ignored.length > 0 && planned.status !== "created") {
    const created = isWaitIgnored ? { ...group, startsEmpty: false } : group;
    return { created, doubt: handedOver?.hasSoundStart ? undefined : hiddenInputs(ignored) };
  }

  const props = { ...resource.props };
  for (const key of ignored) {
    // An input that the program leaves out can be planned as unknown.
    const isLeftOut = planned.outputs[key] === UNKNOWN && props[key] === undefined && key !== kind.waitKey;
    props[key] = isLeftOut ? undefined : planned.outputs[key];
  }
  const [created = group] = ignored.length > 0 ? kind.groups(props, run.memo) : [];
  if (created.startsEmpty !== "unknown") return { created };
  return { created, doubt: unknownWait(kind.waitKey, isWaitIgnored) };
}

const hiddenInputs = (keys: string[]): Problem => ({
  cause: `the new one gets the program's own ${keys.join(" and ")}, and an update is not shown the value of an input that is ignored`,
  remedy: `${PREVIEW_FIRST}, or ${REPLACE_BY_FLAG}`,
});

const unknownWait = (key = "", isIgnored: boolean): Problem => ({
  cause: `this preview does not know its ${key}, which decides whether the provider waits for the new one to run`,
  remedy: `give ${key} a value that a preview can know`,
  isKnownInUpdate: !isIgnored,
});
