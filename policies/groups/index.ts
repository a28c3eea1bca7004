import { autoScalingGroup } from "./auto-scaling-group";
import { cloudFormationStack } from "./cloudformation-stack";
import type { GroupType } from "./group";
import { nativeAutoScalingGroup } from "./native-auto-scaling-group";
import { nativeNodeGroup } from "./native-node-group";
import { nodeGroup } from "./node-group";

const all = [nodeGroup, autoScalingGroup, cloudFormationStack, nativeNodeGroup, nativeAutoScalingGroup];

export const groupTypes: ReadonlyMap<string, GroupType> = new Map(all.map((type) => [type.type, type]));
