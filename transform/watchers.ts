// The two parts of the transform that watch the whole run, and what each learns from a decision.
import { ecsService } from "../core/kinds/ecs-service";
import { storedGroups } from "../core/match/groups";
import { secrecyOf } from "../core/match/secrecy";
import { storedService } from "../core/match/targets";
import type { Decision } from "../core/model/keep/decide";
import { isDeletedFirst } from "../core/model/plan";
import { known } from "../core/model/sizes";
import type { Run } from "../core/run";
import type { Engine } from "./engine/client";
import type { Decided } from "./messages";
import { watchNewTargets } from "./new-targets";
import { createStops } from "./stops";

export type Watchers = ReturnType<typeof createWatchers>;

export function createWatchers(run: Run, engine: Engine) {
  const stops = createStops(run, engine);
  const newTargets = watchNewTargets(run, engine);

  async function noteDecision({ declared, self, situation }: Decided, decision: Decision): Promise<void> {
    if (decision.action === "stop") return stops.nameStranded();

    const { plan, live } = situation;
    const size = live.status === "found" ? live.sizes.desired : undefined;
    const secrecy = secrecyOf(declared.kind, run.memo, declared, self);
    const sent = decision.action === "send" ? known(decision.size) : undefined;
    const isLowered = sent !== undefined && size !== undefined && sent < size;
    if (isLowered && declared.kind === ecsService) {
      await newTargets.noteLowering({ service: declared, place: storedService(self), secrecy, from: size, to: sent });
    }

    const [group] = storedGroups(run, self);
    if (group && isDeletedFirst(plan)) {
      await stops.noteDeletedFirst({ urn: declared.urn, group: { ...group, secrecy }, size });
    }
  }

  return { stops, newTargets, noteDecision };
}
