// All that is said of a group only because it is inside a CloudFormation template.
import type { Doubt } from "../../model/doubt";
import type { Locator } from "../../model/locator";
import type { SizeName } from "../../model/sizes";

export interface InTemplate {
  /** Without one, the group stands for any groups of the stack that no template names. */
  logicalId?: string;
  locator?: Locator;
  /** These account for every size that is unknown. */
  doubts: Doubt[];
  /** The sizes that an update does not send, though they are stated. */
  unsent: SizeName[];
  /** The properties that replace the group, inside a stack that is itself only updated. */
  replacedBy: string[];
  /** Its DeletionPolicy retains it. */
  outlivesRemoval: boolean;
  /** Its UpdateReplacePolicy retains it. */
  outlivesReplacement: boolean;
}
