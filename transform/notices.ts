// What the transform prints. Each text is about one group, and says what to do.
import { type SizeName, SIZES } from "../core/model/sizes";
import { CONCEALED, quote } from "../core/model/text";
import type { Need, Notice, Situation } from "./decide";
import { DEADLINE_SECONDS } from "./engine/client";
import type { Declared } from "./situation";

/** Stands where the size would. The engine drops it while it is ignored, and otherwise the provider rejects it. */
export const NO_SIZE = "(keepLiveSize() could not read the live size)";

const titleOf = (declared: Declared) => declared.kind.rules.wording.title(declared);

function unreadableCause({ live }: Situation): string {
  if (live.status !== "unreadable" || !live.action) return "the state does not name the group";
  return live.isTimeout ? `${live.action} got no answer in ${DEADLINE_SECONDS} s` : `${live.action} failed`;
}

function wayThrough({ kind, name }: Declared): string {
  const size = `set ${kind.rules.paths.desired} to the size that the AWS console shows, without ignoring it`;
  return `While AWS stays unreadable: list ${quote(name)} under except (in Python, exclude), and ${size}.`;
}

export function stopText(declared: Declared, situation: Situation, need: Need): string {
  const subject = {
    edit: `The edit to its ${declared.kind.rules.paths.desired}`,
    replacement: "Its replacement",
    bounds: "The edit to its min or max",
  }[need];
  return [
    `${titleOf(declared)} is left as it is.`,
    `${subject} needs its live size, which keepLiveSize() could not read: ${unreadableCause(situation)}.`,
    "The provider's error about that size is what stops the run.",
    "Fix: let its provider make that call, and run again.",
    wayThrough(declared),
  ].join(" ");
}

/** `secrets` are the sizes that the program gives as secrets. */
export function noticeText(declared: Declared, situation: Situation, notice: Notice, secrets: SizeName[]): string {
  const { program, said, live } = situation;
  const { desired: sizePath, max: maxPath } = declared.kind.rules.paths;
  const title = titleOf(declared);
  // Any size may equal a secret one.
  const secretValues: unknown[] = SIZES.filter((name) => secrets.includes(name)).map((name) => program[name]);
  const shown = (size: number | string | undefined) => (secretValues.includes(size) ? CONCEALED : String(size));
  const size = shown(program.desired);
  const max = shown(situation.ignoredBounds.max ? situation.storedOutputs.max : program.max);
  const now = live.status === "found" ? shown(live.sizes.desired) : "";

  switch (notice) {
    case "unreadable":
      return (
        `${title}: keepLiveSize() could not read its live size: ${unreadableCause(situation)}. ` +
        `The run goes on with the size ignored, and stops if it has to create the group anew. ${wayThrough(declared)}`
      );
    case "grown-since":
      return (
        `${title} has grown to ${now}, so lowering ${sizePath} from ${shown(said.desired)} to ${size} is not applied. ` +
        `To scale down, deploy with ${sizePath} at the live size, and then lower it.`
      );
    case "edit-needs-refresh":
      return (
        `${title} runs ${now}, but Pulumi's state already says ${size}, so its new ${sizePath} is not sent yet. ` +
        "Run `pulumi refresh`, and deploy again."
      );
    case "edit-awaits-group":
      return `${title} is not in AWS. Its new ${sizePath} of ${size} is checked again at the next update.`;
    case "edit-not-recorded":
      return (
        `${title} runs ${now}, below its ${sizePath} of ${size}, and is not raised. keepLiveSize() cannot tell an edit on ` +
        "its first run, or of a secret size. To scale up, set the size in AWS, or raise a plain size again after this update."
      );
    case "above-max":
      return (
        `${title} runs ${now}, above its ${maxPath} of ${max}, so keepLiveSize() cannot protect it from a change of its ` +
        "bounds. Raise the max. If another stack transform sets the max, register that one first."
      );
    case "lowered-to-max":
      return `${title} runs ${now}, above its ${maxPath} of ${max}, and this update lowers it to that. To keep its size, raise the max.`;
  }
}

/** For a group whose size is only ignored, as plain ignoreChanges would have it. */
export function onlyIgnoredText(declared: Declared, cause: "no-state" | "namesakes" | "fault"): string {
  const why = {
    "no-state": "could not read the stack's state (run `pulumi stack export` to see why)",
    namesakes: "cannot tell it from another group of its name on this CLI (upgrade the CLI)",
    fault: "met a fault of its own (report it to the maintainers)",
  }[cause];
  return `${titleOf(declared)}: keepLiveSize() ${why}, and only ignores its size. An edit of its bounds, or a replacement, can shrink it.`;
}

export const unmatchedText = (pattern: string, among: "group" | "deployed group"): string =>
  `keepLiveSize() was told to leave out ${quote(pattern)}, which matches no ${among}.`;
