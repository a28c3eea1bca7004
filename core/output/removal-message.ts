// Words the removal of a group. It decides nothing.
import { changedSincePreview, PREVIEW_FIRST, withoutState } from "../model/doubt";
import type { Live } from "../model/live";
import type { About } from "../model/resource";
import { quote } from "../model/text";
import type { MovedTarget } from "../removals/moved-targets";
import type { Removal } from "../removals/removals";
import { type Rename, startOf } from "../removals/renames";
import type { Language } from "../stack/project";
import { resizeCommand } from "./aws-command";
import { componentOf, throughComponent } from "./group-wording";
import { amountOf, sizeText, titleOf, UNDRAINED, UNDRAINED_FIX, unverifiedMessage } from "./phrases";
import { aliasOption, type Spelling, spellingFor } from "./spelling";

const MAY_BE_IN_APPLY =
  "The preview has unknown values, which may be the cause: it skips what is declared inside their apply().";

/** Undefined for a group that AWS no longer has. */
export function removalMessage(removal: Removal, language?: Language): string | undefined {
  const { code, group, live, rename, possibleAlias, mayBeInApply } = removal;
  if (code === "deleted") return deletedMessage(removal);
  if (code === "twinned") return twinMessage(removal, language);
  const { what, fix } = removalWords(code, group, spellingFor(language));
  const subject = `${titleOf(group)} ${what}`;
  if (live.status === "missing") return undefined;
  if (live.status !== "found") return unverifiedMessage(subject, live, "The update deletes it, which leaves 0");

  const fate = mayBeInApply ? " as this preview ran it, and may" : ", and would";
  const deleted = `${subject}${fate} be deleted with its ${amountOf(group, live)}.`;
  const causes = [rename && renameLine(removal, rename), mayBeInApply && MAY_BE_IN_APPLY].filter(Boolean).join(" ");
  const moveOut = mayBeInApply
    ? " But if it is declared inside apply(), move it out, and pass it the output itself."
    : "";
  if (rename) return [deleted, causes, `Fix: ${renameFix(removal, rename, language)}.${moveOut}`].join("\n");
  // In the next two cases no command to drain it is given, since the group may not be going at all.
  if (possibleAlias) {
    const ifRenamed = `if it has become one of the new groups, give that one the option ${aliasOption(possibleAlias, language)}`;
    return [deleted, causes, `Fix: ${ifRenamed}. Otherwise ${fix}.${moveOut}`].filter(Boolean).join("\n");
  }
  if (mayBeInApply) return [deleted, causes, `Fix: ${fix}.${moveOut}`].join("\n");

  if (live.isUndrained) return [deleted, UNDRAINED, `Fix: ${UNDRAINED_FIX}.`].join("\n");
  // A daemon cannot be drained.
  const drain = !group.hasNoSize && resizeCommand(removal, live.sizes, "drain");
  const howToDrain = drain ? ` Only if it is to be deleted: move its work, and drain it with ${drain}.` : "";
  return [deleted, `Fix: ${fix}.${howToDrain}`].join("\n");
}

export function movedTargetMessage({ old, rename }: MovedTarget, language?: Language): string {
  return [
    `${titleOf(old)} would lose its autoscaler.`,
    `The new target ${quote(rename.group.resource.name)} is for the same service. AWS keeps one target for each service, so to delete the old one deregisters both.`,
    `Fix: ${aliasFix(rename, language)}.`,
  ].join("\n");
}

/** For a preview that has no state to compare the program with. `noun` is "group" or "service". */
export function unseenRemovalsMessage(stack: About, noun: string, stateError: string): string {
  const { cause, remedy } = withoutState(stateError);
  return [
    `Stack ${quote(stack.name)}: could not verify that no ${noun} is removed or renamed.`,
    `Cause: ${cause}.`,
    `Fix: ${remedy}.`,
  ].join("\n");
}

function deletedMessage({ group, live }: Removal): string {
  const amount = live.status === "found" ? ` with its ${amountOf(group, live)}` : ", and its size had not been read";
  return `${titleOf(group)} was gone from the program, and has been deleted${amount}. Only a preview that lacks it too can block that.`;
}

function twinMessage(removal: Removal, language?: Language): string {
  const { group, live, rename } = removal;
  const amount =
    live.status === "found"
      ? `with its ${amountOf(group, live)}`
      : `at a size that could not be read (${whyUnread(live)})`;
  const what = `${titleOf(group)} may be gone from the program, and would then be deleted ${amount}.`;
  const ifBothStay = `If both stay, ${PREVIEW_FIRST}, or give the new one the option ${spellingFor(language).name("dependsOn")} on the old one.`;
  const changes = removal.changesSincePreview ?? [];
  const dropped = changes.length > 0 ? ` The preview does not count, since ${changedSincePreview(changes)}.` : "";
  if (!rename) return `${what}${dropped}\nFix: ${PREVIEW_FIRST}.`;
  return [
    what + dropped,
    renameLine(removal, rename),
    `Fix: ${renameFix(removal, rename, language)}. ${ifBothStay}`,
  ].join("\n");
}

const whyUnread = (live: Live) => ("cause" in live ? live.cause : "AWS does not show it");

/** For the closing line of an update. */
export function uncheckedRemovalsText(hadPreview: boolean, deleted: Removal[]): string[] {
  const titles = deleted.map(({ group }) => titleOf(group));
  const unchecked = hadPreview ? [] : ["Removals went unchecked, since only a preview shows them"];
  return titles.length > 0 ? [...unchecked, `The update has deleted: ${titles.join(", ")}`] : unchecked;
}

function removalWords(
  code: Exclude<Removal["code"], "twinned" | "deleted">,
  group: Removal["group"],
  spell: Spelling,
): { what: string; fix: string } {
  const isNamedInTemplate = group.logicalId !== undefined;
  const retain = isNamedInTemplate ? "DeletionPolicy: Retain" : spell.name("retainOnDelete");
  switch (code) {
    case "removed":
      return {
        what: `is gone from the program${isNamedInTemplate ? " or switched off by its Condition" : ""}`,
        fix: `put the group back. To keep it in AWS${isNamedInTemplate ? "" : ", also for a .get() of it"}, deploy it with ${retain} before removing it`,
      };
    case "swapped":
      return {
        what: "gives way to the group that its import option names",
        fix: `drain it, or deploy it with ${spell.name("retainOnDelete")}, before changing the import`,
      };
    case "awaits-deletion":
      return { what: "is left over from an unfinished replacement", fix: "grow the new group, and drain the old one" };
  }
}

function renameLine({ group: old, droppedBy }: Removal, { group }: Rename): string {
  const start = startOf(group);
  const newName = droppedBy ? group.logicalId : group.resource.name;
  const isMove = !droppedBy && newName === old.resource.name;
  const what = isMove ? `a move: ${quote(newName)} has another parent` : `a rename: ${quote(newName)} is new`;
  return `This looks like ${what}${start === undefined ? "" : `, and starts at ${sizeText(group, start)}`}.`;
}

function renameFix({ group: old, droppedBy }: Removal, rename: Rename, language?: Language): string {
  if (droppedBy) return `keep the logical id ${quote(old.logicalId)} in the template`;
  return `if it is the same group, ${aliasFix(rename, language, "it")}`;
}

function aliasFix({ group, on, alias }: Rename, language: Language | undefined, self = "the new target"): string {
  const holder = on.urn === group.resource.urn ? self : `the ${on.type.replace(":index:", ".")} ${quote(on.name)}`;
  return `give ${holder} the option ${aliasOption(alias, language)}${throughComponent(componentOf(on.urn))}`;
}
