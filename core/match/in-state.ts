// Matches a group in the program to its stored self and to its live one.
import type { Age } from "../aws/reader";
import { placeOf, type PlannedGroup, sameGroupIn, type StoredGroup, storedGroups } from "./groups";
import { kinds } from "../kinds";
import { onlyBounds } from "../kinds/kind";
import type { AwsPlace } from "../model/locator";
import type { Live, Problem } from "../model/plan";
import { type Provider, type State, storedSelf } from "../model/resource";
import { hasUnknown, textOf, UNKNOWN } from "../model/values";
import type { PolicyName } from "../model/waivers";
import { isAutoName } from "../plan/order";
import type { Run } from "../run";

export const handoverKey = ({ resource, part }: Pick<StoredGroup, "resource" | "part">): string =>
  `${resource.urn} ${resource.id} ${part}`;

export async function findStored(run: Run, group: PlannedGroup): Promise<StoredGroup | undefined> {
  const { resource, kind, planned } = group;
  const find = (state: State | undefined) => {
    const self = storedSelf(state, resource);
    return self && sameGroupIn(storedGroups(run, self), group);
  };
  const state = await run.state.get();
  const stored = find(state);
  if (!stored) return undefined;
  // An import has put another group in its place.
  if (planned.fate === "kept" && planned.id !== stored.resource.id) return undefined;
  if (run.mode === "update" && run.handover.take()[handoverKey(stored)] === "swapped") return undefined;

  const [name, storedName] = [resource.props, stored.resource.outputs].map((props) => textOf(props[kind.nameKey]));
  if (planned.fate === "unseen" && name && storedName && name !== storedName && !onlyBounds(kind)) {
    // A new name is a replacement's, unless AWS has a group by that name and none by the stored one.
    const [own, other] = [resource.props, stored.resource.outputs].map((it) =>
      placeOf(group, it, resource.provider, state),
    );
    const isMissing = other && (await run.aws.read(other)).kind === "missing";
    if (isMissing && own && (await run.aws.read({ ...own, newness: "previewed" })).kind === "found") {
      return void run.state.discard();
    }
  }
  const { min, max, desired } = stored.sizes;
  const secretSize = [min, max, desired].includes("unknown") && !kind.revise && run.cli.flags().refresh !== "yes";
  const secretChange = hasUnknown([
    stored.content,
    kind.revise && stored.resource.outputs,
    run.mode === "update" && stored.identity,
  ]);
  return (secretSize || secretChange ? find(await run.state.decrypted()) : undefined) ?? stored;
}

export type Whereabouts =
  | { is: "stored" | "somewhere" | "presumed-new"; place: AwsPlace }
  | { is: "new" | "nameless"; place?: undefined; problem?: Problem };

/** `confirmed` says that the state is known to be this stack's, so that what it lacks is new. */
export function whereabouts(
  run: Run,
  group: PlannedGroup,
  stored?: StoredGroup,
  state?: State,
  confirmed = false,
): Whereabouts {
  const { resource, planned } = group;
  // What it bounds was there before it, and is whatever it names now. A name that is not known yet is a new one's.
  if (onlyBounds(group.kind) && (!stored || resource.props[group.kind.nameKey] !== stored.resource.id)) {
    const place =
      resource.props.region === UNKNOWN ? undefined : placeOf(group, resource.props, resource.provider, state);
    return place ? { is: "somewhere", place } : { is: "new" };
  }
  const props = stored?.resource.outputs ?? (planned.fate === "kept" ? planned.props : resource.props);
  const place = props.region === UNKNOWN && !stored ? undefined : placeOf(group, props, resource.provider, state);
  if (stored) return place ? { is: "stored", place } : { is: "nameless", problem: group.kind.nameless };
  const self = storedSelf(state, resource);
  if (state && (planned.fate !== "kept" || planned.id === self?.id)) {
    // It may yet be an import, so look.
    if (!place || (confirmed && planned.fate === "created")) return { is: "new" };
    const isAuto = isAutoName(resource.props[group.kind.nameKey], resource);
    return {
      is: "presumed-new",
      place: { ...place, newness: run.mode !== "update" ? "previewed" : isAuto ? "auto-named" : "named" },
    };
  }
  return place ? { is: "somewhere", place } : { is: planned.fate === "created" ? "new" : "nameless" };
}

export async function findLive(
  run: Run,
  where: Whereabouts,
  state: State | undefined,
  age: Age,
  policy: PolicyName,
): Promise<Live> {
  switch (where.is) {
    case "stored":
      return run.aws.read(where.place, age, () => storedPlaces(run, state, where.place.provider, policy));
    case "somewhere":
      return run.aws.read(where.place);
    case "presumed-new": {
      // A failed look is no reason to block.
      const live = await run.aws.read(where.place);
      return live.kind === "found" ? live : { kind: "missing" };
    }
    case "new":
      return { kind: "missing" };
    case "nameless": {
      const cause = "its name in AWS is in neither its inputs nor a readable stored state";
      return {
        kind: "unreadable",
        cause,
        remedy: "let the pack read the state (readState), or name the group",
        ...where.problem,
      };
    }
  }
}

/** Every group that the state holds under this provider, for this policy, and that is yet to be judged. */
export const storedPlaces = (
  run: Run,
  state: State | undefined,
  provider: Provider | undefined,
  policy: PolicyName,
): AwsPlace[] =>
  [...(state?.resources.values() ?? [])]
    .filter(
      ({ urn, type, providerUrn }) =>
        providerUrn === provider?.urn && kinds.get(type)?.policy === policy && !run.judged.has(urn),
    )
    .flatMap((resource) => storedGroups(run, resource))
    .filter((group) => !group.hasNoSize)
    .flatMap((group) => placeOf(group, group.resource.outputs, provider, state) ?? []);
