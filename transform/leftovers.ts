// After a failed replacement, a new group takes its size from the group that carries the load, which may be an older one.
import { leftoversOf, type StoredGroup } from "../core/match/groups";
import type { Live } from "../core/model/live";
import { carrierOf } from "../core/model/load";
import type { Run } from "../core/run";
import type { ProviderChoice } from "./engine/client";
import type { LiveSizeReader } from "./live-size";

/** `own` is the reading of the newest group. */
export async function readCarrier(
  run: Run,
  reader: LiveSizeReader,
  newest: StoredGroup,
  own: Live,
  choice: ProviderChoice,
): Promise<Live> {
  // A size in another unit is no use as a start.
  const leftovers = leftoversOf(run, newest).filter(({ unit = "units" }) => unit === (newest.unit ?? "units"));
  if (leftovers.length === 0) return own;

  async function withRunning({ kind, resource, unit = "units", weights }: StoredGroup, live: Live) {
    // The provider gives only the number of instances, and not what each counts for.
    const isCountable = !weights && (unit === "units" || unit === "tasks");
    if (live.status !== "found" || !isCountable) return { live };
    return { live: { ...live, ...(await reader.running(kind, resource.outputs, choice)) } };
  }
  async function readLeftover(group: StoredGroup) {
    return withRunning(group, await reader.read(group.kind, group.resource.outputs, choice));
  }
  const [first, ...older] = await Promise.all([withRunning(newest, own), ...leftovers.map(readLeftover)]);
  return carrierOf(first, older).live;
}
