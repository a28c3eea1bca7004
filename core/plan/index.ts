// Works out what the engine is about to do to a group.
import { causesOf } from "./causes";
import { handoverKey } from "../match/in-state";
import { isKept, type PlannedGroup, sameGroupIn, type StoredGroup, storedGroups } from "../match/groups";
import { ignoredSizes, onlyBounds } from "../kinds/kind";
import { changesOf } from "../model/diff";
import { type Action, known, mapSizes, type Plan, type PlannedSizes, type Replacement } from "../model/plan";
import { orderOf } from "./order";
import type { Run } from "../run";

export function planOf(run: Run, group: PlannedGroup, stored: StoredGroup | undefined, cascades = false) {
  const { resource, kind, planned } = group;
  const flags = run.cli.flags();
  const inputs = stored && sameGroupIn(storedGroups(run, stored.resource, "inputs"), group);
  const causes = { ...causesOf(run, group, stored, inputs), cascades };
  const certain = causes.forced.length > 0 ? causes.forced : [...causes.byProvider, ...causes.byEngine];
  const doubts = [...causes.hidden, ...causes.doubtful];
  const inner = group.isUntouched ? [] : (group.replacedBy ?? []);
  const edits = Object.values(changesOf(group.content, inputs?.content));
  const previewed = run.mode === "update" && stored ? run.handover.take()[handoverKey(stored)] : undefined;

  // A preview's plan is the truth, and the rest is inferred from the state. The first row that applies counts.
  const isReplaced =
    planned.fate === "created" ||
    (onlyBounds(kind) && !stored && planned.fate !== "kept") ||
    (certain.length > 0 && planned.fate !== "kept" && previewed !== "kept");
  const actions: [Action, unknown][] = [
    [kind.atRest, run.mode === "analyze"],
    ["left-out", planned.fate !== "created" && flags.leavesOut(resource.urn)],
    ["replace", isReplaced || inner.length > 0],
    ["update-or-replace", doubts.length > 0 && run.mode === "update" && !previewed],
    ["none-or-update", group.isUntouched && flags.refresh === "yes" && flags.command === "up-without-preview"],
    [kind.atRest, group.isUntouched],
    [kind.atRest, group.content && stored && !stored.resource.failed && edits.flat().length === 0],
  ];
  const action = actions.find(([, applies]) => applies)?.[0] ?? "update";

  const ignored = ignoredSizes(kind, resource.ignoreChanges);
  const before = typeof previewed === "object" ? previewed : undefined;
  const innerOrder = group.outlivesReplacement ? "retained" : "create-first";
  const replacement: Replacement = {
    causes: action === "replace" ? [...certain, ...inner] : doubts,
    order: inner.length > 0 && !isReplaced ? innerOrder : (before?.order ?? orderOf(run, group, stored, causes)),
    start: startOf(
      group,
      !stored || causes.forced.length > 0,
      isReplaced ? plannedSizes(run, group) : undefined,
      before,
    ),
  };
  const isCarried =
    planned.fate === "kept" && !kind.revise && !group.content && (ignored.desired || group.sizes.desired === undefined);
  const isResent = changesOf(group.resentBy, stored?.resentBy).changed.length > 0;
  const plan: Plan = {
    action,
    replacement,
    sends: isResent ? "all" : kind.sends,
    lever: onlyBounds(kind) ? "max" : "desired",
    sizes: mapSizes((name) => (group.unsent?.includes(name) ? undefined : group.sizes[name])),
    ignored,
    isKept: isKept(group),
    ignoredFrom: kind.bridged ? "stored-output" : "old-input",
    carried: isCarried ? known(plannedSizes(run, group)?.desired) : undefined,
    unit: group.unit,
    refresh: run.mode === "analyze" ? "no" : flags.refresh,
    canDefer: run.mode === "preview",
    doubts: group.doubts,
  };
  const storedSizes = stored && { inputs: inputs?.sizes, outputs: stored.sizes, unit: stored.unit };
  return { plan, storedSizes, isSuspect: certain.length + doubts.length > 0 };
}

function plannedSizes(run: Run, group: PlannedGroup): PlannedSizes | undefined {
  const { props } = group.planned;
  // A template's sizes are all in its inputs.
  if (Object.keys(props).length === 0 || group.kind.revise) return undefined;
  return group.kind.groups(props, run.memo)[0]?.sizes;
}

/** The engine checks the program's inputs again for a replacement, which drops ignored and remedied values. */
function startOf(
  { kind, resource, sizes }: PlannedGroup,
  isShown: boolean,
  planned?: PlannedSizes,
  before?: Replacement,
) {
  const ignored = ignoredSizes(kind, resource.ignoreChanges);
  return mapSizes<Replacement["start"]["min"]>((name) => {
    if (planned) return known(planned[name]) ?? (sizes[name] === undefined ? undefined : "unknown");
    if (!ignored[name] || isShown) return sizes[name];
    return before ? before.start[name] : "hidden";
  });
}
