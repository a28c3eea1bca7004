// What the two policies that ask for ignoreChanges share.
import { type PlannedGroup, plannedGroups } from "../core/groups";
import { isKept } from "../core/keep";
import { kinds } from "../core/kinds";
import { ignoredSizes } from "../core/kinds/kind";
import { known } from "../core/model/plan";
import type { Props } from "../core/model/values";
import type { PolicyName } from "../core/model/waivers";
import { lastingFix, nearMissLines } from "../core/output/fixes";
import type { Definition } from "./adapter";

/** `explain` gives what follows the group's title, or nothing for a group that is exempt. */
export const ignorePolicy = (
  name: PolicyName,
  explain: (group: PlannedGroup, size: string, options: Props) => string | undefined,
): Pick<Definition, "name" | "covers" | "checkResource"> => ({
  name,
  covers: (type) => kinds.get(type)?.ignorePolicy === name,
  checkResource: ({ run }, resource, { values }) =>
    plannedGroups(run(), resource).flatMap((group) => {
      const { kind, sizes } = group;
      if (ignoredSizes(kind, resource.ignoreChanges).desired || isKept(group)) return [];
      const why = explain(group, String(known(sizes.desired) ?? "the program's size"), values);
      const lines = [
        `${kind.title(resource)} ${why}`,
        ...nearMissLines(resource, kind),
        `Fix: ${kind.sizeFix(resource.urn, 0)}.`,
        ...lastingFix(group),
      ];
      return why ? { about: resource, message: lines.join("\n"), status: "violation" as const } : [];
    }),
});
