// Reduces a stored state to what an audit needs of each group, so that the state itself can be let go.
import { accessOf } from "../core/aws/access";
import { storedSizesOf } from "../core/check";
import { ecsService } from "../core/kinds/ecs-service";
import { aboutGroup, asLastDeclared, type ProgramGroup, type StoredGroup, storedGroups } from "../core/match/groups";
import { placeOf } from "../core/match/place";
import { storedTargetOf } from "../core/match/targets";
import type { Problem } from "../core/model/doubt";
import type { AwsPlace } from "../core/model/locator";
import type { StoredSizes } from "../core/model/plan";
import type { About, State } from "../core/model/resource";
import type { Situation } from "../core/model/situation";
import { attempt, type Env, hasUnknown } from "../core/model/values";
import { unchanged } from "../core/plan/change";
import { planOf } from "../core/plan/group-plan";
import type { Run } from "../core/run";
import { offerShellCredentials, withShellCredentials } from "./shell-credentials";

export interface GroupToAudit extends About, Omit<Situation, "live"> {
  /** As the program of the last update had it, which the plan too takes for the program. It has no props. */
  group: ProgramGroup;
  where: AwsPlace | Problem;
  stored: StoredSizes;
  /** Pulumi has deleted it ahead of a replacement that has yet to be created. */
  isDeleted: boolean;
  /** The logical name of a service's scalable target in the same stack. */
  storedTarget?: string;
}

/** Whose credentials read a group whose provider has some in the state. */
export type CredentialSource = "stored" | "shell";

export const DECRYPT =
  "let `pulumi stack export --show-secrets` run without a prompt, or audit a file that it has saved";

const NAMELESS = { cause: "its name is a secret in the state", remedy: DECRYPT };
const NO_PROVIDER = { cause: "the state does not have its provider", remedy: "run `pulumi state repair`" };
const ENCRYPTED = {
  cause: "its provider's settings are secrets in the state that could not be decrypted",
  remedy: DECRYPT,
};
const ENCRYPTED_CREDENTIALS = offerShellCredentials(ENCRYPTED);

export async function groupsToAudit(run: Run, credentials: CredentialSource = "stored"): Promise<GroupToAudit[]> {
  const encrypted = await run.state.get();
  if (!encrypted) return [];
  const needsSecrets = groupsIn(run, encrypted).some((group) =>
    isHiddenBySecret(run, group, whereIs(run, group, encrypted, credentials)),
  );
  const decrypted = needsSecrets ? await run.state.decrypted() : undefined;
  const state = decrypted ?? encrypted;
  return groupsIn(run, state).map((group) => reduced(run, state, group, whereIs(run, group, state, credentials)));
}

function groupsIn(run: Run, state: State): StoredGroup[] {
  const groups = [...state.resources.values()].flatMap((resource) => storedGroups(run, resource));
  return groups.filter((group) => !group.hasNoSize);
}

function isHiddenBySecret(run: Run, group: StoredGroup, where: GroupToAudit["where"]): boolean {
  if (where === NAMELESS || where === ENCRYPTED || where === ENCRYPTED_CREDENTIALS) return true;
  if (group.resource.secretPaths.length === 0) return false;
  const sizes = [group, asLastDeclared(run, group)].flatMap((side) => Object.values(side.sizes));
  return sizes.includes("unknown") || Boolean(group.doubts?.length);
}

function reduced(run: Run, state: State, stored: StoredGroup, where: GroupToAudit["where"]): GroupToAudit {
  const { resource } = stored;
  const place = "locator" in where ? where : undefined;
  const { change, pair } = unchanged(run, stored, place?.provider, state);
  return {
    ...aboutGroup(stored),
    group: { ...pair.group, resource: { ...change.resource, props: {} } },
    where,
    plan: planOf(run, change, pair),
    stored: storedSizesOf(run, stored),
    isDeleted: resource.awaitsReplacement,
    storedTarget: stored.kind === ecsService ? storedTargetOf(resource, state)?.name : undefined,
  };
}

function whereIs({ env }: Run, group: StoredGroup, state: State, credentials: CredentialSource): GroupToAudit["where"] {
  const provider = state.resources.get(group.resource.providerUrn ?? "");
  if (!provider) return NO_PROVIDER;
  const place = placeOf(group, group.resource.outputs, { urn: provider.urn, props: provider.inputs }, state);
  if (!place) return group.rules.nameless ?? NAMELESS;

  const byShell = withShellCredentials(place);
  const chosen = credentials === "shell" ? byShell : place;
  if (!isLocked(chosen, env)) return chosen;
  const wouldShellDo = "locator" in byShell && !isLocked(byShell, env);
  return wouldShellDo ? ENCRYPTED_CREDENTIALS : ENCRYPTED;
}

/** Only a secret that takes part in reaching AWS stands in the way. */
function isLocked(where: GroupToAudit["where"], env: Env): boolean {
  return "locator" in where && hasUnknown(where.provider?.props) && !attempt(() => accessOf(where, env, "."));
}
