// A service with no scalable target in the state follows its program's count. But the same change may give it a target,
// and lower that count to the new min. The engine shows the two in any order, so whichever comes second is reported.
import type { Secrecy } from "../core/match/secrecy";
import { isSameService, routeOf, serviceIn } from "../core/match/targets";
import type { ServicePlace } from "../core/model/locator";
import type { About } from "../core/model/resource";
import type { Props } from "../core/model/values";
import { ignoreSizeText, titleFor } from "../core/output/group-wording";
import { sizeText } from "../core/output/phrases";
import { spellingFor } from "../core/output/spelling";
import { ecsService } from "../core/kinds/ecs-service";
import { quote } from "../core/model/text";
import type { Run } from "../core/run";
import type { Engine } from "./engine/client";

/** A service or a scalable target of the program. `provider` is as the option names it. */
interface Declared extends About {
  props: Props;
  options: { provider: string };
}

export interface DeclaredTarget extends Declared {
  /** The URNs of the resources from which its `resourceId` comes. */
  dependsOn: string[];
}

/** A service that is sent its program's lower count. */
export interface Lowering {
  service: Declared;
  place: ServicePlace;
  from: number;
  to: number;
  secrecy: Secrecy;
}

export function watchNewTargets(run: Run, engine: Engine) {
  const targets: DeclaredTarget[] = [];
  const lowerings: Lowering[] = [];

  /** To stop an update would not bring the tasks back, and would keep the target from being created. */
  async function report(lowering: Lowering, target: DeclaredTarget): Promise<void> {
    const text = loweringText(run, lowering, target);
    await (run.mode === "preview" ? engine.stopRun(text) : engine.log("warning", text));
  }

  return {
    async noteTarget(target: DeclaredTarget): Promise<void> {
      targets.push(target);
      const lowering = lowerings.find((candidate) => isTargetOf(target, candidate));
      if (lowering) await report(lowering, target);
    },

    async noteLowering(lowering: Lowering): Promise<void> {
      lowerings.push(lowering);
      const target = targets.find((candidate) => isTargetOf(candidate, lowering));
      if (target) await report(lowering, target);
    },
  };
}

function isTargetOf(target: DeclaredTarget, { service, place }: Lowering): boolean {
  // The name of a service that is replaced is new, or not known yet.
  if (target.dependsOn.includes(service.urn)) return true;
  const route = ({ options, props }: Declared) => routeOf(options.provider, props);
  return isSameService({ ...place, route: route(service) }, { ...serviceIn(target), route: route(target) });
}

function loweringText({ mode, cli }: Run, lowering: Lowering, target: DeclaredTarget): string {
  const { service, from, to } = lowering;
  const { rules } = ecsService;
  const fall = `from ${sizeText(lowering, from)} to ${sizeText(lowering, to)}`;
  const itsTarget = `the scalable target ${quote(target.name)}`;
  const what =
    mode === "preview"
      ? `would shrink ${fall}, in the same change that gives it ${itsTarget}. That stops the run`
      : `is lowered ${fall} by this update, which also gives it ${itsTarget}`;
  const fix = ignoreSizeText({ rules, resource: service }, spellingFor(cli.language()));
  return `${titleFor(rules, service)} ${what}. Fix: ${fix}.`;
}
