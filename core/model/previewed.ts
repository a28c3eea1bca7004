// What the preview hands over to its update.
import type { Replacement } from "./plan";
import type { SizeName } from "./sizes";

/**
 * What the preview saw become of a resource or a group. It is updated "in-place", is "untouched" by its provider, is
 * "swapped" for another by an import, is "added" beside twins that stay, or is replaced. The stack itself is "previewed".
 */
export type Previewed = "in-place" | "untouched" | "swapped" | "added" | "previewed" | PreviewedReplacement;

/** A size is "as-shown" where it may be a secret, and equals the one that the update's resource hook is shown. */
export interface PreviewedReplacement extends Omit<Replacement, "start"> {
  start: Record<SizeName, Replacement["start"][SizeName] | "as-shown">;
}

export interface Note {
  previewed: Previewed;
  /** The digest of each input and option on which that rests. */
  basis: Record<string, string>;
}
