// Works out what becomes of the old group in a replacement.
import type { ProgramGroup, StoredGroup } from "../match/groups";
import { componentOf } from "../model/components";
import { type Cascade, changedInputs, type Replacement } from "../model/plan";
import { covers } from "../model/property-path";
import { isAutoName, type Resource } from "../model/resource";
import type { Run } from "../run";
import type { Causes } from "./causes";
import type { Change } from "./change";

/** A "renewed" name is an auto-name that already differs from the stored auto-name. The last two are explicit. */
type Naming = "automatic" | "renewed" | "same" | "changed";

/** `seen` is the cascade that a preview's plan shows. */
export function orderOf(
  run: Run,
  change: Change,
  stored: StoredGroup | undefined,
  seen: Cascade | undefined,
): Pick<Replacement, "order" | "cascade"> {
  const { resource, causes } = change;
  const naming = namingOf(change);
  if (hasNameOfLeftover(change)) return { order: "name-taken" };
  const isNameTaken = naming === "same" && !leavesItsScope(change);
  const isRetained = stored?.resource.retainOnDelete || stored?.outlivesRemoval;
  if (isRetained) return { order: isNameTaken ? "name-taken" : "retained" };

  // Only --replace, a taint and an earlier deletion give a new auto-name before the provider's diff.
  const isKnownUnforced = causes.forced.length === 0 && run.cli.flags().command !== "unknown";
  const wasDeletedEarlier = naming === "renewed" && isKnownUnforced;
  const cascade = seen ?? (wasDeletedEarlier ? { isOnlyAwaited: false } : undefined);

  const deletesFirst = resource.deleteBeforeReplace ?? providerDeletesFirst(change, naming);
  if (deletesFirst) return { order: "delete-first", cascade };
  return { order: isNameTaken ? "name-taken" : "create-first", cascade };
}

/** The edit that has the new group created before the old one is deleted. */
export function wayToCreateFirst(
  { kind, resource }: ProgramGroup,
  { order, causes }: Replacement,
): "remove-name" | "remove-option" | "set-option" {
  if (order === "name-taken") return "remove-name";
  if (resource.deleteBeforeReplace) return "remove-option";
  // A component passes no deleteBeforeReplace on, and the transforms of Python and Go cannot set it to false.
  if (componentOf(resource)) return "remove-name";
  const needsOption = changedInputs(causes).includes(kind.nameKey) || kind.deletesFirst === "always";
  return needsOption || isNameIgnored(resource, kind.nameKey) ? "set-option" : "remove-name";
}

const isNameIgnored = ({ ignoreChanges }: Resource, nameKey: string) => covers(ignoreChanges, nameKey);

/** A policy is not shown which inputs the provider filled in, so this goes by the state, the plan and the shape. */
function namingOf({ kind, resource, planned, stored, causes }: Change): Naming {
  const { nameKey } = kind;
  const name = resource.props[nameKey];
  const isForced = causes.forced.length > 0;
  const isCreated = planned.status === "created";
  if (name === undefined) return "automatic";
  const getsOtherName = isCreated && planned.outputs[nameKey] !== name;
  // The engine puts the old value in the place of an ignored name, and the provider takes that for an explicit one.
  if (stored && isNameIgnored(resource, nameKey) && !isForced) return getsOtherName ? "changed" : "same";
  // The inputs hold an old auto-name until the engine checks them again, which a preview's plan shows.
  if (getsOtherName) return "automatic";
  if (!stored) return isAutoName(name, resource) ? "automatic" : "same";

  const oldName = stored.outputs[nameKey];
  // A remediation strips the list that marks an auto-name, and leaves only its shape.
  const wasAutoNamed = stored.defaults?.includes(nameKey) ?? isAutoName(oldName, resource);
  if (name === oldName) return wasAutoNamed && !isCreated ? "automatic" : "same";
  if (!isAutoName(name, resource)) return "changed";
  if (wasAutoNamed) return "renewed";
  // The bridge keeps a name that the program drops, so only a group that had a prefix gets a first auto-name.
  return stored.inputs[nameKey] === undefined ? "automatic" : "changed";
}

/** A revert asks for the explicit name of the old group, which a failed replacement has left in AWS. */
function hasNameOfLeftover({ kind, resource, stored }: Change): boolean {
  const { props } = resource;
  if (!kind.ownsGroups || props[kind.nameKey] === undefined) return false;
  const keys = [kind.nameKey, kind.scopeKey ?? kind.nameKey, "region"];
  return stored?.leftovers.some(({ inputs }) => keys.every((key) => inputs[key] === props[key])) ?? false;
}

/** Whether the program names the group, so that a second one cannot be created beside it. */
export const hasExplicitName = (change: Change): boolean => namingOf(change) === "same";

/** A name is unique only within its region, and for some types within its cluster. */
function leavesItsScope({ kind, causes }: Change): boolean {
  const isScope = (path: string) => path === "region" || path === kind.scopeKey;
  return causes.byProvider.some(isScope) || causes.byEngine.includes("region");
}

function providerDeletesFirst({ kind, causes }: Change, naming: Naming): boolean {
  if (kind.deletesFirst === "always") return true;
  // The bridge deletes first for any explicit name, even a changed one.
  const isExplicit = naming === "same" || naming === "changed";
  return isExplicit && isProvidersReplacement(causes);
}

function isProvidersReplacement({ forced, byProvider, doubtfulInputs, byEngine, doubtfulOptions }: Causes): boolean {
  // When a change of provider is what replaces a resource, the provider is not asked.
  const changesProvider = byEngine.includes("region") || byEngine.includes("provider");
  if (forced.length > 0 || changesProvider) return false;
  if (byProvider.length > 0 || doubtfulInputs.length > 0) return true;
  // A replacement with no known cause is taken for the provider's, which is the graver case.
  return byEngine.length === 0 && doubtfulOptions.length === 0;
}
