// For a resource whose program cannot be seen, the program of the last update stands in.
import { asLastDeclared, type StoredGroup } from "../match/groups";
import type { Provider } from "../model/resource";
import type { Run } from "../run";
import { noCauses } from "./causes";
import type { Change, Pair } from "./change";

/** What a run does to one stored group if its program has not changed. */
export function unchanged(run: Run, stored: StoredGroup, provider?: Provider): { change: Change; pair: Pair } {
  const { kind } = stored;
  const { urn, name, type, ignoreChanges, tainted } = stored.resource;
  const resource = { urn, name, type, ignoreChanges, provider, props: kind.lastProgram(stored.resource), aliases: [] };
  const pair = { group: { ...asLastDeclared(run, stored), resource }, stored };
  const change: Change = {
    kind,
    resource,
    planned: { status: "unseen", outputs: {} },
    stored: stored.resource,
    causes: { ...noCauses(), forced: tainted ? ["taint"] : [] },
    effect: "untouched",
    pairs: [pair],
    dropped: [],
    // The state does not tell whether the program or the transform ignores a count. Neither lowers an unedited one.
    isServiceWithoutTarget: false,
    isLeftOut: run.mode !== "analyze" && run.cli.flags().leavesOut(urn),
  };
  return { change, pair };
}
