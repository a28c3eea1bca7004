// A kind says all that is particular to one resource type, and turns it into the one shape that the rest knows.
import { protects } from "../model/ignore-changes";
import type { Locator } from "../model/locator";
import {
  type Doubt,
  mapSizes,
  type Plan,
  type PlannedSizes,
  type Problem,
  type SizeName,
  type Sizes,
} from "../model/plan";
import { type About, type StoredResource, typeChain } from "../model/resource";
import { at, hasUnknown, isObject, type Props, textOf, UNKNOWN } from "../model/values";
import type { PolicyName } from "../model/waivers";

export interface Group {
  /** Tells apart the groups of one resource: the logical id in a CloudFormation template. */
  part?: string;
  sizes: PlannedSizes;
  unit?: string;
  /** A change to any of these replaces the resource. `undefined` is an omission that changes nothing. */
  identity: Props;
  /** Where any update can send a size: a change to any of these is an update. */
  content?: Props;
  /** A change to any of these sends the sizes again, changed or not. */
  resentBy?: Props;
  /** AWS alone decides how large it is, as it does for a daemon. */
  hasNoSize?: boolean;
  /** The rest is for a group inside a template, which may be of another kind than its resource. */
  kind?: Kind;
  locator?: Locator;
  doubts?: Doubt[];
  /** The provider leaves its resource as it is. */
  isUntouched?: boolean;
  /** The sizes that an update does not send, though they are stated. */
  unsent?: SizeName[];
  /** What replaces it inside a resource that is itself only updated. */
  replacedBy?: string[];
  /** It stays in AWS when it is removed, or when it is replaced in that way. */
  isRetained?: boolean;
  outlivesReplacement?: boolean;
}

/** All that tells what this run does to one resource. */
export interface Edit {
  props: Props;
  ignoreChanges: string[];
  /** The planned outputs, which are empty outside a preview. */
  planned: Props;
  stored?: StoredResource;
  /** The provider's default tags, as they were stored and as they are. */
  defaultTags: [unknown, unknown];
  refresh: Plan["refresh"];
  /** This run's preview has found it untouched. */
  isVouched: boolean;
}

/** A function of the provider that reads a group's live size. */
export interface Lookup {
  token: string;
  args: Props;
  /** The IAM action that it takes. */
  action: string;
  read(reply: Props): { sizes: PlannedSizes; isDeleted?: "yes" | "maybe" };
}

export interface Kind {
  type: string;
  /** The policy that forecasts its size. */
  policy: "no-shrink-below-live" | "no-service-shrink-below-live";
  /** On the Terraform bridge, and measured. Of another provider the pack assumes the worst. */
  bridged: boolean;
  sends: Plan["sends"];
  /** The action when nothing is edited. */
  atRest: "none" | "idle";
  /** The input that names it, and the one within which that name is unique. */
  nameKey: string;
  scopeKey?: string;
  /** The provider rejects a resource without these, so one that has none is only looked up, with `.get()`. */
  required: string[];
  /** Where each size is, as `ignoreChanges` and messages spell it, or NO_PATH. */
  paths: Record<SizeName, string>;
  /** The policy that asks for its desired size to be ignored. */
  ignorePolicy?: PolicyName;
  /** Takes inputs or outputs, planned or stored. `memo` lasts for the run. Unless `isThorough`, one may stand for all. */
  groups(props: Props, memo: Map<string, unknown>, isThorough?: boolean): Group[];
  /** Takes the place of `groups` for the program, where one side alone does not tell. `dropped` are stored groups. */
  revise?: (edit: Edit, memo: Map<string, unknown>, isThorough: boolean) => { groups: Group[]; dropped: Group[] };
  locate(props: Props): Locator | undefined;
  /** Why it cannot be located, where there is more to say than that it has no name. */
  nameless?: Problem;
  /** How keepLiveSize() reads it through the provider. Without this, it is left as it is. */
  lookup?: (locator: Locator) => Lookup | undefined;
  title(about: About): string;
  /** Who sets the sizes, as the subject of a sentence. */
  sender: string;
  /** How to stop an update from sending a desired size below `least`. */
  sizeFix(urn: string, least: number, isReplaced?: boolean): string;
  /** The arguments of the `aws` command that gives it these sizes. */
  resizeCommand: (locator: Locator, sizes: Partial<Sizes>) => string[] | undefined;
  /** How the user spells the max, where that is not its path. */
  maxName?(urn: string): string | undefined;
}

/** For a size that a type does not have. */
export const NO_PATH = "";

/** It sets no desired size, but only the bounds of something else. */
export const onlyBounds = ({ paths }: Kind): boolean => paths.desired === NO_PATH;

export const isKeepable = ({ lookup }: Kind): boolean => lookup !== undefined;

export const ignoredSizes = ({ revise, paths }: Kind, ignoreChanges: string[]): Record<SizeName, boolean> =>
  mapSizes((name) => !revise && paths[name] !== NO_PATH && protects(ignoreChanges, paths[name]));

/** aws-native and CloudFormation spell sizes as strings. */
export function sizeOf(value: unknown): PlannedSizes[SizeName] {
  if (value === undefined || value === null) return undefined;
  const size = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  return typeof size === "number" ? size : "unknown";
}

export const unitOf = (value: unknown): string | undefined => (value === UNKNOWN ? "unknown" : textOf(value));

export const sizesAt = (props: Props, paths: Kind["paths"]) => mapSizes((name) => sizeOf(at(props, paths[name])));

/** The values at `paths`, where an omission counts as a value, and at `optionalPaths`, where it changes nothing. */
export const pick = (props: Props, paths: string[], optionalPaths: string[] = []): Props => ({
  ...Object.fromEntries(paths.map((path) => [path, at(props, path) ?? null])),
  ...Object.fromEntries(optionalPaths.map((path) => [path, at(props, path)])),
});

/** The engine gives an object's keys in no fixed order. */
const withSortedKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value;

/** For a list that the provider treats as a set. */
export const unordered = (list: unknown): unknown =>
  Array.isArray(list) && !hasUnknown(list) ? list.map((item) => JSON.stringify(item, withSortedKeys)).sort() : list;

/** The eks component that made the resource, such as "eks.Cluster". Children do not inherit its ignoreChanges. */
export function componentOf(urn: string): string | undefined {
  const [, parent = "", grandparent = ""] = typeChain(urn);
  const owner = parent === "aws:eks/cluster:Cluster" ? grandparent : parent;
  return /^eks:index:(ManagedNodeGroup|NodeGroupV2|NodeGroup|Cluster)$/.exec(owner)?.[0].replace(":index:", ".");
}

/** How to ignore a path, where `holder` is the component that has an argument for it. */
export function ignoreFix(path: string, component?: string, holder?: string): string {
  // A URN does not show the eks version, so the advice has to cover both.
  const before3 = `before that, add "${path}" to ignoreChanges through its transforms option`;
  if (component && component === holder) {
    return `set ignoreScalingChanges: true on the ${component} (eks 3.0 and later; ${before3})`;
  }
  const through = component ? ` (if the eks package created it, through the ${component}'s transforms option)` : "";
  return `add "${path}" to the resource's ignoreChanges option${through}`;
}
