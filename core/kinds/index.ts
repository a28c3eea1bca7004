import { autoScalingGroup } from "./auto-scaling-group";
import { nativeAutoScalingGroup, nativeNodeGroup } from "./aws-native";
import { cloudFormationStack } from "./cloudformation";
import { ecsService } from "./ecs-service";
import type { Kind } from "./kind";
import { nodeGroup } from "./node-group";
import { scalableTarget } from "./scalable-target";
import type { SingleGroupKind } from "./single-group";

const byType = <K extends Kind>(list: K[]) => new Map(list.map((kind) => [kind.type, kind]));

export const kinds: ReadonlyMap<string, Kind> = byType([
  nodeGroup,
  autoScalingGroup,
  cloudFormationStack,
  nativeNodeGroup,
  nativeAutoScalingGroup,
  ecsService,
  scalableTarget,
]);

/** The kinds that keepLiveSize() manages. */
export const transformKinds: ReadonlyMap<string, SingleGroupKind> = byType([nodeGroup, autoScalingGroup, ecsService]);
