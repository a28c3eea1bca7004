// A kind reads one resource type, and turns its props into groups, which are the one shape that the rest knows.
import type { Doubt } from "../model/doubt";
import type { Locator } from "../model/locator";
import type { Refresh, Wait } from "../model/plan";
import type { PolicyName } from "../model/policy-names";
import type { Resource, StoredResource } from "../model/resource";
import type { PlannedSizes, SizeName, Weights } from "../model/sizes";
import { type Props, textOf, UNKNOWN } from "../model/values";
import type { GroupRules } from "./rules";

export interface Group {
  rules: GroupRules;
  sizes: PlannedSizes;
  unit?: string;
  weights?: Weights;
  hasUnknownWeights?: boolean;
  /** AWS alone decides how large it is, as it does for a daemon. */
  hasNoSize?: boolean;
  /** Undefined if the provider does not wait for it to reach its size. */
  wait?: Wait;
  /** The provider's create returns before anything runs. */
  startsEmpty?: boolean | "unknown";
  /** No setting makes that create wait safely. */
  cannotWait?: boolean;

  /** Tells it from the other groups of its resource. */
  logicalId?: string;
  /** It only stands for any groups of its resource that cannot be named. */
  isStandIn?: boolean;
  /** Where it is, if its resource's props do not tell. */
  locator?: Locator;
  /** Where a kind gives these, they account for every size that is unknown. */
  doubts?: Doubt[];
  /** The sizes that an update does not send, though they are stated. */
  unsent?: SizeName[];
  /** The properties that replace the group, inside a resource that is itself only updated. */
  replacedBy?: string[];
  /** AWS retains the group when its resource drops it, and when it is replaced there. */
  outlivesRemoval?: boolean;
  outlivesReplacement?: boolean;
}

/** What a preview's stack hook shows of a resource. It is "unseen" in `up`, and when the provider gives no plan. */
export type Planned = { outputs: Props } & (
  { status: "unseen" | "created"; id?: undefined } | { status: "in-place"; id: string }
);

/** All that tells what this run does to one resource. */
export interface Edit {
  props: Props;
  ignoreChanges: string[];
  planned: Planned;
  stored?: StoredResource;
  /** The default tags of the resource's provider. */
  defaultTags: { before: unknown; after: unknown };
  refresh: Refresh;
  wasUntouchedInPreview: boolean;
  /** The engine may act on the resource even if its provider finds no change. */
  mayBeForced: boolean;
}

/** The groups of a resource on both sides of an edit. */
export interface EditedGroups {
  before: Group[];
  after: Group[];
  /** The stored groups that the resource no longer holds. */
  dropped: Group[];
  /** "untouched" says that the provider leaves the resource as it is, and "resent" that it sends unchanged sizes too. */
  effect: "untouched" | "updated" | "resent";
}

/** The changed inputs for which some versions of the provider replace a resource. */
export type VersionedCauses = Record<"certain" | "possible", string[]>;

/** How a resource of another type names a group. */
export interface Reference {
  type: string;
  key: string;
  value: string;
}

/** Holds parsed templates for the length of a run. */
export type Memo = Map<string, unknown>;

export interface Kind {
  type: string;
  /** The policy that forecasts its size. */
  policy: "no-shrink-below-live" | "no-service-shrink-below-live";
  /** The policy that asks for its desired size to be ignored. */
  ignorePolicy?: PolicyName;
  /** Its groups are created and deleted with it. A scalable target only bounds a service that exists by itself. */
  ownsGroups: boolean;
  /** When the provider deletes the old resource before it creates a replacement. */
  deletesFirst: "if-named" | "always";
  /** What the program is compared with, of the stored resource, to find a replacement. */
  comparesWith: "inputs" | "outputs";

  /** The input that names it, and the one within which that name is unique. */
  nameKey: string;
  scopeKey?: string;
  /** Other inputs from which the names of its groups come. */
  otherNamingKeys?: string[];
  /** The input that has the provider's create wait until the group runs. */
  waitKey?: string;
  /** The inputs that decide what its sizes count, or whether it has any. */
  countingKeys?: string[];
  /** The provider rejects a resource without these, so one that has none is only looked up, with `.get()`. */
  required: string[];

  /** A change to any of these values replaces the resource. `undefined` is an omission that changes nothing. */
  identity(props: Props): Props;
  /** `version` is the provider's, where that is known. */
  versionedCauses?(props: Props, stored: StoredResource, version?: string): VersionedCauses;
  /** Whether an update upgrades its nodes before it sends any size. */
  upgradesFirst?(resource: Resource, stored: StoredResource): boolean;
  referenceTo?(locator: Locator): Reference | undefined;
  /** Where its group is, if the resource's own props tell. */
  locate(props: Props): Locator | undefined;
  /** Takes inputs or outputs, planned or stored. */
  groups(props: Props, memo: Memo): Group[];
  /** The same, for a caller that cannot wait: one group may stand for all those of a large resource. */
  quickGroups(props: Props, memo: Memo): Group[];
  /** False for a resource of the program that can neither have a group nor lose one. */
  isAtStake(props: Props): boolean;
  readPlan(outputs: Props): Planned;
  /** The sizes in a preview's planned outputs, where those can differ from the inputs. */
  plannedSizes(planned: Planned): PlannedSizes | undefined;
  readEdit(edit: Edit, memo: Memo): EditedGroups;
  /** The stored props that stand for the program of the last update. */
  lastProgram(stored: StoredResource): Props;
  /** Whether a secret in these stored outputs hides its groups, or whether it is edited. */
  needsDecrypting(outputs: Props, memo: Memo): boolean;
}

/** A provider on the Terraform bridge plans the stored id for an update, and an unknown one for a create. */
export function planOnBridge(outputs: Props): Planned {
  const id = textOf(outputs.id);
  if (id) return { status: "in-place", outputs, id };
  // Before bridge 3.91, the id of a new resource is "".
  const isCreated = outputs.id === UNKNOWN || outputs.id === "";
  return { status: isCreated ? "created" : "unseen", outputs };
}
