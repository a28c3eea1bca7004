import { autoScalingGroup } from "./auto-scaling-group";
import { nativeAutoScalingGroup, nativeNodeGroup } from "./aws-native";
import { cloudFormationStack } from "./cloudformation";
import { ecsService } from "./ecs-service";
import type { Kind } from "./kind";
import { nodeGroup } from "./node-group";
import { scalableTarget } from "./scalable-target";

const all = [
  nodeGroup,
  autoScalingGroup,
  cloudFormationStack,
  nativeNodeGroup,
  nativeAutoScalingGroup,
  ecsService,
  scalableTarget,
];

export const kinds: ReadonlyMap<string, Kind> = new Map(all.map((kind) => [kind.type, kind]));
