// Matches a group of the program to its live one.
import type { Age } from "../aws/reader";
import { kinds } from "../catalog";
import { goneIfDeleted, type Live, MISSING } from "../model/live";
import type { AwsPlace } from "../model/locator";
import type { Plan } from "../model/plan";
import type { PolicyName } from "../model/policy-names";
import { isAutoName, type Provider, type State, storedSelf } from "../model/resource";
import { type Props, UNKNOWN } from "../model/values";
import type { Run } from "../run";
import { isDeletedByPulumi } from "./deleted";
import { type ProgramGroup, quickStoredGroups, type StoredGroup } from "./groups";
import { hadPreview } from "./in-preview";
import type { Match } from "./in-state";
import { placeOf } from "./place";

/** A "presumed-new" group is one that the state lacks. An "unstored" one may exist, though no state says where. */
export type Whereabouts =
  | { status: "stored"; place: AwsPlace; stored: StoredGroup }
  | { status: "unstored" | "presumed-new"; place: AwsPlace }
  | { status: "new" | "nameless"; place?: undefined };

const NAMELESS = {
  cause: "its name in AWS is in neither its inputs nor a readable stored state",
  remedy: "let the pack read the state (readState), or give it an explicit name",
};

/** `isStateConfirmed` says that the state is known to be this stack's, so that what it lacks is new. */
export async function whereaboutsOf(
  run: Run,
  { kind, resource, planned }: Match,
  group: ProgramGroup,
  stored: StoredGroup | undefined,
  isStateConfirmed: boolean,
): Promise<Whereabouts> {
  const state = await run.state.get();
  const placeIn = (props: Props) =>
    props.region === UNKNOWN ? undefined : placeOf(group, props, resource.provider, state);

  // A scalable target bounds a service that already exists, so look up the service that the program names.
  const namesAnother = !stored || resource.props[kind.nameKey] !== stored.resource.id;
  if (!kind.ownsGroups && namesAnother) {
    const place = placeIn(resource.props);
    // If the service's name is not known yet, the service is new too.
    return place ? { status: "unstored", place } : { status: "new" };
  }
  if (stored) {
    const place = placeOf(group, stored.resource.outputs, resource.provider, state);
    return place ? { status: "stored", place, stored } : { status: "nameless" };
  }

  const place = placeIn(planned.status === "in-place" ? planned.outputs : resource.props);
  const isImported = planned.status === "in-place" && planned.id !== storedSelf(state, resource)?.id;
  if (!state || isImported) {
    if (place) return { status: "unstored", place };
    return { status: planned.status === "created" ? "new" : "nameless" };
  }
  const isSurelyNew = isStateConfirmed && planned.status === "created";
  if (!place || isSurelyNew) return { status: "new" };
  const presumedNew = {
    comesAlone: run.mode === "update",
    isAutoNamed: isAutoName(resource.props[kind.nameKey], resource),
  };
  return { status: "presumed-new", place: { ...place, presumedNew } };
}

export async function readLive(run: Run, where: Whereabouts, group: ProgramGroup, plan: Plan): Promise<Live> {
  switch (where.status) {
    case "stored":
      return readStored(run, where.place, where.stored, plan);
    case "unstored": {
      const live = await run.aws.read(where.place);
      // At rest, the question is what a later refresh would do.
      return run.mode === "analyze" ? run.aws.withReported(where.place, live, group.sizes) : live;
    }
    case "presumed-new": {
      const live = await run.aws.read(where.place);
      // Only an update with no preview can mistake an import for a new group. An automatic name makes an import too unlikely.
      const isNamed = !where.place.presumedNew?.isAutoNamed && !group.isStandIn;
      const mayBeImport = live.status === "unreadable" && isNamed && run.mode === "update" && !hadPreview(run);
      return live.status === "found" || mayBeImport ? live : MISSING;
    }
    case "new":
      return MISSING;
    case "nameless":
      return { status: "unreadable", ...(group.rules.nameless ?? NAMELESS) };
  }
}

async function readStored(run: Run, place: AwsPlace, stored: StoredGroup, plan: Plan): Promise<Live> {
  const state = await run.state.get();
  const others = () => placesYetToJudge(run, state, place.provider, stored.kind.policy);
  const live = await run.aws.read(place, ageFor(run, plan), others);
  if (live.status === "missing") return live;
  if (live.status !== "found") return goneIfDeleted(live, await isDeletedByPulumi(run, stored.resource, plan, live));
  return plan.refresh === "no" ? live : run.aws.withReported(place, live, stored.sizes);
}

export function ageFor(run: Run, { action }: Plan): Age {
  if (action === "none" || action === "left-out") return "any";
  // This update may have deleted the group ahead of a dependency. An older reading would still show it, and block its return.
  return action === "replace" && run.mode === "update" ? "now" : "recent";
}

/** The place of every group that the state holds under this provider, for this policy, and that has no verdict yet. */
export function placesYetToJudge(
  run: Run,
  state: State | undefined,
  provider: Provider | undefined,
  policy: PolicyName,
): AwsPlace[] {
  const places: AwsPlace[] = [];
  for (const resource of state?.resources.values() ?? []) {
    if (kinds.get(resource.type)?.policy !== policy) continue;
    if (resource.providerUrn !== provider?.urn || run.judged.has(resource.urn)) continue;
    for (const group of quickStoredGroups(run, resource)) {
      const place = placeOf(group, resource.outputs, provider, state);
      if (place) places.push(place);
    }
  }
  return places;
}
