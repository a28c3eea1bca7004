// What the preview of a `pulumi up` hands over to its update.
import type { Replacement } from "./plan";
import type { StoredResource } from "./resource";

/**
 * What the preview saw become of a stored resource or group. It is updated "in-place", is "untouched" by its provider,
 * is "swapped" for another by an import, or is replaced.
 */
export type Previewed = "in-place" | "untouched" | "swapped" | Replacement;

export const previewedKey = ({ urn, id }: StoredResource, logicalId?: string): string => `${urn} ${id} ${logicalId}`;
