// A stack transform reaches only what is registered after it. This finds the groups that a program has declared before.
import { setTimeout as sleep } from "node:timers/promises";
import { transformKinds } from "../core/catalog";
import type { About, State, StoredResource } from "../core/model/resource";
import type { Engine } from "./engine/client";
import type { Earlier, KeepRequest } from "./keep-request";
import { earlierGroupsText } from "./messages";
import type { Sources } from "./observe";
import type { Registry } from "./registry";
import type { Stops } from "./stops";

/** The seconds to wait before each further look. A group that was sent just before the call can wait for its provider. */
const PAUSES = [1, 2, 4, 8];

const isGroup = ({ type }: Earlier) => transformKinds.has(type);
const keyOf = ({ type, name }: Earlier) => `${type}::${name}`;

/** `isExcepted` is for the groups that are left to the program. */
export function createEarlierGroupCheck(
  { run, state }: Sources,
  engine: Engine,
  stops: Stops,
  registry: Registry,
  isExcepted: (group: About) => boolean,
) {
  const storedGroups = async () => [...((await state.get())?.resources.values() ?? [])].filter(isGroup);

  /** A new group has no nodes to lose yet, and only gets a warning. */
  async function checkListed(earlier: Earlier[]): Promise<void> {
    if (earlier.length === 0) return;
    const loaded = await state.get();
    const keys = new Set(earlier.map(keyOf));
    const groups = await storedGroups();
    const stored = groups.filter((group) => keys.has(keyOf(group)) || isInComponent(group, keys, loaded));
    const known = new Set([...groups, ...(loaded?.lookedUp ?? [])].map(keyOf));
    const fresh = earlier.filter((resource) => isGroup(resource) && !known.has(keyOf(resource)));

    const unprotected = stored.filter((group) => !isExcepted(group));
    const unprotectedLater = fresh.filter((group) => !isExcepted({ ...group, urn: "" }));
    if (unprotected.length > 0) await stops.stopRunAtOnce(earlierGroupsText(unprotected));
    else if (unprotectedLater.length > 0) await engine.log("warning", earlierGroupsText(unprotectedLater));
  }

  /** A stored group that the engine has registered, and has not shown to the transform, came before it. */
  async function askEngine(): Promise<void> {
    const flags = run.cli.flags();
    // After a refresh the engine counts every stored resource as registered.
    if (flags.refresh !== "no" || flags.command === "refresh" || flags.command === "destroy") return;
    const isCandidate = (group: StoredResource) =>
      !registry.isAccountedFor(group) && !flags.leavesOut(group.urn) && !isExcepted(group);
    const candidates = (await storedGroups()).filter(isCandidate);
    const areRegistered = await Promise.all(candidates.map(({ urn }) => engine.isRegistered(urn)));
    const unprotected = candidates.filter((group, index) => areRegistered[index] && isCandidate(group));
    if (unprotected.length > 0) await stops.stopRunAtOnce(earlierGroupsText(unprotected));
  }

  async function askEngineAgain(): Promise<void> {
    for (const seconds of PAUSES) await sleep(seconds * 1000, undefined, { ref: false }).then(askEngine);
  }

  return {
    /** Resolves after a first look. */
    async check({ earlier = [], isEarlierComplete }: KeepRequest): Promise<void> {
      await checkListed(earlier);
      if (isEarlierComplete) return;
      await askEngine();
      void askEngineAgain();
    },
  };
}

/** Whether one of those resources is a component that holds the group. A custom resource, which has an id, holds none. */
function isInComponent({ parent = "" }: StoredResource, keys: Set<string>, state: State | undefined): boolean {
  const holder = state?.resources.get(parent);
  if (!holder) return false;
  return (!holder.id && keys.has(keyOf(holder))) || isInComponent(holder, keys, state);
}
