// In an update without a preview, a new resource may be a stored twin under another name. This finds the twin that would
// lose most. A stack can have thousands of twins, so each list of them is read and ranked once, and not for each newcomer.
import { changesSincePreview } from "../match/in-preview";
import type { PolicyName } from "../model/policy-names";
import type { State, StoredResource } from "../model/resource";
import { hasUnknown, once } from "../model/values";
import type { Change } from "../plan/change";
import type { Run } from "../run";
import { type Removal, removalsOfTwins, type Shown } from "./removals";
import { startOf } from "./renames";
import { type Lookalikes, twinFinder } from "./twins";

/** Among more twins than this, the pack does not look for the one that the new resource is most like. */
const MOST_COMPARED = 20;

const RANKING_MILLISECONDS = 30_000;

export type IsWaived = (removal: Removal) => boolean;

/** A group that cannot be read may be of any size. */
function sizeAtStake({ live }: Removal): number {
  if (live.status === "found") return live.sizes.desired;
  return live.status === "missing" ? 0 : Infinity;
}

/** `declared` and `shown` grow as the engine shows the program. */
export function renameSuspecter(run: Run, state: State, declared: Set<StoredResource | undefined>, shown: Shown) {
  const twinsOf = twinFinder(run, state);
  const decryptedFinder = once(() => run.state.decrypted().then((plain) => plain && twinFinder(run, plain)));
  const rankings = new Map<Lookalikes, { madeAt: number; ranked: Set<Removal> }>();
  const isDeclared = ({ urn }: StoredResource) => declared.has(state.resources.get(urn));

  /** The unwaived twins come first, and among them the largest. */
  async function rankingOf(twins: Lookalikes, policy: PolicyName, isWaived: IsWaived): Promise<Set<Removal>> {
    const last = rankings.get(twins);
    if (last && run.now() - last.madeAt < RANKING_MILLISECONDS) return last.ranked;
    const undeclared = twins.filter((twin) => !isDeclared(twin));
    const removals = await removalsOfTwins(run, state, undeclared, [], shown, policy);
    removals.sort((one, other) => sizeAtStake(other) - sizeAtStake(one) || 0);
    const ranked = new Set([...removals.filter((removal) => !isWaived(removal)), ...removals]);
    rankings.set(twins, { madeAt: run.now(), ranked });
    return ranked;
  }

  /** The first undeclared twins of each list, up to one more than are compared. */
  async function suspectsAmong(lists: Lookalikes[], policy: PolicyName, isWaived: IsWaived): Promise<Removal[]> {
    const suspects: Removal[] = [];
    for (const twins of lists) {
      const ranked = await rankingOf(twins, policy, isWaived);
      const limit = suspects.length + MOST_COMPARED;
      for (const removal of ranked) {
        if (isDeclared(removal.group.resource)) ranked.delete(removal);
        else if (suspects.push(removal) > limit) break;
      }
    }
    return suspects;
  }

  /** Undefined if no running group would lose capacity to this new resource. */
  return async function suspectedRename(change: Change, isWaived: IsWaived): Promise<Removal | undefined> {
    const { resource, kind, pairs } = change;
    // The old group goes before the tasks or instances of one that starts empty have come.
    const start = Math.min(...pairs.map(({ group }) => (group.startsEmpty ? 0 : (startOf(group) ?? 0))));
    const wouldLose = (removal: Removal) => start < sizeAtStake(removal);

    let suspects = await suspectsAmong(twinsOf(resource), kind.policy, isWaived);
    if (!suspects.some(wouldLose)) return undefined;
    // If the secrets cannot be decrypted, they are taken to be the same.
    const hasSecrets = suspects.some(({ group }) => hasUnknown(group.resource.inputs));
    const decryptedTwinsOf = hasSecrets ? await decryptedFinder() : undefined;
    if (decryptedTwinsOf) suspects = await suspectsAmong(decryptedTwinsOf(resource), kind.policy, isWaived);

    const twins = [...new Set(suspects.map(({ group }) => group.resource))];
    const compared =
      suspects.length > MOST_COMPARED
        ? suspects
        : await removalsOfTwins(run, state, twins, [change], shown, kind.policy);
    const losing = compared.filter(wouldLose);
    const unwaived = losing.filter((removal) => !isWaived(removal));
    // A new resource takes the place of one twin at most.
    const likeliest = unwaived.find(({ rename }) => rename) ?? unwaived[0] ?? losing[0];
    return likeliest && { ...likeliest, changesSincePreview: changesSincePreview(run, { resource }) };
  };
}
