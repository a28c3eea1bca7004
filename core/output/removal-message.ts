// Words the removal of a group. It decides nothing.
import { withoutState } from "../model/doubt";
import type { About } from "../model/resource";
import { quote } from "../model/text";
import type { Removal } from "../preview/removals";
import type { Language } from "../stack/project";
import { resizeCommand } from "./aws-command";
import { amountOf, titleOf, unverifiedMessage } from "./phrases";
import { spell } from "./spelling";

/** Undefined for a group that AWS no longer has. */
export function removalMessage(removal: Removal, language?: Language): string | undefined {
  const { group, live, renamedTo } = removal;
  const { what, fix } = wordsFor(removal);
  const subject = `${titleOf(group)} ${what}`;
  if (live.status === "missing") return undefined;
  if (live.status !== "found") return unverifiedMessage(subject, live, "The update deletes it, which leaves 0");

  const deleted = `${subject}, and would be deleted with its ${amountOf(live)}.`;
  if (renamedTo) return [deleted, ...renameLines(removal, renamedTo)].join("\n");
  const drain = resizeCommand(removal, live.sizes, 0);
  const howToDrain = drain ? ` To drain it, once its work has moved: run ${drain}.` : "";
  return [deleted, `Fix: ${spell(fix, language)}.${howToDrain}`].join("\n");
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

function wordsFor({ code, group }: Removal): { what: string; fix: string } {
  const isNamedInTemplate = group.inTemplate?.logicalId !== undefined;
  const retain = isNamedInTemplate ? "DeletionPolicy: Retain" : "retainOnDelete";
  switch (code) {
    case "removed":
      return {
        what: `is gone from the program${isNamedInTemplate ? " or switched off by its Condition" : ""}`,
        fix: `put the group back, and drain it or deploy it with ${retain} before removing it`,
      };
    case "swapped":
      return {
        what: "gives way to the group that its import option names",
        fix: "drain it, or deploy it with retainOnDelete, before changing the import",
      };
    case "awaits-deletion":
      return { what: "is left over from an unfinished replacement", fix: "grow the new group, and drain the old one" };
  }
}

function renameLines({ group: old, droppedBy }: Removal, { group, start }: Required<Removal>["renamedTo"]): string[] {
  const newName = droppedBy ? group.inTemplate?.logicalId : group.resource.name;
  const fix = droppedBy
    ? `keep the logical id ${quote(old.inTemplate?.logicalId)} in the template`
    : `if it is the same group, give it the option aliases: [${quote(old.resource.urn)}]`;
  return [`This looks like a rename: ${quote(newName)} is new, and starts at ${start}.`, `Fix: ${fix}.`];
}
