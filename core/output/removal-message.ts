// Words the removal of a group. It decides nothing.
import { componentOf } from "../model/components";
import { changedSincePreview, PREVIEW_FIRST, withoutState } from "../model/doubt";
import type { Found, Live } from "../model/live";
import { mayNotHaveJoined } from "../model/load";
import type { About } from "../model/resource";
import { quote } from "../model/text";
import type { Removal } from "../removals/removals";
import { type Rename, startOf } from "../removals/renames";
import type { Language } from "../stack/project";
import { aliasText } from "./alias-text";
import { resizeCommand } from "./aws-command";
import { nounFor } from "./group-wording";
import { amountOf, liveSizeNote, problemMessage, sizeText, titleOf } from "./phrases";
import { type Spelling, spellingFor } from "./spelling";

/** Undefined for a group that AWS no longer has. */
export function removalMessage(removal: Removal, language?: Language): string | undefined {
  const { code, group, live, rename, mayBeInApply } = removal;
  if (code === "deleted") return deletedMessage(removal);
  if (code === "twinned") return twinMessage(removal, language);
  const { what, howToKeep } = removalWords(code, removal, spellingFor(language));
  const subject = `${titleOf(group)} ${what}`;
  if (live.status === "missing") return undefined;
  if (live.status !== "found")
    return problemMessage(`${subject}, and the pack could not verify that it is empty.`, live);

  const deleted = `${subject}, and would be deleted with its ${amountOf(group, live)}.`;
  const causes = [rename && renameLine(removal, rename), liveSizeNote(group, live)];
  // The step that destroys something comes last, for a reader who takes the first one.
  const fixes = [
    `Fix: ${aliasFix(removal, language) ?? howToKeep}.`,
    mayBeInApply && "If you declare it inside apply(), move it out.",
    drainText(removal, live),
  ];
  const lines = [[deleted], causes, fixes].map((sentences) => sentences.filter(Boolean).join(" "));
  return lines.filter(Boolean).join("\n");
}

/** Undefined where draining would not let the change through. A daemon cannot be drained. */
function drainText(removal: Removal, live: Found): string | undefined {
  if (removal.group.hasNoSize || removal.rename?.takesItsName) return undefined;
  // EKS does not resize a node group that has never become active.
  if (mayNotHaveJoined(live.eksStatus))
    return "If it is meant to be deleted, first check that no pod runs on its nodes.";
  const command = resizeCommand(removal, live.sizes, "drain");
  const how = command ? `with ${command}` : "by setting its size to 0 in AWS";
  // This block also keeps any new group of the same change from being created.
  return `If it is meant to be deleted, first deploy whatever is to take over, with this ${nounFor(removal.group.rules)} still in the program. Then move its work, and drain it ${how}.`;
}

/** Undefined if no new resource may be the group under another name. */
function aliasFix(removal: Removal, language?: Language): string | undefined {
  const { group, rename, possibleAliases = [] } = removal;
  if (rename) return renameFix(removal, rename, language);
  if (possibleAliases.length === 0) return undefined;
  const aliases = possibleAliases.map((fix) => aliasText(group, fix, "that one", language));
  return `if it has become one of the new ${nounFor(group.rules)}s, ${aliases.join(", or ")}`;
}

/** For a preview that has no state to compare the program with. `noun` is "group" or "service". */
export function unseenRemovalsMessage(stack: About, noun: string, stateError: string): string {
  const what = `Stack ${quote(stack.name)}: could not verify that no ${noun} is removed or renamed.`;
  return problemMessage(what, withoutState(stateError));
}

function deletedMessage({ group, live }: Removal): string {
  const amount = live.status === "found" ? ` with its ${amountOf(group, live)}` : ", and its size had not been read";
  return `${titleOf(group)} was gone from the program, and has been deleted${amount}. Only a preview can block a removal.`;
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
  { group, droppedBy }: Removal,
  spell: Spelling,
): { what: string; howToKeep: string } {
  const noun = nounFor(group.rules);
  const component = componentOf(group.resource);
  const retained = `deploy ${component ? `the ${component}` : "it"} with the option ${spell.name("retainOnDelete")}`;
  const putBack = `if that is a mistake, put the ${noun} back`;
  switch (code) {
    case "removed": {
      if (droppedBy) {
        const howToKeep = `${putBack}. To keep it in AWS, deploy it with DeletionPolicy: Retain before removing it`;
        return { what: "is gone from the program or switched off by its Condition", howToKeep };
      }
      const alsoForGet = component ? "" : ", even as a .get()";
      const howToKeep = `${putBack}. To keep it in AWS${alsoForGet}, ${retained} before removing it`;
      return { what: "is gone from the program", howToKeep };
    }
    case "swapped":
      return {
        what: `gives way to the ${noun} that its import option names`,
        howToKeep: `to keep it in AWS, ${retained} before changing the import`,
      };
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
  return `if it is the same ${nounFor(old.rules)}, ${aliasText(old, rename, "it", language)}`;
}
