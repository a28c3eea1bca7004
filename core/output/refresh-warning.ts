// A refresh covers every group of a stack, so a fix that asks for one names the groups that it would harm.

/** A longer list would bury the fix. */
const MOST_NAMED = 3;

export interface Endangered {
  title: string;
  /** Such as "would shrink from 9 nodes to 2". */
  harm: string;
  /** What to do for this group before the refresh. */
  step: string;
}

/** `listing` is what shows the groups that are not named. Empty if no group is endangered. */
export function refreshWarning(groups: Endangered[], listing: string): string {
  if (groups.length === 0) return "";
  const sentences = groups.slice(0, MOST_NAMED).map(({ title, harm, step }) => `${title} ${harm}, so first ${step}.`);
  if (groups.length > MOST_NAMED) sentences.push(`${listing} shows ${groups.length - MOST_NAMED} more.`);
  return ["But a refresh does harm elsewhere:", ...sentences].join(" ");
}
