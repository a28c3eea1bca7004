// What this run does to one resource: its stored self, whether a flag leaves it out, what replaces it, and its groups
// before and after.
import { ecsService } from "../kinds/ecs-service";
import type { Edit, EditedGroups, Group } from "../kinds/kind";
import {
  asLastDeclared,
  deletedGroupsOf,
  kindOf,
  type ProgramGroup,
  sameGroupIn,
  type StoredGroup,
} from "../match/groups";
import { asPreviewed, hadPreview } from "../match/in-preview";
import { type Match, matchInState } from "../match/in-state";
import { secrecyOf, withSecretOfService } from "../match/secrecy";
import { storedTargetOf } from "../match/targets";
import { diffOf } from "../model/diff";
import type { TargetWhereabouts } from "../model/plan";
import { hasRecord } from "../model/program-record";
import { dependenciesOf, type Provider, type Resource, type State } from "../model/resource";
import { at, type Props, structured } from "../model/values";
import type { Run } from "../run";
import { type Causes, causesOf, hasAnyCause, noCauses } from "./causes";

/** A group of the program, with its stored self if it has one. */
export interface Pair {
  group: ProgramGroup;
  stored?: StoredGroup;
}

export interface Change extends Match {
  causes: Causes;
  effect: EditedGroups["effect"];
  pairs: Pair[];
  /** The stored groups that the resource no longer holds, as a CloudFormation stack can lose them. */
  dropped: StoredGroup[];
  /** For an ECS service. */
  scalableTarget?: TargetWhereabouts;
  /** By --target or --exclude. */
  isLeftOut: boolean;
}

/** `outputs` are a preview's planned ones. Undefined for a resource in which no group is at stake. */
export async function changeOf(run: Run, resource: Resource, outputs: Props = {}): Promise<Change | undefined> {
  const kind = kindOf(run, resource);
  if (!kind?.isAtStake(resource.props)) return undefined;
  return changeOfMatch(run, await matchInState(run, kind, resource, kind.readPlan(outputs)));
}

export async function changeOfMatch(run: Run, match: Match): Promise<Change> {
  const { kind, resource, stored } = match;
  const state = await run.state.get();
  const causes = causesOf(run, match, state);
  const edited = kind.readEdit(await editOf(run, match, causes), run.memo);
  const { before, after, effect } = edited;

  const secrecy = withSecretOfService(run, secrecyOf(kind, run.memo, resource, stored), kind, resource.props, state);
  const asStored = (groups: Group[]) =>
    stored ? groups.map((group) => ({ ...group, kind, resource: stored, secrecy })) : [];
  const storedGroups = asStored(before);
  const pairs = after.map((group) => ({
    group: { ...group, kind, resource, secrecy },
    stored: sameGroupIn(storedGroups, group),
  }));
  const onlyInLeftovers = deletedGroupsOf(run, stored?.leftovers ?? []).filter((group) => !sameGroupIn(before, group));
  const dropped = [...asStored(edited.dropped), ...onlyInLeftovers];
  const targetInState = stored && storedTargetOf(stored, state) ? "in-state" : "not-in-state";
  const scalableTarget = kind === ecsService ? targetInState : undefined;
  const isLeftOut = isLeftOutOfRun(run, match, state);
  return { ...match, causes, effect, pairs, dropped, scalableTarget, isLeftOut };
}

/** An update without a preview cannot see what its own refresh has found. */
export function hasUnseenRefresh(run: Run): boolean {
  const { refresh, command } = run.cli.flags();
  return run.mode === "update" && refresh === "yes" && command === "up-without-preview" && !hadPreview(run);
}

async function editOf(run: Run, { resource, planned, stored }: Match, causes: Causes): Promise<Edit> {
  const state = await run.state.get();
  const settings = resource.provider?.props;
  const storedSettings = state?.resources.get(stored?.providerUrn ?? "")?.inputs ?? settings;
  const defaultTagsIn = (props?: Props) => at(structured(props?.defaultTags), "tags");
  const previewed = asPreviewed(run, { resource, stored });
  return {
    props: resource.props,
    ignoreChanges: resource.ignoreChanges,
    planned,
    stored,
    defaultTags: { before: defaultTagsIn(storedSettings), after: defaultTagsIn(settings) },
    refresh: run.cli.flags().refresh,
    wasUntouchedInPreview: previewed === "untouched",
    mayBeForced: planned.status === "created" || hasAnyCause(causes) || hasUnseenRefresh(run),
  };
}

/** Whether --target or --exclude leaves a resource of the program out of this run. */
function isLeftOutOfRun(run: Run, { resource, planned, stored }: Match, state: State | undefined): boolean {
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

/** What a run does to a stored group if its program has not changed. This stands in where the program cannot be seen. */
export function unchanged(
  run: Run,
  stored: StoredGroup,
  provider: Provider | undefined,
  state: State | undefined,
): { change: Change; pair: Pair } {
  const { kind } = stored;
  const { urn, name, type, parent, ignoreChanges, tainted } = stored.resource;
  const resource = {
    urn,
    name,
    type,
    parent,
    ignoreChanges,
    provider,
    props: kind.lastProgram(stored.resource),
    aliases: [],
  };
  const secrecy = withSecretOfService(run, stored.secrecy, kind, resource.props, state);
  const pair = { group: { ...asLastDeclared(run, stored), resource, secrecy }, stored };
  const change: Change = {
    kind,
    resource,
    planned: { status: "unseen", outputs: {} },
    stored: stored.resource,
    causes: { ...noCauses(), forced: tainted ? ["taint"] : [] },
    effect: "untouched",
    pairs: [pair],
    dropped: [],
    isLeftOut: run.mode !== "analyze" && run.cli.flags().leavesOut(urn),
  };
  return { change, pair };
}
