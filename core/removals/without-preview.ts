// What can be done about removals in an update that has had no preview. The engine shows a policy no removal, and deletes
// once the program has ended. But a violation on a new resource ends the run before that.
import { kinds } from "../catalog";
import { quickStoredGroups } from "../match/groups";
import { asPreviewed, hasPreviewSeenGroups, wasDeclaredInPreview } from "../match/in-preview";
import { placeOf } from "../match/place";
import type { Live } from "../model/live";
import type { PolicyName } from "../model/policy-names";
import { type Provider, type Resource, type State, type StoredResource, storedSelf } from "../model/resource";
import { remember } from "../model/values";
import type { Change } from "../plan/change";
import type { Run } from "../run";
import { movedTargetOf } from "./lost-targets";
import { lossesIn, type Removal, type Shown } from "./removals";
import { type IsWaived, renameSuspecter } from "./suspected-renames";

const UNREAD: Live = {
  status: "unreadable",
  cause: "the program no longer uses its provider",
  remedy: "run a preview",
};

/**
 * Watches an update for renames and deletions. There is no watch in a preview, without a state, or in a plain
 * `pulumi up` whose preview has seen no group.
 */
export async function watchUpdate(run: Run) {
  if (run.mode !== "update") return undefined;
  const { command } = run.cli.flags();
  const isWatched = command === "up" ? hasPreviewSeenGroups(run) : ["up-without-preview", "unknown"].includes(command);
  const state = isWatched ? await run.state.get() : undefined;
  return state && createWatch(run, state);
}

function createWatch(run: Run, state: State) {
  // The preview of a plain `pulumi up` has judged the renames and removals that it saw.
  const isPlainUp = run.cli.flags().command === "up";
  const shown: Shown = { resources: new Map(), providers: new Map() };
  const declared = new Set<StoredResource | undefined>();
  const suspectedRename = renameSuspecter(run, state, declared, shown);
  const readings = new Map<string, Live>();
  const readingsByProvider = new Map<string, Promise<unknown>>();

  /** Reads a provider's groups early, so that the closing line can say how large a deleted one was. */
  function readAllUnder(provider: Provider, policy: PolicyName, age: "recent" | "now"): Promise<unknown> {
    const isConcerned = ({ type, providerUrn }: StoredResource) =>
      providerUrn === provider.urn && kinds.get(type)?.policy === policy && kinds.get(type)?.ownsGroups;
    const resources = [...state.resources.values()].filter(isConcerned);
    const groups = resources.flatMap((resource) => quickStoredGroups(run, resource));
    return Promise.all(
      groups.map(async (group) => {
        const place = placeOf(group, group.resource.outputs, provider, state);
        if (place) readings.set(`${group.resource.urn} ${group.logicalId}`, await run.aws.read(place, age));
      }),
    );
  }

  return {
    async noteShown(resource: Resource, policy: PolicyName): Promise<void> {
      const { urn, provider } = resource;
      remember(shown.resources, urn, () => withoutProps(resource));
      shown.providers.set(provider?.urn, provider);
      declared.add(storedSelf(state, resource));
      // A group's check can reuse this reading. For another resource it is not kept, since replacing that may delete groups.
      const age = kinds.has(resource.type) ? "recent" : "now";
      if (provider)
        await remember(readingsByProvider, `${policy} ${provider.urn}`, () => readAllUnder(provider, policy, age));
    },

    movedTargetOf: (change: Change) =>
      isPlainUp ? undefined : movedTargetOf(run, state, change, declared, shown.resources),

    /** The running group whose place a new resource may take, at a smaller size. */
    async renameTo(change: Change, isWaived: IsWaived): Promise<Removal | undefined> {
      const { resource } = change;
      const isNoRename = isPlainUp || storedSelf(state, resource) || asPreviewed(run, { resource }) === "added";
      return isNoRename ? undefined : suspectedRename(change, isWaived);
    },

    /** The groups that the update has deleted, except those that were already drained or gone. Ask at its end. */
    async deleted(policy: PolicyName): Promise<Removal[]> {
      const dropped = [...state.resources.values()].filter(
        (resource) => !declared.has(resource) && (!isPlainUp || wasDeclaredInPreview(run, resource)),
      );
      const losses = await Promise.all(dropped.map((resource) => lossesIn(run, state, resource, "deleted", policy)));
      return losses.flat().flatMap((loss) => {
        const { resource, logicalId, outlivesRemoval, isStandIn } = loss.group;
        const live = readings.get(`${resource.urn} ${logicalId}`);
        const wasEmpty = live?.status === "missing" || (live?.status === "found" && live.sizes.desired === 0);
        const isUnproven = isStandIn && live?.status !== "found";
        return wasEmpty || outlivesRemoval || isUnproven ? [] : [{ ...loss, live: live ?? UNREAD }];
      });
    },
  };
}

/** A copy, so as not to keep the engine's whole request alive. */
function withoutProps({ urn, name, type, parent, aliases, provider }: Resource): Resource {
  return { urn, name, type, parent, aliases, provider, ignoreChanges: [], props: {} };
}
