// Which ignoreChanges entries protect a size. The engine parses a path grammar, but the provider compares strings.
import { hasRecord } from "./program-record";
import { rootOf, segmentsOf } from "./property-path";

/** An entry that matches no input, by which keepLiveSize() tells the pack that it manages a group. */
export const TRANSFORM_MARK = "capacityGuardKeepsLiveSize";

export const protects = (ignoreChanges: string[], path: string): boolean =>
  ignoreChanges.includes(path) || ignoreChanges.includes(rootOf(path));

/** The entries that look meant for `path` and do not protect it, each with the reason. */
export function nearMisses(ignoreChanges: string[], path: string): { entry: string; why: string }[] {
  if (protects(ignoreChanges, path)) return [];
  if (ignoreChanges.includes(TRANSFORM_MARK) && !hasRecord(ignoreChanges)) {
    return [{ entry: TRANSFORM_MARK, why: "that is only a mark, which the transform leaves where it runs" }];
  }
  const [whole, parent, leaf] = [path, rootOf(path), segmentsOf(path).at(-1) ?? path].map(letters);
  return ignoreChanges
    .filter((entry) => [whole, parent, leaf, `${parent}*`, `*${leaf}`, "*"].includes(letters(entry)))
    .map((entry) => ({ entry, why: whyItFails(entry, path) }));
}

const letters = (path: string) => path.toLowerCase().replace(/\[\*\](?=.)|[^a-z*]/g, "");

function whyItFails(entry: string, path: string): string {
  const reasons = [
    /\s/.test(entry) && "Pulumi does not trim spaces from a path",
    entry.includes("_") && "a path is camelCase in every language, Python too",
    /\[\d+\]|\.\d|\[\*\]./.test(entry) && `${rootOf(path)} is not a list in Pulumi, so it takes no index`,
    /(^|\.)[A-Z]|size|config|capacity/.test(entry.replace(/_[a-z]/g, "")) && "a path is case-sensitive",
    path.includes(".") && /^\W*desired/i.test(entry) && `the size is nested inside ${rootOf(path)}`,
  ].filter(Boolean);
  if (reasons.length > 0) return reasons.join(", and ");
  return /[*"]/.test(entry)
    ? "the engine understands it but the provider matches exact strings, so it stops protecting after the next update"
    : "it is not spelt as the property is";
}
