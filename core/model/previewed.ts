// What the preview hands over to its update.
import type { Replacement } from "./plan";
import type { SizeName } from "./sizes";

/**
 * What the preview saw become of a resource or a group. It is updated "in-place", is "untouched" by its provider, is
 * "swapped" for another by an import, is "added" beside twins that stay, is "left-out" by a flag, or is replaced.
 * The stack itself is "previewed".
 */
export type Previewed =
  "in-place" | "untouched" | "swapped" | "added" | "left-out" | "previewed" | PreviewedReplacement;

/** A size is "as-shown" where it may be a secret, and equals the one that the update's resource hook is shown. */
export interface PreviewedReplacement extends Omit<Replacement, "start"> {
  start: Record<SizeName, Replacement["start"][SizeName] | "as-shown">;
}

export interface Note {
  previewed: Previewed;
  /** Hashes of what must not change between the preview and the update, by the name that a message gives it. */
  basis: Record<string, string>;
}
