// The end of a preview, where the engine shows the planned outputs of the whole stack.
import { check, type Overview, type Verdict } from "../check";
import { handoverKey } from "../match/in-state";
import { placeOf, type PlannedGroup, plannedOf, type StoredGroup, storedGroups } from "../match/groups";
import { ignoredSizes } from "../kinds/kind";
import type { Previewed } from "../model/plan";
import { type Resource, type State, storedSelf } from "../model/resource";
import { hasUnknown } from "../model/values";
import type { PolicyName } from "../model/waivers";
import { revisionOf } from "../plan/change";
import type { Run } from "../run";

export interface Preview extends Overview {
  /** Everything that the stack hook was given. */
  resources: Resource[];
  /** The groups that are in the program. */
  groups: PlannedGroup[];
  /** Those that a resource which stays no longer holds. */
  dropped: StoredGroup[];
}

/** `inputs` has each resource that holds groups as the resource hook saw it. */
export async function survey(run: Run, resources: Resource[], inputs: Map<string, Resource>): Promise<Preview> {
  const state = await run.state.get();
  const pairs = resources.flatMap((resource) => {
    const stored = storedSelf(state, resource);
    return stored?.id && !resource.type.startsWith("pulumi:") ? { resource, stored, ...plannedOf(resource.props) } : [];
  });
  const revising = resources.flatMap((resource) => {
    const [seen, stored] = [inputs.get(resource.urn), storedSelf(state, resource)];
    // The stack hook also gets what a refresh has read or --target leaves out, though the program no longer has it.
    // Before CLI 3.174 an import skips the resource hook, and then its outputs have to stand in for its inputs.
    const isImport = !seen && state && stored?.id !== plannedOf(resource.props).id && resource.type.startsWith("aws:");
    return seen || isImport ? revisionOf(run, seen ?? resource, resource.props) : [];
  });
  const revisions = await Promise.all(revising);
  const [groups, dropped] = [revisions.flatMap((it) => it.groups), revisions.flatMap((it) => it.dropped)];
  const replaced = pairs.filter(({ fate }) => fate === "created");
  const confirmed = pairs.some(({ id, stored }) => id === stored.id);
  const contradicted = pairs.some(({ id, stored }) => id !== undefined && id !== stored.id);
  if (state && (await isForeign(run, state, groups, confirmed, contradicted))) run.state.discard();
  return {
    ...{ resources, groups, dropped, confirmed },
    replaced: new Map(replaced.map(({ resource, stored }) => [stored.urn, resource])),
  };
}

/** Another backend's state disagrees with the engine, but so does an import. AWS tells the two apart. */
async function isForeign(run: Run, state: State, groups: PlannedGroup[], confirmed: boolean, contradicted: boolean) {
  const kept = groups.filter(({ planned }) => planned.fate === "kept");
  const stored = kept.map((group) => storedSelf(state, group.resource));
  if (kept.some(({ planned }, i) => planned.id === stored[i]?.id)) return false;
  const signs = kept.map(async (group, i) => {
    const place = placeOf(group, stored[i]?.outputs ?? group.planned.props, group.resource.provider, state);
    const live = place && (await run.aws.read(place));
    if (stored[i]) return live?.kind === "missing";
    // An import has just read the size that it plans with.
    const [planned] = group.kind.groups(group.planned.props, run.memo);
    const isIgnored = ignoredSizes(group.kind, group.resource.ignoreChanges).desired;
    return !confirmed && isIgnored && live?.kind === "found" && live.sizes.desired !== planned?.sizes.desired;
  });
  return kept.length > 0 ? (await Promise.all(signs)).includes(true) : contradicted && !confirmed;
}

/** Checks the groups of one policy, and leaves for the update what only a preview can see. */
export async function checkPreview(run: Run, preview: Preview, policy: PolicyName): Promise<Verdict[]> {
  const groups = preview.groups.filter(({ kind }) => kind.policy === policy);
  const verdicts = await Promise.all(groups.map((group) => check(run, group, preview)));
  const state = await run.state.get();
  const previewed = verdicts.flatMap(({ group, stored, plan, isSuspect }): [string, Previewed][] => {
    const self = storedSelf(state, group.resource);
    const isSwapped = self && group.planned.fate === "kept" && group.planned.id !== self.id;
    if (isSwapped) return storedGroups(run, self).map((old) => [handoverKey(old), "swapped"]);
    if (stored && plan.action === "replace") return [[handoverKey(stored), plan.replacement]];
    // The update cannot compare a secret that it cannot decrypt.
    if (stored && group.isUntouched && hasUnknown(stored.resource.outputs)) {
      return [[handoverKey({ resource: stored.resource }), "untouched"]];
    }
    return stored && isSuspect && group.planned.fate === "kept" ? [[handoverKey(stored), "kept"]] : [];
  });
  if (run.mode === "preview") run.handover.leave(Object.fromEntries(previewed));
  return verdicts;
}
