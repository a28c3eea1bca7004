import type { Policies } from "@pulumi/policy";
import { once } from "../core/model/values";
import { adapt, type OptionsSource } from "./adapter";
import { asgIgnoresDesiredCapacity } from "./asg-ignores-desired-capacity";
import type { PackHost } from "./engine";
import { noCapacityDip } from "./no-capacity-dip";
import { noLiveGroupRemoval } from "./no-live-group-removal";
import { noServiceShrinkBelowLive } from "./no-service-shrink-below-live";
import { noShrinkBelowLive } from "./no-shrink-below-live";
import { nodegroupIgnoresDesiredSize } from "./nodegroup-ignores-desired-size";
import { scheduleStatesEverySize } from "./schedule-states-every-size";
import { createSession } from "./session";
import { subnetKeepsKubernetesTags } from "./subnet-keeps-kubernetes-tags";

// The closing line comes from no-shrink-below-live, and counts the dips, so those are found first.
export const DEFINITIONS = [
  noCapacityDip,
  noShrinkBelowLive,
  nodegroupIgnoresDesiredSize,
  asgIgnoresDesiredCapacity,
  noLiveGroupRemoval,
  subnetKeepsKubernetesTags,
  noServiceShrinkBelowLive,
  scheduleStatesEverySize,
];

/** The policies for one stack. The host is first asked when the engine gives options or shows a resource. */
export function createPolicies(host: () => PackHost, filesAreWanted: boolean, onOptions?: OptionsSource): Policies {
  const session = once(() => createSession(host()));
  return DEFINITIONS.map((definition) => adapt(definition, session, filesAreWanted, onOptions));
}
