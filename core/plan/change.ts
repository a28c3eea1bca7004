// What this run does to one resource: its stored self, what replaces it, and its groups before and after.
import type { Edit, EditedGroups, Group } from "../kinds/kind";
import { kindOf, type ProgramGroup, sameGroupIn, type StoredGroup } from "../match/groups";
import { asPreviewed, hadPreview } from "../match/in-preview";
import { type Match, matchInState } from "../match/in-state";
import type { Resource } from "../model/resource";
import { at, type Props, structured } from "../model/values";
import type { Run } from "../run";
import { type Causes, causesOf, hasAnyCause } from "./causes";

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
}

/** `outputs` are a preview's planned ones. Undefined for a resource in which no group is at stake. */
export async function changeOf(run: Run, resource: Resource, outputs: Props = {}): Promise<Change | undefined> {
  const kind = kindOf(run, resource);
  if (!kind?.isAtStake(resource.props)) return undefined;
  const match = await matchInState(run, kind, resource, kind.readPlan(outputs));
  const causes = causesOf(run, match, await run.state.get());
  const { before, after, dropped, effect } = kind.readEdit(await editOf(run, match, causes), run.memo);

  const { stored } = match;
  const asStored = (groups: Group[]) => (stored ? groups.map((group) => ({ ...group, kind, resource: stored })) : []);
  const storedGroups = asStored(before);
  const pairs = after.map((group) => ({
    group: { ...group, kind, resource },
    stored: sameGroupIn(storedGroups, group),
  }));
  return { ...match, causes, effect, pairs, dropped: asStored(dropped) };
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
