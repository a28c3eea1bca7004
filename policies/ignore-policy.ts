// What the two policies that ask for ignoreChanges share.
import { kinds, transformKinds } from "../core/catalog";
import { declaredGroups, type UnmatchedGroup } from "../core/match/groups";
import { secrecyOf } from "../core/match/secrecy";
import type { PolicyName } from "../core/model/policy-names";
import { storedSelf } from "../core/model/resource";
import { secretPathsOf } from "../core/model/secret-paths";
import { known } from "../core/model/sizes";
import type { Props } from "../core/model/values";
import { waiverFor, type WaiverSet } from "../core/model/waivers";
import { ignoreSizeText, nearMissLines, titleFor } from "../core/output/group-wording";
import { sizeText } from "../core/output/phrases";
import { spellingFor, transformCall } from "../core/output/spelling";
import { isManagedByTransform } from "../core/plan/group-plan";
import type { Language } from "../core/stack/project";
import type { PolicyDefinition } from "./adapter";
import type { Session } from "./session";

/**
 * `isAutoscaled` says that the policy flags only groups with a sign of an autoscaler. `explain` gives what follows the
 * group's title for a size, or nothing for a group that is exempt.
 */
export const ignorePolicy = (
  name: PolicyName,
  isAutoscaled: boolean,
  explain: (group: UnmatchedGroup, options: Props) => ((size: string, secretPaths: string[]) => string) | undefined,
): Pick<PolicyDefinition, "name" | "covers" | "checkResource"> => ({
  name,
  covers: (type) => kinds.get(type)?.ignorePolicy === name,
  async checkResource(session, resource, config) {
    const run = session.run();
    const [group] = declaredGroups(run, resource);
    if (!group) return [];
    const { kind, rules, sizes } = group;
    if (rules.ignoredSizes(resource.ignoreChanges).desired || isManagedByTransform(run, resource)) return [];
    const explanation = explain(group, config.values);
    if (!explanation) return [];

    const stored = storedSelf(await run.state.get(), resource);
    const secrecy = secrecyOf(kind, run.memo, resource, stored);
    const size = typeof sizes.desired === "number" ? sizeText({ secrecy }, sizes.desired) : "the program's size";
    const why = explanation(size, secretPathsOf(resource, stored));

    const nearMisses = nearMissLines(rules, resource.ignoreChanges);
    const wantsIgnoring = isAutoscaled || nearMisses.length > 0;
    const message = [
      [`${titleFor(rules, resource)} ${why}`, ...nearMisses].join(" "),
      ignoringFix(group, wantsIgnoring, session.run().cli.language()),
    ].join("\n");
    // To block such a group saves no node, and could keep a deleted one from coming back.
    const isOutOfHarmsWay = stored?.awaitsReplacement || run.cli.flags().leavesOut(resource.urn);
    const status = isOutOfHarmsWay || isScalingDown(session, group, config.waiverSet) ? "warning" : "violation";
    return [{ about: resource, message, status, link: `${name}.md#how-to-fix` }];
  },
});

/** A group with no autoscaler cannot grow once it ignores its size. The transform suits a group with one and without. */
function ignoringFix(group: UnmatchedGroup, wantsIgnoring: boolean, language: Language | undefined): string {
  const { kind, sizes } = group;
  const ignore = ignoreSizeText(group, spellingFor(language));
  const call = transformKinds.has(kind.type) ? transformCall(language) : undefined;
  const isFixedSize = known(sizes.min) !== undefined && sizes.min === sizes.max;
  const exempt = "turn on the policy's option exemptFixedSize, since its min equals its max";

  if (wantsIgnoring) return `Fix: ${ignore}.`;
  if (call) {
    const otherwise = isFixedSize ? `Or ${exempt}.` : `Or, only if an autoscaler sizes the group, ${ignore}.`;
    return `Fix: ${call}. That keeps the live size, and still applies a raise. ${otherwise}`;
  }
  return isFixedSize ? `Fix: ${exempt}.` : `Fix: if an autoscaler sizes it, ${ignore}.`;
}

/** A scale-down has to send the size, so the waiver for one, which has `from`, stands for this policy too. */
function isScalingDown({ configs, host }: Session, { resource, sizes }: UnmatchedGroup, own: WaiverSet): boolean {
  const shrinkRules = configs.get("no-shrink-below-live")?.waiverSet;
  if (!shrinkRules) return false;
  const allowed = shrinkRules.waivers.filter(({ source }) => source === "policy" || own.allowStackWaivers);
  const waivers = allowed.filter(({ from }) => from !== undefined);
  const claim = { about: resource, size: known(sizes.desired), live: 0 };
  return waiverFor(claim, { ...shrinkRules, waivers }, host.now()) !== undefined;
}
