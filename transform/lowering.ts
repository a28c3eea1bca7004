// How the waivers in the stack's config stand towards a group's lowered size. They are read as the pack reads them.
import type { Live } from "../core/model/live";
import type { Situation } from "../core/model/situation";
import { remember } from "../core/model/values";
import {
  type Claim,
  parseStackWaivers,
  type PolicyName,
  type WaiverSet,
  type StackWaivers,
  standings,
} from "../core/model/waivers";

export interface Lowering {
  claim: Claim;
  waiverSet: WaiverSet;
  /** Each waiver that names the group, and how it stands. */
  standings: ReturnType<typeof standings>;
  waiver: Situation["waiver"];
}

export type LoweringOf = (group: Claim["about"], policy: PolicyName, size: number | undefined, live: Live) => Lowering;

export function createLoweringReader(stackWaivers: StackWaivers, now: () => number): LoweringOf {
  const setsByPolicy = new Map<PolicyName, WaiverSet>();

  /** Only the pack knows whether a stack may waive it, and it blocks a lowering that the administrator has not allowed. */
  function readWaiverSet(policy: PolicyName): WaiverSet {
    const { waivers, errors } = parseStackWaivers(policy, stackWaivers);
    return { policy, waivers, allowStackWaivers: true, hints: errors };
  }

  return (about, policy, size, live) => {
    const waiverSet = remember(setsByPolicy, policy, () => readWaiverSet(policy));
    const claim = {
      about,
      size,
      live: live.status === "found" ? live.sizes.desired : undefined,
    };
    const found = standings(claim, waiverSet, now());
    const kinds = found.map(([, standing]) => standing);
    // Without a reading the run stops, where the waiver may yet apply.
    if (kinds.includes("applies") || kinds.includes("no-reading"))
      return { claim, waiverSet, standings: found, waiver: "allows" };
    return { claim, waiverSet, standings: found, waiver: kinds.includes("outgrown") ? "outgrown" : undefined };
  };
}
