// Works out whether --target or --exclude leaves a resource of the program out of this run.
import { asPreviewed } from "../match/in-preview";
import type { Match } from "../match/in-state";
import { diffOf } from "../model/diff";
import { hasRecord } from "../model/program-record";
import { dependenciesOf, type State } from "../model/resource";
import type { Run } from "../run";

export function isLeftOutOfRun(run: Run, { resource, planned, stored }: Match, state: State | undefined): boolean {
  const flags = run.cli.flags();
  if (run.mode === "analyze" || planned.status === "created") return false;
  if (flags.leavesOut(resource.urn)) return true;
  if (!flags.followsDependents || !state || !stored) return false;
  if (!flags.leavesOut(resource.urn, dependenciesOf(stored, state))) return false;

  // The state lacks a dependency that this run adds. But the engine shows a resource that it leaves out as it is stored.
  if (diffOf(resource.props, stored.inputs).changed.length > 0) return false;
  if (run.mode === "preview") return diffOf(planned.outputs, stored.outputs).changed.length === 0;
  // If the engine does update it after all, keepLiveSize() has chosen the size that is shown.
  return hasRecord(resource.ignoreChanges) || asPreviewed(run, { resource, stored }) === "left-out";
}
