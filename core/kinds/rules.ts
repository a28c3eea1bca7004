// A group's rules: where its sizes are, and how updates treat them.
import type { Problem } from "../model/doubt";
import { protects } from "../model/ignore-changes";
import type { SizeRules } from "../model/plan";
import { mapSizes, type SizeName } from "../model/sizes";
import type { Sends, Update } from "../model/update";

export type GroupType = "node-group" | "auto-scaling-group" | "service" | "scalable-target" | "nested-stack";

/** Where each size is, as `ignoreChanges` and messages spell it. */
export type Paths = Record<SizeName, string>;

/** The path of a size that a type does not have. */
export const NO_PATH = "";

export interface GroupRules extends SizeRules, Pick<Update, "sends" | "ignoredFrom"> {
  type: GroupType;
  paths: Paths;
  /** The action when nothing is edited. */
  atRest: "none" | "idle";
  ignoredSizes(ignoreChanges: string[]): Record<SizeName, boolean>;
  /** A template can leave the desired size of this group out, and so leave it to the autoscaler. */
  canLeaveSizeOut?: boolean;
  /** Why it cannot be located, where there is more to say than that it has no name. */
  nameless?: Problem;
}

/** The rules of a group whose sizes are inputs of a resource on the Terraform bridge. */
export function rulesForInputs(type: GroupType, paths: Paths, sends: Sends): GroupRules {
  return {
    type,
    paths,
    limitingSize: paths.desired === NO_PATH ? "max" : "desired",
    sends,
    ignoredFrom: "stored-output",
    isResentByOtherEdits: false,
    hasSizeInputs: true,
    atRest: "idle",
    ignoredSizes: (entries) => mapSizes((name) => paths[name] !== NO_PATH && protects(entries, paths[name])),
  };
}
