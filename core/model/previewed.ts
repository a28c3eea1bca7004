// What the preview hands over to its update.
import type { ProgramSizes, Replacement } from "./plan";
import type { SizeName } from "./sizes";

/**
 * What the preview saw become of a resource or a group. It is updated "in-place", is "untouched" by its provider, is
 * "swapped" for another by an import, is "added" beside twins that stay, is "left-out" by a flag, or is replaced.
 * The stack itself is "previewed".
 */
export type Previewed =
  "in-place" | "untouched" | "swapped" | "added" | "left-out" | "previewed" | PreviewedReplacement;

export interface PreviewedReplacement extends Pick<Replacement, "order" | "cascade" | "startsAtLiveSize"> {
  /** A secret size is "as-shown" if it equals the one that the update's resource hook is shown, and else "hidden". */
  start: Record<SizeName, ProgramSizes[SizeName] | "as-shown">;
  /** The new group counts its size as the old one does, and the provider waits for it to run. */
  hasSoundStart?: boolean;
}

export interface Note {
  previewed: Previewed;
  /** Hashes of what must not change between the preview and the update, by the name that a message gives it. */
  basis: Record<string, string>;
}
