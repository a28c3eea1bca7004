// Importing this starts nothing, so that another pack can include these policies.
import { asgIgnoresDesiredCapacity } from "./asg-ignores-desired-capacity";
import type { Policy } from "./define-policy";
import { noLiveGroupRemoval } from "./no-live-group-removal";
import { noShrinkBelowLive } from "./no-shrink-below-live";
import { nodegroupIgnoresDesiredSize } from "./nodegroup-ignores-desired-size";
import { subnetKeepsKubernetesTags } from "./subnet-keeps-kubernetes-tags";

export const policies: Policy[] = [
  noShrinkBelowLive,
  nodegroupIgnoresDesiredSize,
  asgIgnoresDesiredCapacity,
  noLiveGroupRemoval,
  subnetKeepsKubernetesTags,
];
