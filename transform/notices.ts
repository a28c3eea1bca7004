// What the transform prints where it makes no decision on a size. Each text says what to do.
import type { About } from "../core/model/resource";
import { quote } from "../core/model/text";
import type { DeclaredGroup } from "./observe";

/** Stands where the size would. The engine drops it while it is ignored, and otherwise the provider rejects it. */
export const NO_SIZE = "(keepLiveSize() has stopped this run, and says why above)";

const titleOf = (declared: DeclaredGroup) => declared.kind.rules.wording.title(declared);

export const namesakesText = (declared: DeclaredGroup): string =>
  `${titleOf(declared)}: keepLiveSize() cannot tell it from another group of its name on this CLI (upgrade the CLI), and ` +
  "only ignores its size. An edit of its bounds, or a replacement, can shrink it.";

export const faultText = (declared: DeclaredGroup): string =>
  `${titleOf(declared)}: keepLiveSize() met a fault of its own, and stops the run. Fix: report it to the maintainers. ` +
  `Meanwhile, list ${quote(declared.name)} under except (in Python, exclude), and ignore its size.`;

export const noStateText = (cause: string): string =>
  `keepLiveSize() stops the run, since it could not read the stack's state: ${cause}. To go on would overwrite its ` +
  "record of the program's sizes there. Fix: make `pulumi stack export` give this stack's state with the program's " +
  "own environment, and run again.";

export function earlierGroupsText(groups: Pick<About, "name">[]): string {
  const names = groups.map(({ name }) => quote(name)).join(", ");
  return (
    `keepLiveSize() is called after the program has declared ${names}, and cannot protect what comes before it. ` +
    "Fix: move the call above the program's first resource."
  );
}

export const unmatchedText = (pattern: string, among: "group" | "deployed group"): string =>
  `keepLiveSize() was told to leave out ${quote(pattern)}, which matches no ${among}.`;
