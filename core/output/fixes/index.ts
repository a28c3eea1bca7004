// The steps that together get a blocked group through.
import type { Verdict } from "../../check";
import type { Exposure } from "../../../audit/exposure";
import { isKept, type PlannedGroup } from "../../match/groups";
import { isKeepable, type Kind } from "../../kinds/kind";
import type { Harm } from "../../model/codes";
import { nearMisses } from "../../model/ignore-changes";
import { type Found, known, type Sizes } from "../../model/plan";
import { loweredFrom, readRecord } from "../../model/program-record";
import type { Resource } from "../../model/resource";
import type { Risk } from "../../../audit/risk";
import { quote } from "../../model/text";
import { resizeCommand } from "../aws-command";

type Steps = (string | false | undefined)[];

export function nearMissLines({ ignoreChanges }: Resource, { paths, revise }: Kind): string[] {
  const path = paths.desired || paths.max;
  const line = (entry: string, why: string) => `ignoreChanges has ${quote(entry)}, which does not protect it: ${why}.`;
  if (revise) {
    const inner = ignoreChanges.filter(
      (entry) => /desired|scaling.?config/i.test(entry) && !entry.startsWith("parameters"),
    );
    return inner.map((entry) => line(entry, "Pulumi does not look inside a template"));
  }
  return nearMisses(ignoreChanges, path).map(
    ({ entry, why }) => `${line(entry, why)} The right spelling is ${quote(path)}.`,
  );
}

/** What spares the user the same finding next time. A refresh does nothing for a replacement. */
export function lastingFix(group: PlannedGroup, isReplaced = false): string[] {
  if (!isKeepable(group.kind) || isKept(group)) return [];
  const others =
    isReplaced || !group.kind.ignorePolicy
      ? ""
      : "; in YAML, ignore the size and set options: { refresh: always } in Pulumi.yaml";
  const calls =
    "call keepLiveSize() in Node.js or keep_live_size() in Python, or run `capacity-guard keep` from the program";
  return [`For good: ${calls} (docs/keep-live-size.md)${others}.`];
}

/** What takes a stored group out of the risk that an audit has found. */
export function riskFix({ kind, urn }: Exposure, risk: Risk, live: number): string | undefined {
  if (risk.risk === "none" || risk.risk === "unverified") return risk.risk === "none" ? undefined : risk.remedy;
  const refresh = "set options: { refresh: always } in Pulumi.yaml";
  if (risk.name === "max")
    return risk.risk === "stale" && kind.bridged
      ? refresh
      : `raise ${kind.maxName?.(urn) ?? kind.paths.max} to at least ${live}`;
  if (!isKeepable(kind))
    return kind.revise
      ? kind.sizeFix(urn, live)
      : `set ${kind.paths.desired} to ${live}, and do not ignore it while you deploy that`;
  const steps = [risk.risk === "armed" && kind.sizeFix(urn, live), kind.sends === "all-if-any" && refresh];
  return `call keepLiveSize() in the program, or ${steps.filter(Boolean).join(" and ")}`;
}

/** The whole way for someone who wants the smaller group: resize it in AWS, and then Pulumi has nothing to shrink. */
export function onPurpose(verdict: Verdict & Harm, { sizes: live }: Found): string[] {
  const { plan, group } = verdict;
  const isIgnored = plan.ignored.desired || plan.isKept;
  const asked = [known(plan.sizes.max), isIgnored ? undefined : known(plan.sizes.desired)];
  const size = Math.min(...asked.map((it) => it ?? Infinity));
  const fits =
    size < live.desired && size >= (known(plan.sizes.min) ?? 0) && (verdict.code !== "out-of-bounds" || isIgnored);
  const command =
    fits &&
    plan.action !== "replace" &&
    !(isIgnored && plan.ignoredFrom === "old-input") &&
    resizeCommand(verdict, live, size);
  if (!command) return [];
  // A node group has to ignore its size in any case.
  const ignore = plan.sends === "all-if-any" && !isIgnored ? `${group.kind.sizeFix(group.resource.urn, size)}, ` : "";
  return [
    `To scale down to ${size} on purpose, with nothing to undo: ${ignore}run ${command}, then run Pulumi with --refresh.`,
  ];
}

export function sizeFixes(verdict: Verdict & Harm, { sizes: live, unit = "units" }: Found): string[] {
  if (verdict.code === "unit-changes") {
    return [`keep desiredCapacityType as ${quote(unit)}, or work out the new sizes by hand and waive the change`];
  }
  const fixesFor =
    verdict.plan.lever === "max"
      ? boundFixes
      : verdict.plan.action === "replace"
        ? startFixes
        : verdict.plan.isKept
          ? keptFixes
          : updateFixes;
  const candidates = fixesFor(verdict, live);
  const steps = candidates.filter((step) => typeof step === "string");
  // What is left is a bound that is at odds with the other one in AWS, which the update does not send.
  const { min, max } = verdict.group.kind.paths;
  return steps.length > 0
    ? steps
    : [`make ${min} and ${max} fit the group's bounds in AWS, ${live.min} to ${live.max}`];
}

const AGAIN = "run again, since the group has grown after keepLiveSize() read it";
const REFRESH = "run with --refresh (or run `pulumi refresh` first)";

function updateFixes(verdict: Verdict & Harm, live: Sizes): Steps {
  const { code, refreshed, boundsEdited, plan, group } = verdict;
  const { kind, resource } = group;
  const [min = 0, max, desired] = (["min", "max", "desired"] as const).map((name) =>
    plan.ignored[name] ? undefined : known(plan.sizes[name]),
  );
  const least = Math.max(live.desired, min);
  const maxTooLow = max !== undefined && max < least;
  const raiseMax = maxTooLow && `raise ${kind.maxName?.(resource.urn) ?? kind.paths.max} to at least ${least}`;
  const misfit = desired !== undefined && (desired < least || (!maxTooLow && desired > Number(max)));
  if (plan.sends !== "all-if-any") return [misfit && kind.sizeFix(resource.urn, least), raiseMax];

  // All three sizes go out together here, so an ignored size has to be both fresh and inside the new bounds.
  const setDesired = `set ${kind.paths.desired} to ${least}`;
  if (desired !== undefined && least > live.desired) return [misfit && setDesired, raiseMax];
  // A refresh cannot be relied on to rewrite this provider's old input.
  if (plan.ignoredFrom === "old-input") {
    const waived = plan.ignored.desired
      ? `, take it out of ignoreChanges for this one update, and waive ${kind.ignorePolicy} if it objects`
      : "";
    return [(misfit || plan.ignored.desired) && setDesired + waived, raiseMax];
  }
  const command = resizeCommand(verdict, live, least);
  return [
    misfit && kind.sizeFix(resource.urn, least),
    raiseMax,
    ((code === "sends-stale" && refreshed) || least > live.desired) &&
      `set the group's desired size to ${least} in AWS${command ? ` with ${command}` : ""}`,
    (boundsEdited || plan.ignored.desired) && REFRESH,
  ];
}

function boundFixes({ plan, group: { kind, resource }, request, size, refreshed }: Verdict & Harm, live: Sizes): Steps {
  const least = Math.max(live.desired, request?.min ?? 0);
  const isHeld = plan.ignored.max && plan.action !== "replace";
  if (!isHeld) return [(request?.max ?? size) < least && kind.sizeFix(resource.urn, least)];
  return [
    !refreshed && live.max >= least
      ? REFRESH
      : `take ${kind.paths.max} out of ignoreChanges, and set it to at least ${least}`,
  ];
}

/** Where keepLiveSize() sends a size because the program has lowered it. */
function undoLowering({ plan, group }: Verdict): string | undefined {
  const from = plan.ignored.desired ? undefined : loweredFrom(readRecord(group.resource.ignoreChanges));
  return from === undefined ? undefined : `set ${group.kind.paths.desired} back to ${from}`;
}

function keptFixes(verdict: Verdict & Harm, live: Sizes): Steps {
  const { code, plan, group } = verdict;
  const undo = undoLowering(verdict);
  const isMaxTooLow = Number(plan.sizes.max) < live.desired;
  if (undo || isMaxTooLow) return [undo, isMaxTooLow && `raise ${group.kind.paths.max} to at least ${live.desired}`];
  return [code !== "out-of-bounds" && (plan.ignored.desired ? REFRESH : AGAIN)];
}

function startFixes(verdict: Verdict, live: Sizes): Steps {
  const { code, plan } = verdict;
  const { kind, resource, sizes } = verdict.group;
  const { min, max, desired } = plan.replacement.start;
  const least = Math.max(live.desired, Number(min) || 0);
  const misfit = !(Number(desired ?? min) >= least && !(Number(desired ?? min) > Number(max)));
  const start = kind.revise
    ? kind.sizeFix(resource.urn, least, true)
    : `set ${kind.paths.desired} to ${least} in the program`;
  // keepLiveSize() starts a replacement at the live size. Only an old CLI drops that size where it is ignored.
  const isLiveSizeSent = !plan.ignored.desired && !(Number(max) < least);
  const keptStart = undoLowering(verdict) ?? (isLiveSizeSent && AGAIN);
  const unname = `remove the explicit ${kind.nameKey} so that the new group can be created first`;
  const orders: Partial<Record<Verdict["code"], string>> = {
    "name-taken": unname,
    "deleted-with-dependency":
      "have that resource created first, by removing its explicit name or its deleteBeforeReplace option",
    "delete-first": resource.deleteBeforeReplace
      ? "remove the deleteBeforeReplace option"
      : plan.replacement.causes.includes(kind.nameKey) || !kind.bridged
        ? `set the option deleteBeforeReplace: false, with a new or automatic ${kind.nameKey}`
        : unname,
  };
  return [
    orders[code],
    misfit && (plan.isKept ? keptStart : start),
    Number(max) < least && `raise ${kind.paths.max} to at least ${least}`,
    // Before CLI 3.249, a new group starts at the old input of a nested size that is ignored.
    misfit &&
      plan.ignored.desired &&
      kind.paths.desired.includes(".") &&
      desired === sizes.desired &&
      `${REFRESH} if the CLI is older than 3.249`,
  ];
}
