// What the preview of a `pulumi up` hands over to its update.
import type { Replacement } from "./plan";
import type { StoredResource } from "./resource";
import type { SizeName } from "./sizes";
import { textOf } from "./values";

/**
 * What the preview saw become of a stored resource or group. It is updated "in-place", is "untouched" by its provider,
 * is "swapped" for another by an import, or is replaced.
 */
export type Previewed = "in-place" | "untouched" | "swapped" | PreviewedReplacement;

/** A size is "as-shown" where it may be a secret, and equals the one that the update's resource hook is shown. */
export interface PreviewedReplacement extends Omit<Replacement, "start"> {
  start: Record<SizeName, Replacement["start"][SizeName] | "as-shown">;
}

/** A stack of the same name on another backend can have the same URN and id, but its group has another ARN. */
export const previewedKey = ({ urn, id, outputs }: StoredResource, logicalId?: string): string =>
  `${urn} ${id} ${textOf(outputs.arn)} ${logicalId}`;
