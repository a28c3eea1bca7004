// A resource as plain data: in the program, and in the stored state.
import { type Props, textOf } from "./values";

export interface Provider {
  urn: string;
  props: Props;
  aliases?: string[];
  secretPaths?: string[];
}

export interface Resource {
  urn: string;
  name: string;
  type: string;
  /** The checked inputs in the resource hook, and the outputs in the stack hook. */
  props: Props;
  ignoreChanges: string[];
  /** The engine gives one at most: the old URN under which it found the resource. */
  aliases: string[];
  deleteBeforeReplace?: boolean;
  provider?: Provider;
  /** The dotted paths of the props that the engine has marked as secrets in this run. */
  secretPaths?: string[];
  /** An old CLI or policy SDK shows it only in the stack hook. */
  parent?: string;
  /** Only the stack hook shows these URNs. */
  dependencies?: string[];
  /** The inputs that come from a resource which this run may create. Only a preview's stack hook shows these. */
  freshInputs?: string[];
}

export interface StoredResource extends Pick<Resource, "urn" | "name" | "type"> {
  id?: string;
  /** What its import option named, which need not be spelt as its id is. */
  importId?: string;
  /** When it was created, and when an update or a refresh last changed it. */
  created?: string;
  modified?: string;
  inputs: Props;
  outputs: Props;
  /** The inputs that the provider filled in, an auto-name among them. Policies are never shown this list. */
  defaults?: unknown[];
  /** The dotted paths of the inputs and outputs that are secrets. */
  secretPaths: string[];
  providerUrn?: string;
  parent?: string;
  /** A provider's `envVarMappings`, from the variable that is set to the one that the provider sees. */
  envMappings?: Record<string, string>;
  /** Everything that it depends on, with its parent and provider. */
  dependencies: string[];
  propertyDependencies: Record<string, string[]>;
  /** The resources of its options `replaceWith` and `deletedWith`. */
  replacedWith: string[];
  ignoreChanges: string[];
  replaceOnChanges: string[];
  hasTrigger: boolean;
  tainted: boolean;
  /** It was deleted ahead of a replacement that has yet to be created. */
  awaitsReplacement: boolean;
  /** The older resources of its URN, newest first, which unfinished replacements have left. The next update deletes them. */
  leftovers: StoredResource[];
  /** It is such an older resource. If the state has no newer one, the next update creates one before it deletes this. */
  isLeftover: boolean;
  /** An update had begun to delete it when the state was exported. */
  isBeingDeleted: boolean;
  retainOnDelete: boolean;
  /** Its last update failed, so the next run repeats it. */
  failed: boolean;
}

export interface State {
  /** What the stack manages: the newest resource of each URN. */
  resources: Map<string, StoredResource>;
  /** The same, by type. */
  byType: Map<string, StoredResource[]>;
  /** What the program only looks up, with `.get()`. */
  lookedUp: StoredResource[];
}

export const storedSelf = (state: State | undefined, { urn, aliases }: Pick<Resource, "urn" | "aliases">) =>
  [urn, ...aliases].map((candidate) => state?.resources.get(candidate)).find(Boolean);

/** Whether the engine can delete it ahead of another resource. */
export const hasDependencies = ({ propertyDependencies, replacedWith }: StoredResource): boolean =>
  [...Object.values(propertyDependencies).flat(), ...replacedWith].length > 0;

/** All that a stored resource depends on, directly or not. */
export function dependenciesOf(resource: StoredResource, state: State): string[] {
  const all = new Set([...resource.dependencies, ...resource.replacedWith]);
  // A set's iterator also visits what is added along the way.
  for (const urn of all) state.resources.get(urn)?.dependencies.forEach((next) => all.add(next));
  return [...all];
}

/** What a finding is about. Only a group inside a CloudFormation stack has a logical id. */
export type About = Pick<Resource, "urn" | "name" | "type"> & { logicalId?: string };

export const aboutOf = ({ urn, name, type }: About, logicalId?: string): About => ({ urn, name, type, logicalId });

/** The stack's own resource. `stack` is `<org>/<project>/<stack>`, where the run names one. */
export function aboutStack(stack = ""): About {
  const [, project = "project", stackName = "stack"] = stack.split("/");
  const type = "pulumi:pulumi:Stack";
  const name = `${project}-${stackName}`;
  return { urn: `urn:pulumi:${stackName}::${project}::${type}::${name}`, name, type };
}

/** The chain of types in a URN, from the resource's own outward to its furthest parent. */
export const typeChain = (urn: string): string[] => (urn.split("::")[2] ?? "").split("$").reverse();

export const logicalName = (urn: string): string => urn.split("::").slice(3).join("::");

export const isDefaultProvider = (urn: string): boolean => /::default(_[^:]*)?$/.test(urn);

/** Whether a name has the shape that the provider gives one: the logical name and seven hex digits. */
export const isAutoName = (name: unknown, owner: Pick<Resource, "name">): boolean =>
  /^-[0-9a-f]{7}$/.test(textOf(name)?.replace(owner.name, "") ?? "");
