// What the engine shows this process: of the run, and of each resource.
import type { PolicyResource, ResourceValidationArgs } from "@pulumi/policy";
import * as pulumi from "@pulumi/pulumi";
import { kinds } from "../core/catalog";
import type { Provider, Resource } from "../core/model/resource";
import { attempt, type Env, once, type Props, remember, UNKNOWN } from "../core/model/values";
import type { Host } from "../core/run";
import { findCli } from "../core/stack/process";
import { isPlainConfig } from "../core/stack/project";
import { onRequest, type SecretMarks } from "./engine-requests";

export interface PackHost extends Host {
  config: Env;
  isSecretConfig: (key: string) => boolean;
  secretPathsOf: SecretMarks["pathsOf"];
  /** Whether a violation of the policy fails the run. Undefined if the engine has given the policy no level. */
  isMandatory: (policy: string) => boolean | undefined;
  /** Prints a line that is no warning. */
  inform: (message: string) => void;
}

export function engineHost(marks: SecretMarks, isMandatory: PackHost["isMandatory"]): PackHost {
  // `pulumi policy analyze` names no stack, and then there is no organization to get.
  const stack = attempt(() => `${pulumi.getOrganization()}/${pulumi.getProject()}/${pulumi.getStack()}`);
  const modeOutsidePreview = stack ? "update" : "analyze";
  const warned = new Map<string, unknown>();
  const cliProcess = findCli();
  return {
    mode: pulumi.runtime.isDryRun() ? "preview" : modeOutsidePreview,
    stack,
    env: process.env,
    config: pulumi.runtime.allConfig(),
    isSecretConfig: (key) =>
      marks.configKeys?.includes(key) ?? !isPlainConfig(cliProcess?.folder, pulumi.getStack(), key),
    secretPathsOf: (urn) => marks.pathsOf(urn),
    isMandatory,
    cliProcess,
    now: () => Date.now(),
    inform: (text) => void pulumi.log.info(`capacity-guard: ${text}`),
    // Not an advisory violation, since `"all": "mandatory"` would promote that.
    warn: (text) => void remember(warned, text, () => pulumi.log.warn(`capacity-guard: ${text.replaceAll("\n", " ")}`)),
  };
}

const ADVISORY = 0;
const DISABLED = 2;

/** The policy SDK does not tell a policy its level. */
export function watchLevels(): PackHost["isMandatory"] {
  let levelOf: (policy: string) => number | undefined = () => undefined;
  onRequest("configure", (request) => {
    levelOf = (policy) => request.getPolicyconfigMap().get(policy)?.getEnforcementlevel();
  });
  return (policy) => (levelOf(policy) === undefined ? undefined : levelOf(policy) !== ADVISORY);
}

/**
 * Gives a policy its options ahead of the first resource, so that it can work while the program is still loading. Only a
 * preview does so, since an update's refresh may yet change the state.
 */
export function onEarlyOptions(policy: string, take: (options: Props) => void): void {
  onRequest("configure", (request) => {
    const config = request.getPolicyconfigMap().get(policy);
    if (!config || config.getEnforcementlevel() === DISABLED || !pulumi.runtime.isDryRun()) return;
    // After the reply. Whatever goes wrong here happens again at the first resource.
    setImmediate(() => attempt(() => take(config.getProperties()?.toJavaScript() ?? {})));
  });
}

/** Gives a function that turns the SDK's resources into plain data, in which reading an unknown value cannot throw. */
export function resourceReader({ secretPathsOf }: PackHost) {
  const providers = new Map<string, Provider>();
  const providerAliases = new Map<string, string[]>();
  return (args: ResourceValidationArgs | PolicyResource): Resource => {
    const { urn, name, type, opts, provider } = args;
    // A provider's aliases show only when it is analysed itself, which happens before any of its resources are.
    if (type.startsWith("pulumi:providers:aws")) providerAliases.set(urn, opts.aliases);
    // Copied on first use, because most resources are dismissed by their type alone.
    const props = once(() => copy(args.props) as Props);
    const plain = ({ urn, props }: Provider) => ({
      urn,
      props: copy(props) as Props,
      aliases: providerAliases.get(urn),
      secretPaths: secretPathsOf(urn),
    });
    return {
      urn,
      name,
      type,
      ignoreChanges: opts.ignoreChanges,
      aliases: opts.aliases,
      deleteBeforeReplace: opts.deleteBeforeReplace,
      secretPaths: secretPathsOf(urn),
      parent: "parent" in args ? args.parent?.urn : opts.parent,
      freshInputs: "propertyDependencies" in args && kinds.has(type) ? freshInputsOf(args) : undefined,
      dependencies: "dependencies" in args ? args.dependencies.map((dependency) => dependency.urn) : undefined,
      provider: provider && remember(providers, provider.urn, () => plain(provider)),
      get props() {
        return props();
      },
    };
  };
}

function freshInputsOf({ propertyDependencies }: PolicyResource): string[] {
  const mayBeNew = (source: PolicyResource) => !attempt(() => source.props.id as unknown);
  return Object.keys(propertyDependencies).filter((input) => propertyDependencies[input]?.some(mayBeNew));
}

/** The policy SDK's proxies throw on an unknown value, and an uncaught throw demotes a policy to advisory. */
function copy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const plain = (Array.isArray(value) ? [] : {}) as Props;
  for (const key of Object.keys(value)) plain[key] = attempt(() => copy((value as Props)[key]), UNKNOWN);
  return plain;
}
