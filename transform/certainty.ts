// How sure it is that a run replaces a group. Only a certain replacement makes the transform send a size.
import type { ProgramGroup, StoredGroup } from "../core/match/groups";
import { hasUnknown } from "../core/model/values";
import { causesOf } from "../core/plan/causes";
import type { Run } from "../core/run";
import type { Options } from "./engine/protocol";
import { covers } from "../core/model/property-path";

/** A "forced" replacement happens whatever the diff. */
export type Certainty = "forced" | "certain" | "possible" | "none";

export function certaintyOf(run: Run, group: ProgramGroup, stored: StoredGroup, options: Options): Certainty {
  const { kind, resource } = group;
  const { inputs, outputs, providerUrn } = stored.resource;
  const isIgnored = (path: string) => covers(options.ignoreChanges, path);

  // A wildcard also takes in the defaults that the provider adds, so the program's props prove nothing about it.
  const watched = options.replaceOnChanges.filter((path) => !path.includes("*") && !isIgnored(path));
  // Encrypted inputs cannot be compared, and the decrypted outputs stand in for them.
  const comparable = { ...stored.resource, inputs: hasUnknown(inputs) ? outputs : inputs, replaceOnChanges: watched };
  const causes = causesOf(run, { kind, resource, stored: comparable });
  if (causes.forced.length > 0 || stored.resource.awaitsReplacement) return "forced";

  // The provider has yet to fill in an auto-name, so a prefix that is dropped does not show as a change.
  const prefix = `${kind.nameKey}Prefix`;
  const droppedPrefix = inputs[prefix] && resource.props[prefix] === undefined ? [prefix] : [];
  const changedInputs = [...causes.byProvider, ...droppedPrefix].filter((path) => !isIgnored(path));
  if (changedInputs.length > 0 || causes.byEngine.length > 0) return "certain";

  const doubts = [
    causes.doubtfulInputs.length > 0,
    resource.provider?.urn !== providerUrn,
    options.replaceOnChanges.length > 0,
    options.replaceWith.length > 0,
    options.deletedWith !== "",
    options.replacementTrigger !== null,
  ];
  return doubts.includes(true) ? "possible" : "none";
}
