// What the two policies that ask for ignoreChanges share.
import { isKept, type PlannedGroup, plannedGroups } from "../core/match/groups";
import { kinds } from "../core/kinds";
import { ignoredSizes } from "../core/kinds/kind";
import { known } from "../core/model/plan";
import type { Props } from "../core/model/values";
import { type PolicyName, type Rules, waiverFor } from "../core/model/waivers";
import { lastingFix, nearMissLines } from "../core/output/fixes";
import { secretsOf } from "../core/output/secrets";
import type { Definition } from "./adapter";
import type { Session } from "./session";

/** `explain` gives what follows the group's title, or nothing for a group that is exempt. */
export const ignorePolicy = (
  name: PolicyName,
  explain: (group: PlannedGroup, size: string, options: Props) => string | undefined,
): Pick<Definition, "name" | "covers" | "checkResource"> => ({
  name,
  covers: (type) => kinds.get(type)?.ignorePolicy === name,
  async checkResource(session, resource, { values, rules }) {
    const [group] = plannedGroups(session.run(), resource);
    if (!group || ignoredSizes(group.kind, resource.ignoreChanges).desired || isKept(group)) return [];
    const { kind, sizes } = group;
    const why = explain(group, String(known(sizes.desired) ?? "the program's size"), values);
    if (!why) return [];
    const finding = { about: resource, secrets: await secretsOf(session.run(), resource, [sizes]) };
    const lines = [
      `${kind.title(resource)} ${why}`,
      ...nearMissLines(resource, kind),
      `Fix: ${kind.sizeFix(resource.urn, 0)}.`,
    ];
    const status = isScalingDown(session, group, rules) ? "warning" : "violation";
    return [
      {
        ...finding,
        status,
        runbook: "exempt-a-development-stack",
        message: [...lines, ...lastingFix(group)].join("\n"),
      },
    ];
  },
});

/** A scale-down has to send the size, so the waiver for one, which has `from`, stands for this policy too. */
function isScalingDown({ configs, host }: Session, { resource, sizes }: PlannedGroup, own: Rules): boolean {
  const rules = configs.get("no-shrink-below-live")?.rules;
  if (!rules) return false;
  const waivers = rules.waivers.filter(
    ({ from, source }) => from !== undefined && (source === "policy" || own.allowStackWaivers),
  );
  return (
    waiverFor({ about: resource, size: known(sizes.desired), live: 0 }, { ...rules, waivers }, host.now()) !== undefined
  );
}
