// Works out what the engine is about to do to a group, which it never tells a policy.
import { commandLine } from "../command-line";
import type { Plan, Stored } from "../forecast/types";
import { type Group, type GroupType, mapSizes } from "../groups/group";
import { protects } from "../groups/ignore-changes";
import { regionOf } from "../live";
import { type Props, type Resource, textOf } from "../resource";
import type { StoredResource } from "../state";
import { changesOf } from "./changes";
import { placeOf } from "./targets";

/** A group in the program. */
export interface Subject {
  /** With the checked inputs as its props. */
  resource: Resource;
  type: GroupType;
  group: Group;
  /** The provider's planned outputs, which only a preview's stack hook has. Their id is "" unless it is kept. */
  planned?: Props;
}

/** The same group in the stored state. */
export interface Twin {
  resource: StoredResource;
  inputs: Group | undefined;
  outputs: Group;
  cliVersion?: string;
}

export interface Planning {
  plan: Plan;
  /** What replaces the group, as far as the state shows. */
  causes: string[];
  /** What might replace it, but is a secret in the state. */
  hidden: string[];
  /** The action if it were replaced. */
  replacement: Plan["action"];
}

export function planOf(subject: Subject, twin: Twin | undefined): Planning {
  const { resource, type, group, planned } = subject;
  const diff = (key: "identity" | "innerIdentity" | "content") =>
    changesOf(group[key], twin?.inputs?.[key], twin?.outputs[key]);
  const [identity, inner, content] = [diff("identity"), diff("innerIdentity"), diff("content")];
  const causes = [...identity.changed, ...outsideCauses(resource, twin)];

  // Planned outputs are the truth. They are empty when the provider's own settings are unknown.
  const hasPlan = typeof planned?.id === "string";
  const replaced = hasPlan ? planned.id === "" : causes.length > 0;
  const replacement = deletesFirst(subject, twin) ? "delete-then-create" : "replace";
  const untouched = group.content && twin && !twin.resource.failed && !content.changed.length && !content.hidden.length;

  const ignored = mapSizes((name) => protects(resource.ignoreChanges, type.paths[name]));
  const plannedSizes = hasPlan && !group.content ? type.groups(planned)[0]?.sizes : undefined;
  const plan: Plan = {
    sends: type.sends,
    sizes: group.sizes,
    ignored,
    unit: group.unit,
    action: replaced ? replacement : inner.changed.length > 0 ? "replace" : untouched ? "none" : "update",
    refresh: commandLine()?.refresh,
  };
  if (plannedSizes && replaced) {
    // The engine checks the program's inputs again for a replacement, which drops ignored and remedied values.
    plan.sizes = mapSizes((name) => {
      const size = plannedSizes[name];
      return typeof size === "number" ? size : group.sizes[name] === "unknown" ? "unknown" : undefined;
    });
  } else if (typeof plannedSizes?.desired === "number" && (ignored.desired || group.sizes.desired === undefined)) {
    plan.carried = plannedSizes.desired;
  }
  return { plan, causes: [...causes, ...inner.changed], hidden: hasPlan ? [] : identity.hidden, replacement };
}

function outsideCauses({ urn, aliases, props, provider }: Resource, twin: Twin | undefined): string[] {
  const [region, storedRegion] = [props.region ?? regionOf(provider), twin && placeOf(twin.resource.outputs).region];
  const [before = "", after = ""] = [twin?.resource.providerUrn, provider?.urn];
  const switched = twin && before !== after && !provider?.aliases?.includes(before);
  // Before CLI 3.151, a move to or from an explicit provider replaces a resource, whatever the provider's settings.
  const [major, minor = Infinity] = twin?.cliVersion?.match(/\d+/g)?.map(Number) ?? [];
  const explicit = [before, after].some((providerUrn) => !/::default(_[^:]*)?$/.test(providerUrn));
  return [
    region !== undefined && storedRegion && region !== storedRegion && "region",
    switched && explicit && major === 3 && minor < 151 && "provider",
    [urn, ...aliases].some((candidate) => commandLine()?.replaces(candidate)) && "--replace",
  ].filter((cause) => typeof cause === "string");
}

/** Two groups cannot share a name, so a replacement that keeps an explicit one has to delete the old group first. */
function deletesFirst({ resource, type, planned }: Subject, twin: Twin | undefined): boolean {
  if (resource.deleteBeforeReplace !== undefined) return resource.deleteBeforeReplace;
  if (!type.measured) return true;
  const name = textOf(resource.props[type.nameKey]);
  if (name === undefined) return false;
  const oldName = twin ? (textOf(twin.resource.outputs[type.nameKey]) ?? name) : name;
  if (planned?.id === "") return planned[type.nameKey] === oldName;
  // The inputs still hold an old auto-name. A remediation strips the list that marks it, and leaves only its shape.
  const autoNamed = twin?.resource.defaults?.includes(type.nameKey) ?? /-[0-9a-f]{7}$/.test(name);
  return name === oldName && !autoNamed;
}

/** Undefined when the state holds a size as a secret. */
export function storedSizes({ inputs, outputs }: Twin, type: GroupType): Stored | undefined {
  const { min, max, desired } = outputs.sizes;
  if (!inputs || typeof min !== "number" || typeof max !== "number" || typeof desired !== "number") return undefined;
  const input = inputs.sizes.desired;
  // An unmeasured provider may send either of the two for an ignored size.
  const lowest = !type.measured && typeof input === "number" ? Math.min(input, desired) : desired;
  return { inputs: inputs.sizes, outputs: { min, max, desired: lowest }, unit: outputs.unit };
}
