// What the two policies that ask for ignoreChanges share.
import { kinds } from "../core/kinds";
import { declaredGroups, type ProgramGroup } from "../core/match/groups";
import { known } from "../core/model/sizes";
import type { Props } from "../core/model/values";
import { type PolicyName, type Rules, waiverFor } from "../core/model/waivers";
import { lastingFix } from "../core/output/fixes/other-ways";
import { secretsOf } from "../core/output/secrets";
import { isManagedByTransform } from "../core/plan/group-plan";
import type { Definition } from "./adapter";
import type { Session } from "./session";

/** `explain` gives what follows the group's title, or nothing for a group that is exempt. */
export const ignorePolicy = (
  name: PolicyName,
  explain: (group: ProgramGroup, size: string, options: Props) => string | undefined,
): Pick<Definition, "name" | "covers" | "checkResource"> => ({
  name,
  covers: (type) => kinds.get(type)?.ignorePolicy === name,
  async checkResource(session, resource, config) {
    const [group] = declaredGroups(session.run(), resource);
    if (!group) return [];
    const { rules, sizes } = group;
    if (rules.ignoredSizes(resource.ignoreChanges).desired || isManagedByTransform(group)) return [];
    const why = explain(group, String(known(sizes.desired) ?? "the program's size"), config.values);
    if (!why) return [];

    const message = [
      `${rules.wording.title(resource)} ${why}`,
      ...rules.wording.nearMissLines(resource.ignoreChanges),
      `Fix: ${rules.wording.sizeFix(resource.urn, 0)}.`,
      ...lastingFix(group),
    ].join("\n");
    const secrets = await secretsOf(session.run(), resource, [sizes]);
    const status = isScalingDown(session, group, config.rules) ? "warning" : "violation";
    return [{ about: resource, message, secrets, status, runbook: "exempt-a-development-stack" }];
  },
});

/** A scale-down has to send the size, so the waiver for one, which has `from`, stands for this policy too. */
function isScalingDown({ configs, host }: Session, { resource, sizes }: ProgramGroup, own: Rules): boolean {
  const shrinkRules = configs.get("no-shrink-below-live")?.rules;
  if (!shrinkRules) return false;
  const allowed = shrinkRules.waivers.filter(({ source }) => source === "policy" || own.allowStackWaivers);
  const waivers = allowed.filter(({ from }) => from !== undefined);
  const claim = { about: resource, size: known(sizes.desired), live: 0 };
  return waiverFor(claim, { ...shrinkRules, waivers }, host.now()) !== undefined;
}
