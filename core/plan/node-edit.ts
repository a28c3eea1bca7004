// Works out what an update does to a group's nodes, from the group and from its launch template and cluster in the same stack.
import { isDeepStrictEqual } from "node:util";
import { autoScalingGroup } from "../kinds/auto-scaling-group";
import { planOnBridge } from "../kinds/kind";
import { nodeGroup } from "../kinds/node-group";
import {
  CLUSTER,
  clusterNameOf,
  LAUNCH_TEMPLATE,
  ownInstanceTypes,
  refreshPreferences,
  startsRefresh,
  templateReference,
} from "../kinds/nodes";
import { hadPreview } from "../match/in-preview";
import type { NodeEdit } from "../model/dips";
import type { Resource, State, StoredResource } from "../model/resource";
import { withSecretsHidden } from "../model/secret-paths";
import { hasUnknown, type Props, textOf, UNKNOWN } from "../model/values";
import type { Run } from "../run";
import type { Successors } from "./cascade";
import type { Change } from "./change";
import { planOf } from "./group-plan";

export const canDip = (type: string): boolean => type === nodeGroup.type || type === autoScalingGroup.type;

export interface Surroundings {
  state: State;
  /** The launch templates of the program, with their inputs. */
  templates: Resource[];
  /** Only a preview has these. An update has acted on a group's template and cluster by the time it shows the group. */
  successors?: Successors;
}

/** What EKS launches for a new node group that names no type. */
const DEFAULT_NODE_TYPE = "t3.medium";

/** `stored` is the resource whose nodes run now. Undefined if they stay as they are. This reads nothing from AWS. */
export async function nodeEditOf(
  run: Run,
  change: Change,
  stored: StoredResource | undefined,
  around: Surroundings,
): Promise<NodeEdit | undefined> {
  const { resource } = change;
  const [pair] = change.pairs;
  if (!stored || !pair) return undefined;
  const { action, upgradesFirst, counting } = planOf(run, change, pair);
  const { weights, unit = "units" } = counting;
  if (action === "left-out") return undefined;

  const isInPlace = action !== "replace";
  const edit: NodeEdit = {};
  // With weights or another unit, AWS makes up for smaller nodes with more of them.
  const types = !weights && unit === "units" && (await instanceTypes(run, resource, stored, isInPlace, around));
  if (types && types.after.length > 0 && !isDeepStrictEqual(types.before, types.after)) edit.types = types;
  if (isInPlace && startsRefresh(resource, stored)) edit.refresh = { preferences: refreshPreferences(resource.props) };
  // The provider sends a new updateConfig only after the upgrade.
  if (isInPlace && upgradesFirst) edit.upgrade = { updateConfig: stored.outputs.updateConfig };
  if (await followsReplacedCluster(run, resource, stored, around)) edit.joinsNewCluster = true;
  return Object.keys(edit).length > 0 ? edit : undefined;
}

/** No type that is a secret is judged, since the ratio would give it away. */
const plainProps = ({ props, secretPaths = [] }: Resource) => withSecretsHidden(props, secretPaths);
const plainOutputs = ({ outputs, secretPaths }: StoredResource) => withSecretsHidden(outputs, secretPaths);

async function instanceTypes(
  run: Run,
  resource: Resource,
  stored: StoredResource,
  isInPlace: boolean,
  around: Surroundings,
) {
  const props = plainProps(resource);
  const old = storedTemplateOf(stored.outputs, around.state);
  const oldVersion = templateReference(stored.outputs)?.version;
  const wasOnLatest = [old?.outputs.latestVersion, "$Latest", "$Default"].map(String).includes(String(oldVersion));
  const storedTypes = ownInstanceTypes(plainOutputs(stored));
  const before = storedTypes.length > 0 || !wasOnLatest ? storedTypes : [old && plainOutputs(old).instanceType];

  const own = ownInstanceTypes(props);
  const reference = templateReference(props);
  if (own.length > 0) return { before, after: own };
  if (!reference) return { before, after: resource.type === nodeGroup.type && !isInPlace ? [DEFAULT_NODE_TYPE] : [] };
  const template = await templateOf(run, resource, stored, around);
  if (!template || run.cli.flags().leavesOut(template.urn)) return undefined;

  // A group that stays pinned to a version of its template launches what the program no longer shows.
  const { id, name, version } = reference;
  const isOtherTemplate = id === undefined ? name !== old?.outputs.name : id !== old?.id;
  const isNewer = version === UNKNOWN || version === "$Latest" || Number(version) > Number(old?.outputs.latestVersion);
  const isNewDefault = version === "$Default" && template.props.updateDefaultVersion === true;
  const follows = isOtherTemplate || isNewer || isNewDefault;
  return follows ? { before, after: [plainProps(template).instanceType] } : undefined;
}

function storedTemplateOf(props: Props, state: State | undefined): StoredResource | undefined {
  const reference = templateReference(props);
  const id = textOf(reference?.id);
  const name = textOf(reference?.name);
  const templates = (id ?? name) ? (state?.byType.get(LAUNCH_TEMPLATE) ?? []) : [];
  return templates.find((template) => (id ? template.id === id : template.outputs.name === name));
}

/** The template of the program that the group is to launch from. */
async function templateOf(
  run: Run,
  resource: Resource,
  stored: StoredResource,
  { state, templates, successors }: Surroundings,
) {
  if (templates.length === 0) return undefined;
  const reference = templateReference(resource.props);
  // The id of a new template is unknown in a preview, and in an update only a new export has it.
  if (hasUnknown([reference?.id, reference?.name])) {
    const sources = templates.filter(({ urn }) => successors?.get(stored.urn)?.dependencies?.includes(urn));
    return sources.length === 1 ? sources[0] : undefined;
  }
  const named = templates.find(({ props }) => textOf(reference?.name) && props.name === reference?.name);
  const isEdited = reference?.id !== undefined && reference.id !== templateReference(stored.outputs)?.id;
  if (named) return named;
  let self = storedTemplateOf(resource.props, state);
  if (!self && isEdited && !successors) {
    self = storedTemplateOf(resource.props, await run.state.midway());
    if (!self) warnOfUnseen(run, "launch template");
  }
  return templates.find(({ urn, aliases }) => self && [urn, ...aliases].includes(self.urn));
}

function warnOfUnseen(run: Run, source: "launch template" | "cluster"): void {
  if (hadPreview(run)) return;
  run.warn(`A group gets another ${source}, which only a preview shows, so no-capacity-dip could not check it.`);
}

async function followsReplacedCluster(
  run: Run,
  resource: Resource,
  stored: StoredResource,
  { state, successors }: Surroundings,
) {
  const oldName = textOf(clusterNameOf(stored.outputs));
  const name = clusterNameOf(resource.props);
  const cluster = oldName && state.byType.get(CLUSTER)?.find(({ outputs }) => outputs.name === oldName);
  if (!cluster) return false;
  if (!successors) {
    const isStored = state.byType.get(CLUSTER)?.some(({ outputs }) => outputs.name === name);
    if (name === undefined || isStored) return false;
    const isReplaced = (await run.state.midway())?.resources.get(cluster.urn)?.outputs.name === name;
    if (!isReplaced) warnOfUnseen(run, "cluster");
    return isReplaced;
  }
  const planned = successors.get(cluster.urn)?.props ?? {};
  return planOnBridge(planned).status === "created" && (name === UNKNOWN || name === planned.name);
}
