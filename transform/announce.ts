// Tells of a decision before the engine acts on it: the user, and the parts of the transform that watch the whole run.
import { ecsService, resourceIdOf } from "../core/kinds/ecs-service";
import { storedGroups } from "../core/match/groups";
import { secrecyOf } from "../core/match/secrecy";
import type { Decision } from "../core/model/keep/decide";
import { isDeletedFirst } from "../core/model/plan";
import { known } from "../core/model/sizes";
import type { Engine } from "./engine/client";
import { type Decided, decisionText } from "./messages";
import type { Sources } from "./observe";

export async function announce(sources: Sources, engine: Engine, decided: Decided, decision: Decision): Promise<void> {
  const { declared, self, situation } = decided;
  const { plan, live } = situation;
  // When something else ends the run, the reads that are under way fail. That says nothing of AWS.
  if (live.status === "unreadable" && !live.isKnownInUpdate && !(await engine.isRunning())) return;

  const text = await decisionText(sources, decided, decision);
  // Without the command line this may be a destroy, which a stop does not touch.
  const severity = decision.action === "stop" && sources.run.cli.flags().command !== "unknown" ? "error" : "warning";
  // A line that is filed under the group is printed ahead of the provider's error about it.
  if (text) await engine.log(severity, text, declared.urn);
  if (decision.action === "stop") return sources.stops.nameStranded();

  const size = live.status === "found" ? live.sizes.desired : undefined;
  const secrecy = secrecyOf(declared.kind, sources.run.memo, declared, self);
  const sent = decision.action === "send" ? known(decision.size) : undefined;
  const isLowered = sent !== undefined && size !== undefined && sent < size;
  if (isLowered && declared.kind === ecsService) {
    const resourceId = resourceIdOf(self.outputs);
    await sources.newTargets.noteLowering({ service: declared, resourceId, secrecy, from: size, to: sent });
  }

  const [group] = storedGroups(sources.run, self);
  if (group && isDeletedFirst(plan)) {
    await sources.stops.noteDeletedFirst({ urn: declared.urn, group: { ...group, secrecy }, size });
  }
}
