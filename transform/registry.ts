// A transform is given no id, so it finds a resource in the state as the engine will: by its URN, then by its aliases.
import { logicalName, type State, type StoredResource, typeChain } from "../core/model/resource";
import { remember } from "../core/model/values";
import type { AliasSpec, Options } from "./engine/protocol";
import type { RunAddress } from "./keep-request";

/** A resource that the program has registered. `parent` is "" under an old CLI, which shows a transform none. */
export interface Registered {
  name: string;
  type: string;
  parent: string;
  aliases: Options["aliases"];
}

const typeOf = (urn: string) => typeChain(urn)[0] ?? "";

/** A child's name that starts with its parent's is taken to have changed with it. */
const formerName = (name: string, parentName: string, formerParentName: string) =>
  name.startsWith(parentName) ? formerParentName + name.slice(parentName.length) : name;

function indexByName(state: State): Map<string, StoredResource[]> {
  const byName = new Map<string, StoredResource[]>();
  for (const stored of state.resources.values())
    remember(byName, `${stored.type} ${stored.name}`, () => []).push(stored);
  return byName;
}

export type Registry = ReturnType<typeof createRegistry>;

export function createRegistry(run: Pick<RunAddress, "project" | "stack">) {
  const registered = new Map<string, Registered>();
  const accountedFor = new Set<string>();
  const aliased: Registered[] = [];
  const indexes = new Map<State, Map<string, StoredResource[]>>();

  function urnOf({ name, type, parent, project, stack }: Omit<Registered, "aliases"> & Partial<AliasSpec>): string {
    const parentTypes = parent.split("::")[2] ?? "";
    const types = ["", "pulumi:pulumi:Stack"].includes(parentTypes) ? type : `${parentTypes}$${type}`;
    return `urn:pulumi:${stack || run.stack}::${project || run.project}::${types}::${name}`;
  }

  /** The URN under which the state has a parent. */
  function storedUrn(urn: string, state: State): string {
    const resource = registered.get(urn);
    return (resource && withParent(resource, state)?.urn) ?? urn;
  }

  function aliasUrns(resource: Registered, state: State): string[] {
    return resource.aliases.map(({ urn, spec }) => {
      if (!spec) return urn;
      const parent = spec.parent ? storedUrn(spec.parent, state) : resource.parent;
      return urnOf({
        name: spec.name || resource.name,
        type: spec.type || resource.type,
        parent: spec.noParent ? "" : parent,
        project: spec.project,
        stack: spec.stack,
      });
    });
  }

  function withParent(resource: Registered, state: State): StoredResource | undefined {
    const own = urnOf(resource);
    if (state.resources.has(own)) return state.resources.get(own);

    const aliases = aliasUrns(resource, state);
    const formerParent = storedUrn(resource.parent, state);
    const underFormerParent = (urn: string) => {
      const name = formerName(logicalName(urn), logicalName(resource.parent), logicalName(formerParent));
      return urnOf({ name, type: typeOf(urn), parent: formerParent });
    };
    const inherited = formerParent === resource.parent ? [] : [own, ...aliases].map(underFormerParent);
    return [...aliases, ...inherited].map((urn) => state.resources.get(urn)).find(Boolean);
  }

  /** Goes by type and name alone, and takes any resource with an alias for a possible parent. */
  function withoutParent(resource: Registered, state: State): StoredResource[] {
    const byName = remember(indexes, state, () => indexByName(state));
    const namesakes = (type: string, name: string) => byName.get(`${type} ${name}`) ?? [];
    const own = namesakes(resource.type, resource.name);
    if (own.length > 0) return own;

    const aliases = aliasUrns(resource, state).flatMap((urn) => namesakes(typeOf(urn), logicalName(urn)));
    const inherited = aliased.flatMap((parent) =>
      aliasUrns(parent, state).flatMap((former) => {
        const candidates = namesakes(resource.type, formerName(resource.name, parent.name, logicalName(former)));
        return candidates.filter(({ urn }) => typeChain(urn).slice(1).includes(typeOf(former)));
      }),
    );
    return [...new Set(aliases.length > 0 ? aliases : inherited)];
  }

  /** The stored URN of the outermost component above a resource that the state has. */
  function storedComponentAbove({ parent }: Registered, state: State): string | undefined {
    if (typeOf(parent) === "pulumi:pulumi:Stack") return undefined;
    const holder = registered.get(parent);
    // A component that came before the transform was not shown to it.
    if (!holder) return state.resources.get(parent)?.urn;
    return storedComponentAbove(holder, state) ?? withParent(holder, state)?.urn;
  }

  return {
    /** Notes a resource, whose aliases its children inherit, and gives its URN. */
    add(resource: Registered): string {
      const urn = urnOf(resource);
      registered.set(urn, resource);
      if (resource.aliases.length > 0) aliased.push(resource);
      return urn;
    },

    /** Whether the state lacks a group, and has one of its type in the same component that the program has not shown. */
    mayBeMigrated(group: Registered, state: State): boolean {
      const isNew = group.parent !== "" && !withParent(group, state);
      const component = isNew ? storedComponentAbove(group, state) : undefined;
      if (!component) return false;
      const isUnaccountedFor = (stored: StoredResource) =>
        !accountedFor.has(stored.urn) && liesIn(stored, component, state);
      return (state.byType.get(group.type) ?? []).some(isUnaccountedFor);
    },

    /** There is more than one only where the parent that would tell them apart is not shown. */
    storedSelves(resource: Registered, state: State): StoredResource[] {
      const found = resource.parent ? [withParent(resource, state)] : withoutParent(resource, state);
      const selves = found.filter((self) => self !== undefined);
      for (const { urn } of selves) accountedFor.add(urn);
      return selves;
    },

    /** Whether a stored group has been found to be one of the program's. */
    isAccountedFor: ({ urn }: StoredResource): boolean => accountedFor.has(urn),
  };
}

function liesIn({ parent = "" }: StoredResource, component: string, state: State): boolean {
  const holder = state.resources.get(parent);
  return holder !== undefined && (parent === component || liesIn(holder, component, state));
}
