// The ignoreChanges with which a group is registered.
import type { SingleGroupKind } from "../core/kinds/single-group";
import { TRANSFORM_MARK } from "../core/model/ignore-changes";
import { type ProgramRecord, recordEntries } from "../core/model/program-record";
import { covers } from "../core/model/property-path";

/** The program's entries with the desired size ignored or not, and with the transform's mark and record. */
export function ignoreList(
  kind: SingleGroupKind,
  own: string[],
  ignoresSize: boolean,
  record: ProgramRecord,
): string[] {
  const { min, max, desired } = kind.rules.paths;
  // An entry for the block that holds all three sizes goes on to stand for the bounds.
  const withoutSize = (entry: string) =>
    covers([entry], desired) ? [min, max].filter((bound) => covers([entry], bound)) : [entry];
  const entries = ignoresSize ? [...own, desired] : own.flatMap(withoutSize);
  return [...new Set([...entries, TRANSFORM_MARK, ...recordEntries(record)])];
}
