// What a message offers besides its fix: the cure for good, and the way to scale down on purpose.
import type { Verdict } from "../../check";
import { transformKinds } from "../../kinds";
import type { ProgramGroup } from "../../match/groups";
import type { Harm } from "../../model/codes";
import { known, type Sizes } from "../../model/sizes";
import { isManagedByTransform } from "../../plan/group-plan";
import { resizeCommand } from "../aws-command";
import { sizeFix } from "./steps";

const CALLS =
  "call keepLiveSize() in Node.js or keep_live_size() in Python, or run `capacity-guard keep` from the program";
const IN_YAML = "; in YAML, ignore the size and set options: { refresh: always } in Pulumi.yaml";

/** The line, if there is one, that spares the user the same finding next time. */
export function lastingFix(group: ProgramGroup, isReplaced = false): string[] {
  if (!transformKinds.has(group.kind.type) || isManagedByTransform(group)) return [];
  // A refresh does nothing for a replacement.
  const hasWayInYaml = !isReplaced && group.kind.ignorePolicy !== undefined;
  return [`For good: ${CALLS} (docs/keep-live-size.md)${hasWayInYaml ? IN_YAML : ""}.`];
}

/** The line, if there is one, for someone who wants the smaller group: resize it in AWS, and Pulumi has nothing to shrink. */
export function scaleDownOnPurpose(verdict: Verdict & Harm, live: Sizes): string[] {
  const { code, plan } = verdict;
  if (plan.action === "replace") return [];
  const isIgnored = plan.ignored.desired || plan.isManagedByTransform;
  // Such a provider would go on to send the old input.
  if (isIgnored && plan.ignoredFrom === "old-input") return [];
  if (code === "out-of-bounds" && !isIgnored) return [];

  const max = known(plan.sizes.max) ?? Infinity;
  const size = isIgnored ? max : Math.min(max, known(plan.sizes.desired) ?? Infinity);
  const isBelowMin = size < (known(plan.sizes.min) ?? 0);
  if (size >= live.desired || isBelowMin) return [];
  const command = resizeCommand(verdict, live, size);
  if (!command) return [];

  // A node group has to ignore its size in any case.
  const ignoreFirst = plan.sends === "all-if-any" && !isIgnored ? `${sizeFix(verdict, size)}, ` : "";
  const steps = `${ignoreFirst}run ${command}, then run Pulumi with --refresh`;
  return [`To scale down to ${size} on purpose, with nothing to undo: ${steps}.`];
}
