import { autoScalingGroup } from "./auto-scaling-group";
import { nativeAutoScalingGroup, nativeNodeGroup } from "./aws-native";
import { cloudFormationStack } from "./cloudformation/stack";
import type { Kind } from "./kind";
import { nodeGroup } from "./node-group";

const all = [nodeGroup, autoScalingGroup, cloudFormationStack, nativeNodeGroup, nativeAutoScalingGroup];

export const kinds: ReadonlyMap<string, Kind> = new Map(all.map((kind) => [kind.type, kind]));
