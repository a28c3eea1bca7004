// The ignoreChanges with which a group is registered.
import { NO_PATH } from "../core/kinds/rules";
import type { SingleGroupKind } from "../core/kinds/single-group";
import { protects, TRANSFORM_MARK } from "../core/model/ignore-changes";
import { type ProgramRecord, recordEntries } from "../core/model/program-record";
import { covers } from "../core/model/property-path";

/**
 * The program's entries, with each size that they cover spelt out. The engine reads wildcards and brackets, but the
 * provider compares strings, and would otherwise send a covered size once the state's inputs and outputs differ.
 */
export function withSizesSpeltOut({ rules }: SingleGroupKind, own: string[]): string[] {
  const isSpeltOtherwise = (path: string) => path !== NO_PATH && covers(own, path) && !protects(own, path);
  return [...own, ...Object.values(rules.paths).filter(isSpeltOtherwise)];
}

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
  const speltOut = withSizesSpeltOut(kind, own);
  const entries = ignoresSize ? [...speltOut, desired] : speltOut.flatMap(withoutSize);
  return [...new Set([...entries, TRANSFORM_MARK, ...recordEntries(record)])];
}
