// keepLiveSize(): a resource transform that leaves every group's desired size to its autoscaler.
import type * as Pulumi from "@pulumi/pulumi";
import { plannedGroups, storedGroups } from "../core/groups";
import { ignoresWhenKept, isKeepable, keep, type Keeping, NO_SIZE } from "../core/keep";
import { kinds } from "../core/kinds";
import type { Kind } from "../core/kinds/kind";
import { KEPT_MARK } from "../core/model/ignore-changes";
import type { About } from "../core/model/resource";
import { hasUnknown, type Props } from "../core/model/values";
import { matches } from "../core/model/waivers";
import { heldMessage } from "../core/output/messages";
import { type Aliases, createAliases } from "./aliases";
import { createProgram, type Program } from "./program";
import { plain, withSize } from "./props";
import { inProgramContext, logError, programSdk } from "./sdk";

export interface KeepLiveSizeOptions {
  /** Groups to leave to the program: logical names or URNs, with `*` as a wildcard. */
  except?: string[];
}

/** Call it once, before the program creates its resources. */
export function keepLiveSize({ except = [] }: KeepLiveSizeOptions = {}): void {
  if (!Array.isArray(except) || except.some((pattern) => typeof pattern !== "string")) {
    throw new TypeError("keepLiveSize: except must be a list of logical names or URNs.");
  }
  const pulumi = programSdk();
  const program = createProgram(pulumi);
  const aliases = createAliases(pulumi);

  async function change(args: Pulumi.ResourceTransformArgs, kind: Kind): Promise<[Keeping, Props] | undefined> {
    const about = { urn: await aliases.add(args), name: args.name, type: args.type };
    if (except.some((pattern) => matches(pattern, about))) return undefined;
    const keeping = await decide(program, aliases, about, args);
    const size = keeping.do === "hold" ? undefined : keeping.size;
    return [keeping, size === undefined ? args.props : await withSize(pulumi, args.props, kind.paths, size)];
  }

  // A transform that throws can make the engine delete the resource, so this one never does.
  inProgramContext(pulumi, async (args) => {
    const [kind, { ignoreChanges = [] }] = [kinds.get(args.type), args.opts];
    if (!kind || !isKeepable(kind) || ignoreChanges.includes(KEPT_MARK)) {
      return aliases.add(args).then(
        () => undefined,
        () => undefined,
      );
    }
    const changed = await change(args, kind).catch((): [Keeping, Props] => [{ do: "hold", why: "fault" }, args.props]);
    if (!changed) return undefined;
    const [keeping, { ...props }] = changed;
    if (keeping.do === "hold") {
      await logError(pulumi, `capacity-guard: ${heldMessage(kind.title({ ...args, urn: "" }), keeping)}`);
      // The provider rejects a group that lacks these or has such a size, and the engine then stops before any step or deletion.
      for (const key of kind.required) delete props[key];
      if (kind.required.length === 0) props[kind.paths.desired] = NO_SIZE;
    }
    // The list is changed in place. Options that are returned lose hideDiffs, and an unset deleteBeforeReplace.
    ignoreChanges.splice(0, Infinity, ...ignoresWhenKept(kind, ignoreChanges, keeping));
    return { props } as Pulumi.ResourceTransformResult;
  });
}

async function decide(
  program: Program,
  aliases: Aliases,
  about: About,
  { props, opts }: Pulumi.ResourceTransformArgs,
): Promise<Keeping> {
  const { run } = program;
  const state = await run.state.get();
  if (!state) return { do: "hold", why: "state" };
  let self = aliases.find(about.urn, state);
  if (self && hasUnknown(self.outputs)) {
    self = { ...self, outputs: (await run.state.decrypted())?.resources.get(self.urn)?.outputs ?? self.outputs };
  }
  // The options are the program's own, where a policy has only those of the last update.
  const { ignoreChanges = [], replaceOnChanges = [] } = opts;
  const [stored] = self ? storedGroups(run, { ...self, replaceOnChanges }) : [];
  if (!stored) return { do: "ignore" };

  const provider = await program.providerOf(opts, stored.resource, state);
  const [group] = plannedGroups(run, {
    ...about,
    props: (await plain(props)) as Props,
    ignoreChanges,
    aliases: [],
    provider,
  });
  return group ? keep(run, group, stored, await program.readLive(stored, opts)) : { do: "ignore" };
}
