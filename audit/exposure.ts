// Reduces a stored state to what an audit needs of each group, so that the state itself need not be kept.
import { accessOf } from "../core/aws/access";
import { allStoredGroups, isKept, placeOf, sameGroupIn, type StoredGroup, storedGroups } from "../core/match/groups";
import { ignoredSizes, type Kind, onlyBounds } from "../core/kinds/kind";
import type { AwsPlace } from "../core/model/locator";
import { type Doubt, known, type Problem } from "../core/model/plan";
import { type About, aboutOf, type State, type StoredResource } from "../core/model/resource";
import { DECRYPT, type Trigger } from "./risk";
import { attempt, hasUnknown } from "../core/model/values";
import type { Run } from "../core/run";
import { type Secrets, secretsOf } from "../core/output/secrets";

export interface Exposure extends About {
  kind: Kind;
  where: AwsPlace | Problem;
  stored?: number;
  unit?: string;
  triggers: Trigger[];
  doubts?: Doubt[];
  secrets: Secrets;
}

const NAMELESS = { cause: "its name is a secret in the state", remedy: DECRYPT };
const NO_PROVIDER = { cause: "the state does not have its provider", remedy: "run `pulumi state repair`" };
const ENCRYPTED = {
  cause: "its provider's settings are secrets in the state that could not be decrypted",
  remedy: DECRYPT,
};

export async function exposuresOf(run: Run): Promise<Exposure[]> {
  const encrypted = await run.state.get();
  if (!encrypted) return [];
  const holders = [...encrypted.resources.values()].filter((resource) => allStoredGroups(run, resource).length > 0);
  const isHidden = (resource: StoredResource) => {
    const groups = [...storedGroups(run, resource, "inputs"), ...storedGroups(run, resource)];
    const isVague = groups.some((group) => Object.values(group.sizes).includes("unknown") || group.doubts?.length);
    return isVague && resource.secretPaths.length > 0;
  };
  const needsSecrets = (resource: StoredResource) =>
    isHidden(resource) ||
    storedGroups(run, resource).some((group) =>
      [NAMELESS, ENCRYPTED].includes(whereIs(group, encrypted, run) as Problem),
    );
  const state = (holders.some(needsSecrets) && (await run.state.decrypted())) || encrypted;

  const groups = holders
    .flatMap(({ urn }) => state.resources.get(urn) ?? [])
    .flatMap((resource) => allStoredGroups(run, resource))
    .filter((group) => !group.hasNoSize);
  return Promise.all(
    groups.map(async (group) => {
      const { resource, kind, sizes, unit, doubts } = group;
      // A refresh never rewrites a template in the inputs, so there the outputs are the truth.
      const inputs = kind.revise ? group : (sameGroupIn(storedGroups(run, resource, "inputs"), group) ?? group);
      const where = whereIs(group, state, run);
      const provider = "locator" in where ? where.provider : undefined;
      const secrets = await secretsOf(
        run,
        { urn: resource.urn, aliases: [], props: resource.inputs, provider },
        [inputs.sizes, sizes],
        group.locator,
      );
      return {
        ...aboutOf(resource, group.part),
        kind,
        where,
        unit,
        doubts,
        secrets,
        stored: known(sizes[onlyBounds(kind) ? "max" : "desired"]),
        triggers: triggersOf(group, inputs),
      };
    }),
  );
}

function whereIs(group: StoredGroup, state: State, { env }: Run): AwsPlace | Problem {
  const stored = state.resources.get(group.resource.providerUrn ?? "");
  if (!stored) return NO_PROVIDER;
  const place = placeOf(group, group.resource.outputs, { urn: stored.urn, props: stored.inputs }, state);
  if (!place) return group.kind.nameless ?? NAMELESS;
  // Only a secret that takes part in reaching AWS stands in the way.
  return hasUnknown(stored.inputs) && !attempt(() => accessOf(place, env, ".")) ? ENCRYPTED : place;
}

/** The stored inputs stand in for the program. */
function triggersOf(group: StoredGroup, inputs: StoredGroup): Trigger[] {
  const { kind, resource } = group;
  const ignored = ignoredSizes(kind, resource.ignoreChanges);
  // The bridge sends an ignored size along with an edited bound, and aws-native in any update.
  const isResent = kind.sends === "all-if-any" && (!kind.bridged || onlyBounds(kind) || !ignored.min || !ignored.max);
  return (["desired", "max"] as const).flatMap((name) => {
    const size = (ignored[name] && kind.bridged ? group : inputs).sizes[name];
    if (size === undefined || group.unsent?.includes(name) || (name === "desired" && isKept(group))) return [];
    return !ignored[name] || isResent ? { risk: ignored[name] ? "stale" : "armed", name, size } : [];
  });
}
