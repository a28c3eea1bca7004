// A transform is given no id, so it finds a resource in the state as the engine will: by its URN, then its aliases.
import type * as Pulumi from "@pulumi/pulumi";
import { logicalName, type State, type StoredResource } from "../core/model/resource";
import { at, textOf } from "../core/model/values";
import { plain } from "./props";
import type { Sdk } from "./sdk";

interface Identity {
  name: string;
  type: string;
  parent?: string;
  project?: string;
  stack?: string;
}

export const urnOfResource = async (resource: unknown) => textOf(await plain(at(resource, "urn")));

export type Aliases = ReturnType<typeof createAliases>;

export function createAliases(pulumi: Sdk) {
  const [ownProject, ownStack] = [pulumi.getProject(), pulumi.getStack()];
  const seen = new Map<string, Identity & { aliases: (string | Identity)[] }>();

  // An old CLI shows a transform no parent. The SDK still tells of those that this process gives, by type and name.
  const localParents = new Map<string, Pulumi.Resource | "root" | "several">();
  pulumi.runtime.registerStackTransformation(({ type, name, opts }) => {
    const key = `${type}::${name}`;
    return void localParents.set(key, localParents.has(key) ? "several" : (opts.parent ?? "root"));
  });

  function urnOf({ name, type, parent = "", project, stack }: Identity): string {
    const chain = (parent.split("::")[2] ?? "").replace(/^pulumi:pulumi:Stack$/, "");
    return `urn:pulumi:${stack || ownStack}::${project || ownProject}::${chain && `${chain}$`}${type}::${name}`;
  }

  /** Notes a resource, whose aliases its children inherit, and gives its URN. */
  async function add({ name, type, opts }: Pulumi.ResourceTransformArgs): Promise<string> {
    const parent = opts.parent ?? localParents.get(`${type}::${name}`);
    const own = { name, type, parent: parent === "root" ? "" : await urnOfResource(parent) };
    const aliases = await Promise.all(
      (opts.aliases ?? []).map(async (alias) => {
        if (typeof alias === "string") return [alias];
        const spec = alias as Partial<Identity>;
        const base = { ...spec, name: spec.name || name, type: spec.type || type };
        const given = await urnOfResource(spec.parent);
        // The SDK shows "no parent" and "the same parent" alike.
        return given
          ? [{ ...base, parent: given }]
          : [
              { ...base, parent: own.parent },
              { ...base, parent: undefined },
            ];
      }),
    );
    seen.set(urnOf(own), { ...own, aliases: aliases.flat() });
    return urnOf(own);
  }

  function find(urn: string | undefined, state: State): StoredResource | undefined {
    const own = seen.get(urn ?? "");
    if (own && own.parent === undefined) {
      const namesakes = [...state.resources.values()].filter(
        ({ type, name }) => type === own.type && name === own.name,
      );
      if (namesakes.length > 1) throw new Error("without its parent, it cannot be told from a namesake");
      if (namesakes[0]) return namesakes[0];
    }
    const stored = state.resources.get(urn ?? "");
    if (stored || !own) return stored;
    const aliases = own.aliases.map((alias) =>
      typeof alias === "string" ? alias : urnOf({ ...alias, parent: find(alias.parent, state)?.urn ?? alias.parent }),
    );
    const [parent, oldParent] = [own.parent ?? "", find(own.parent, state)];
    // A child's name that starts with its parent's is taken to have changed with it.
    const inherit = (child: string) => {
      const [name, prefix] = [logicalName(child), logicalName(parent)];
      const renamed = name.startsWith(prefix) ? oldParent?.name + name.slice(prefix.length) : name;
      return urnOf({ name: renamed, type: child.split("::")[2]?.split("$").at(-1) ?? "", parent: oldParent?.urn });
    };
    const inherited = oldParent && oldParent.urn !== parent ? [urnOf(own), ...aliases].map(inherit) : [];
    return [...aliases, ...inherited].map((candidate) => state.resources.get(candidate)).find(Boolean);
  }
  return { add, find };
}
