// What a running program can learn of its stack and of AWS. It reads AWS through the resource's own provider.
import type * as Pulumi from "@pulumi/pulumi";
import pLimit from "p-limit";
import { regionAndAccount, type StoredGroup } from "../core/groups";
import { lookupOf, type Reading } from "../core/keep";
import { isDefaultProvider, type Provider, type State, type StoredResource } from "../core/model/resource";
import { at, isObject, type Props, textOf, UNKNOWN } from "../core/model/values";
import { createRun, isWanted } from "../core/run";
import { toState } from "../core/stack/deployment";
import { findCli, findStartedCli } from "../core/stack/process";
import { storedState } from "../core/stack/stored-state";
import { urnOfResource } from "./aliases";
import { plain } from "./props";
import { inlineStorage, type Sdk } from "./sdk";

/** The autoscaler shares the account's rate limit. */
const MOST_CALLS_AT_ONCE = 16;

export type Program = ReturnType<typeof createProgram>;

export function createProgram(pulumi: Sdk) {
  const stack = `${pulumi.getOrganization()}/${pulumi.getProject()}/${pulumi.getStack()}`;
  // An inline program starts the CLI, and gives it a backend that this process may know nothing of.
  const isInline = inlineStorage()?.getStore() !== undefined;
  const cliProcess = isInline ? findStartedCli(pulumi.getProject(), pulumi.getStack()) : findCli();
  const host = { stack, cliProcess, env: cliProcess?.env ?? process.env, now: Date.now, warn: () => undefined };
  const base = createRun({ ...host, mode: pulumi.runtime.isDryRun() ? "preview" : "update" });

  /** The engine gives the stored outputs, decrypted, but no inputs or options. */
  async function fromEngine(): Promise<State> {
    const reply: unknown = await pulumi.runtime.invoke("pulumi:pulumi:readStackResourceOutputs", { stackName: stack });
    const outputs = at(reply, "outputs");
    if (!isObject(outputs)) throw new Error("the engine gave no outputs");
    const resources = Object.entries(outputs).map(([urn, entry]) => ({ ...(entry as Props), urn }));
    return toState({ deployment: { resources } }, stack, isWanted);
  }
  const exported = async () => (isInline && !cliProcess ? undefined : base.state.get());
  const state = storedState(
    async (secrets) => (secrets === "encrypted" && (await exported())) || fromEngine(),
    host.warn,
  );
  void state.get();
  const limit = pLimit(MOST_CALLS_AT_ONCE);

  return {
    run: { ...base, state },

    /** A transform is not shown a provider's settings, so any other provider than before is taken to be elsewhere. */
    async providerOf({ provider }: Pulumi.ResourceOptions, stored: StoredResource, state: State): Promise<Provider> {
      const old = state.resources.get(stored.providerUrn ?? "");
      const urn = await urnOfResource(provider);
      const isSame = !old || (provider ? (await plain(provider.id)) === old.id : isDefaultProvider(old.urn));
      const region = provider ? regionAndAccount(stored.outputs).region : new pulumi.Config("aws").get("region");
      return isSame ? { urn: old?.urn ?? "", props: { region } } : { urn: urn ?? "", props: { region: UNKNOWN } };
    },

    async readLive(
      stored: StoredGroup,
      { provider, version, pluginDownloadURL }: Pulumi.ResourceOptions,
    ): Promise<Reading> {
      const [{ resource, kind }, lookup] = [stored, lookupOf(stored)];
      if (!lookup) return "unreadable";
      // Before aws v7 there is no such argument, and none is stored.
      const args = { ...lookup.args, region: textOf(resource.outputs.region) };
      const call = () => pulumi.runtime.invoke(lookup.token, args, { provider, version, pluginDownloadURL });
      try {
        const reply = ((await limit(call)) ?? {}) as Props;
        const { minSize: min = 0, maxSize: max = Infinity, arn } = reply;
        const desired = reply.desiredCapacity ?? reply[kind.paths.desired];
        // A provider whose settings a preview does not know answers with nothing.
        if (typeof desired !== "number") return base.mode === "preview" ? "unknown" : "unreadable";
        const [own, found] = [resource.outputs, { arn }].map((props) => regionAndAccount(props).account);
        return own && found && own !== found ? "unreadable" : { min: Number(min), max: Number(max), desired };
      } catch (error) {
        // Only the provider's words tell this apart.
        return /couldn't find resource|empty result|no matching|not found/.test(String(error))
          ? "missing"
          : "unreadable";
      }
    },
  };
}
