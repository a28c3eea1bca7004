// Every resource type that has groups.
import { autoScalingGroup } from "./kinds/auto-scaling-group";
import { nativeAutoScalingGroup, nativeNodeGroup } from "./kinds/aws-native";
import { cloudFormationStack } from "./kinds/cloudformation";
import { ecsService } from "./kinds/ecs-service";
import type { Kind } from "./kinds/kind";
import { nodeGroup } from "./kinds/node-group";
import { scalableTarget } from "./kinds/scalable-target";
import type { SingleGroupKind } from "./kinds/single-group";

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
