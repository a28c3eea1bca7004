// Which of a group's values must not be printed or written. Whatever is worked out from a secret is a secret too.
import { ecsService } from "../kinds/ecs-service";
import type { Kind, Memo } from "../kinds/kind";
import { NO_PATH } from "../kinds/rules";
import { hidesDesiredSize } from "../model/program-record";
import type { Resource, State, StoredResource } from "../model/resource";
import { holdsSecret, secretPathsOf, withSecretsHidden } from "../model/secret-paths";
import { SIZES } from "../model/sizes";
import type { Props } from "../model/values";
import type { Run } from "../run";
import { isSameService, serviceIn, storedService } from "./targets";

export interface Secrecy {
  /** One secret size makes all secret, the live one too: AWS keeps the size within the bounds, and often at one. */
  sizes: boolean;
  /** The names of the group and its cluster in AWS. */
  names: boolean;
  /** What its sizes count. */
  unit: boolean;
  region: boolean;
}

/** A value is a secret if the program or the state marks it as one. */
export function secrecyOf(
  kind: Kind,
  memo: Memo,
  shown: (Pick<Resource, "props" | "secretPaths"> & { ignoreChanges?: string[] }) | undefined,
  stored: StoredResource | undefined,
): Secrecy {
  const paths = secretPathsOf(shown, stored, ...(stored?.leftovers ?? []));
  const isConcealedByTransform = [shown, stored].some((form) => hidesDesiredSize(form?.ignoreChanges ?? []));
  if (paths.length === 0) return { sizes: isConcealedByTransform, names: false, unit: false, region: false };

  const { nameKey, scopeKey = nameKey, otherNamingKeys = [] } = kind;
  const sides = [shown?.props, stored?.inputs, stored?.outputs].filter((props) => props !== undefined);
  return {
    sizes: isConcealedByTransform || sides.some((props) => hasSecretSize(kind, memo, props, paths)),
    names: [nameKey, `${nameKey}Prefix`, scopeKey, ...otherNamingKeys].some((key) => holdsSecret(paths, key)),
    unit: holdsSecret(paths, "desiredCapacityType"),
    region: holdsSecret(paths, "region"),
  };
}

/** The live size of a scalable target is its service's count, which may be a secret of that service. */
export function withSecretOfService(
  run: Run,
  own: Secrecy,
  kind: Kind,
  props: Props,
  state: State | undefined,
): Secrecy {
  if (kind.ownsGroups || own.sizes) return own;
  const named = serviceIn({ type: kind.type, props });
  const isSecretService = (service: StoredResource) =>
    isSameService(named, storedService(service)) && secrecyOf(ecsService, run.memo, undefined, service).sizes;
  const isStoredSecret = state?.byType.get(ecsService.type)?.some(isSecretService) ?? false;
  return { ...own, sizes: isStoredSecret || run.secretServices.some((service) => isSameService(named, service)) };
}

function hasSecretSize(kind: Kind, memo: Memo, props: Props, paths: string[]): boolean {
  return kind.groups(withSecretsHidden(props, paths), memo).some(({ rules, sizes, doubts }) => {
    if (rules.hasSizeInputs) {
      const inputs = [...Object.values(rules.paths), "waitForElbCapacity"];
      return inputs.some((path) => path !== NO_PATH && holdsSecret(paths, path));
    }
    // A size in a template is a secret if it is unknown without the secrets, and no doubt names another cause.
    const hasOtherCause = doubts?.every(({ problem }) => problem) ?? false;
    return SIZES.some((name) => sizes[name] === "unknown") && !hasOtherCause;
  });
}
