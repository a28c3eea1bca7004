// Single steps that several fixes share.
import type { Verdict } from "../../check";
import { loweredFrom, readRecord } from "../../model/program-record";

export const RUN_AGAIN = "run again, since the group has grown after keepLiveSize() read it";
export const REFRESH = "run with --refresh (or run `pulumi refresh` first)";

export const raiseMax = ({ group }: Verdict, least: number): string =>
  `raise ${group.rules.wording.maxName(group.resource.urn)} to at least ${least}`;

export const sizeFix = ({ group }: Verdict, least: number): string =>
  group.rules.wording.sizeFix(group.resource.urn, least);

/** Undefined unless keepLiveSize() sends a size because the program has lowered it. */
export function undoLowering({ plan, group }: Verdict): string | undefined {
  const from = plan.ignored.desired ? undefined : loweredFrom(readRecord(group.resource.ignoreChanges));
  return from === undefined ? undefined : `set ${group.rules.paths.desired} back to ${from}`;
}
