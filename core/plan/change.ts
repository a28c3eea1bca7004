// The groups that a resource of the program has, and those that it had and loses, as a CloudFormation stack can.
import { findStored, handoverKey } from "../match/in-state";
import { isLookup, type PlannedGroup, plannedGroups, plannedOf, type StoredGroup, storedGroups } from "../match/groups";
import { kinds } from "../kinds";
import { type Resource, type StoredResource, storedSelf } from "../model/resource";
import { at, hasUnknown, type Props, structured } from "../model/values";
import { planOf } from ".";
import type { Run } from "../run";

export interface Revision {
  groups: PlannedGroup[];
  dropped: StoredGroup[];
}

/** Decrypted, if a secret hides which groups it holds. */
export async function revealed(run: Run, stored: StoredResource): Promise<StoredResource> {
  const isHidden = kinds.get(stored.type)?.revise && hasUnknown(stored.outputs) && storedGroups(run, stored).length > 0;
  const state = isHidden ? await run.state.decrypted() : undefined;
  const all = [state?.resources.get(stored.urn), ...(state?.awaitingDeletion ?? [])];
  return all.find((other) => other?.urn === stored.urn && other.id === stored.id) ?? stored;
}

export async function revisionOf(run: Run, resource: Resource, outputs?: Props): Promise<Revision> {
  const rough = await revised(run, resource, outputs, false);
  const [first] = rough.groups;
  if (!first?.isUntouched || first.part) return rough;
  // One group may stand for all of an untouched resource, unless the run can do something to it after all.
  const { action } = planOf(run, first, await findStored(run, first)).plan;
  return action === "none" || action === "left-out" ? rough : revised(run, resource, outputs, true);
}

async function revised(
  run: Run,
  resource: Resource,
  outputs: Props | undefined,
  isThorough: boolean,
): Promise<Revision> {
  const kind = kinds.get(resource.type);
  if (!kind?.revise || isLookup(run, kind, resource))
    return { groups: plannedGroups(run, resource, outputs), dropped: [] };

  const [planned, state] = [plannedOf(outputs), await run.state.get()];
  const self = storedSelf(state, resource);
  // An import may have put another in its place.
  const stored = self && (planned.id ?? self.id) === self.id ? await revealed(run, self) : undefined;
  const tagsOf = (settings?: Props) => at(structured(settings?.defaultTags), "tags");
  const [now, before] = [resource.provider?.props, state?.resources.get(stored?.providerUrn ?? "")?.inputs];
  const { groups, dropped } = kind.revise(
    {
      ...{ props: resource.props, ignoreChanges: resource.ignoreChanges, planned: planned.props, stored },
      defaultTags: [tagsOf(before ?? now), tagsOf(now)],
      refresh: run.cli.flags().refresh,
      isVouched:
        !!stored && run.mode === "update" && run.handover.take()[handoverKey({ resource: stored })] === "untouched",
    },
    run.memo,
    isThorough,
  );
  return {
    groups: groups.map((group) => ({ kind, ...group, resource, planned })),
    dropped: stored ? dropped.map((group) => ({ kind, ...group, resource: stored })) : [],
  };
}
