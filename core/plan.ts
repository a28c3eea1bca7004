// Works out what the engine is about to do to a group.
import { handoverKey } from "./find";
import { isSameGroup, type PlannedGroup, type StoredGroup, storedGroups } from "./groups";
import { ignoredSizes } from "./kinds/kind";
import { changesOf } from "./model/changes";
import { type Action, known, mapSizes, type Plan, type Replacement, type StoredSizes } from "./model/plan";
import { causesOf, orderOf } from "./replacement";
import type { Run } from "./run";

export function planOf(run: Run, group: PlannedGroup, stored: StoredGroup | undefined, cascades = false) {
  const { resource, kind, planned } = group;
  const inputs = stored && storedGroups(run, stored.resource, "inputs").find((other) => isSameGroup(other, group));
  const causes = causesOf(run, group, stored, inputs);
  const inner = changesOf(group.innerIdentity, inputs?.innerIdentity, stored?.innerIdentity).changed;
  const edits = changesOf(group.content, inputs?.content, kind.bridged ? stored?.content : undefined);
  const certain = causes.forced.length > 0 ? causes.forced : [...causes.byProvider, ...causes.byEngine];
  const doubts = [...causes.hidden, ...causes.doubtful];
  const previewed = run.mode === "update" && stored ? run.handover.take()[handoverKey(stored)] : undefined;
  const flags = run.cli.flags();

  // A preview's plan is the truth, and the rest is inferred from the state.
  const isKept = planned.fate === "kept" || previewed === "kept";
  const isUnedited =
    group.content && stored && !stored.resource.failed && edits.changed.length + edits.hidden.length === 0;
  const actions: [Action, unknown][] = [
    [kind.atRest, run.mode === "analyze"],
    ["replace", planned.fate === "created"],
    ["left-out", flags.leavesOut(resource.urn)],
    ["replace", (certain.length > 0 && !isKept) || inner.length > 0],
    ["update-or-replace", doubts.length > 0 && run.mode === "update" && !previewed],
    [kind.atRest, isUnedited],
  ];
  const action = actions.find(([, applies]) => applies)?.[0] ?? "update";

  const ignored = ignoredSizes(kind, resource.ignoreChanges);
  const isInner = inner.length > 0 && (certain.length === 0 || isKept);
  const isPlanned = Object.keys(planned.props).length > 0 && !isInner && (action === "replace" || !group.content);
  const plannedSizes = isPlanned
    ? kind.groups(planned.props, run.memo).find((it) => isSameGroup(it, group))?.sizes
    : undefined;
  const before = typeof previewed === "object" ? previewed : undefined;
  // The engine checks the program's inputs again for a replacement, which drops ignored and remedied values.
  const start: Replacement["start"] = mapSizes((name) => {
    const shown = group.sizes[name];
    if (plannedSizes) return known(plannedSizes[name]) ?? (shown === undefined ? undefined : "unknown");
    if (!ignored[name] || causes.forced.length > 0) return shown;
    return before ? before.start[name] : "hidden";
  });
  const order = isInner ? "create-first" : (before?.order ?? orderOf(run, group, stored, causes, cascades));
  const named = action === "replace" ? [...certain, ...inner] : doubts;
  const isCarried = planned.fate === "kept" && (ignored.desired || group.sizes.desired === undefined);

  const plan: Plan = {
    ...{ action, ignored, sends: kind.sends, sizes: group.sizes, unit: group.unit },
    replacement: { order, start, causes: named },
    ignoredFrom: kind.bridged ? "stored-output" : "old-input",
    carried: isCarried ? known(plannedSizes?.desired) : undefined,
    refresh: run.mode === "analyze" ? "no" : flags.refresh,
    canDefer: run.mode === "preview",
    problem: group.problem,
  };
  const storedSizes: StoredSizes | undefined = stored && {
    inputs: inputs?.sizes,
    outputs: stored.sizes,
    unit: stored.unit,
  };
  return { plan, storedSizes, isSuspect: certain.length + doubts.length > 0 };
}
