// What all the types share whose resource is one group, with its sizes among its own inputs.
import type { Props } from "../model/values";
import { type Edit, type EditedGroups, type Group, type Kind, planOnBridge } from "./kind";
import { sizesAt } from "./props";
import type { GroupRules } from "./rules";

export interface SingleGroupKind extends Kind {
  rules: GroupRules;
}

type Essentials = "type" | "policy" | "nameKey" | "required" | "identity" | "locate" | "rules";

/** Anything else of a kind may be given too, in place of the default for the Terraform bridge. */
export interface KindDefinition extends Pick<SingleGroupKind, Essentials>, Partial<Omit<Kind, Essentials>> {
  /** Undefined for a resource that is no group. By default a group has the sizes at the rules' paths. */
  readGroup?: (props: Props) => Omit<Group, "rules"> | undefined;
  effectOf?: (edit: Edit) => EditedGroups["effect"];
}

export function singleGroupKind({ readGroup, effectOf, ...own }: KindDefinition): SingleGroupKind {
  const { rules } = own;

  function groups(props: Props): Group[] {
    const group = readGroup ? readGroup(props) : { sizes: sizesAt(props, rules.paths) };
    return group ? [{ ...group, rules }] : [];
  }

  return {
    ownsGroups: true,
    deletesFirst: "if-named",
    comparesWith: "outputs",
    groups,
    quickGroups: groups,
    isAtStake: (props) => groups(props).length > 0,
    readPlan: planOnBridge,
    plannedSizes: ({ outputs }) => (Object.keys(outputs).length > 0 ? groups(outputs)[0]?.sizes : undefined),
    readEdit: (edit) => ({
      before: edit.stored ? groups(edit.stored.outputs) : [],
      after: groups(edit.props),
      dropped: [],
      effect: effectOf?.(edit) ?? "updated",
    }),
    lastProgram: ({ inputs }) => inputs,
    needsDecrypting: () => false,
    ...own,
  };
}
