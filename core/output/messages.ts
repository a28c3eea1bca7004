// Words a verdict: what will happen, with numbers; why; what to do. It decides nothing.
import type { Verdict } from "../check";
import type { PlannedGroup, StoredGroup } from "../match/groups";
import { type Harm, isHarm } from "../model/codes";
import type { Found, Live, Problem } from "../model/plan";
import { aboutOf } from "../model/resource";
import { quote } from "../model/text";
import { at } from "../model/values";
import type { Removal } from "../preview/removals";
import { resizeCommand } from "./aws-command";
import { lastingFix, nearMissLines, onPurpose, sizeFixes } from "./fixes";

const titleOf = ({ kind, resource, part }: PlannedGroup | StoredGroup) => kind.title(aboutOf(resource, part));

const amount = ({ sizes: { desired }, unit = "units" }: Found) =>
  `${desired} ${(unit === "units" ? "nodes" : unit).replace(/s$/, desired === 1 ? "" : "s")}`;

function unverified(title: string, { cause, remedy }: Problem, risk: string, size: number, live?: Live): string {
  const now = live?.kind === "found" ? `the ${amount(live)} that it has` : "whatever size the group has";
  const accepts = `A waiver would accept a drop to ${size}, from ${now} now.`;
  return `${title}: could not verify that it keeps its capacity. ${risk}.\nCause: ${cause}.\nFix: ${remedy}.\n${accepts}`;
}

function riskOf({ risk, size, plan }: Verdict & { code: "unverified" }): string {
  const lever = plan.lever === "max" ? "max" : "desired size";
  const deleted = "The update deletes the group before it creates another, which leaves 0";
  return {
    armed: `The program sets its ${lever} to ${size}, which a refresh or a later update sends`,
    "sends-desired": `The update sends a desired size of ${size}`,
    "sends-stale": `The update sends a ${lever} of ${size}, the ignored value in Pulumi's state`,
    "max-too-low": `The update sends a max of ${size}`,
    "out-of-bounds": `The update sends sizes that are outside their bounds, and as low as ${size}`,
    "starts-smaller": `The update replaces it with a group of ${size}`,
    "starts-unseen": `The update replaces it with a group that may start as low as ${size}`,
    "delete-first": deleted,
    "deleted-with-dependency": deleted,
    "name-taken": "The update replaces it under a name that is taken, and could leave 0",
    "unit-changes": "The update sends sizes in another unit, which could come to 0",
    unknown: `What the update sends cannot be worked out, and could be ${size}`,
  }[risk ?? "unknown"];
}

const CURABLE: Harm["code"][] = ["armed", "sends-desired", "sends-stale", "starts-smaller", "out-of-bounds"];

/** Undefined when there is nothing to say. */
export function verdictMessage(verdict: Verdict): string | undefined {
  const { group, plan, live } = verdict;
  const title = titleOf(group);
  if (verdict.code === "unverified") return unverified(title, verdict.problem, riskOf(verdict), verdict.size, live);
  if (verdict.code === "nothing-to-check")
    return `${title} has no Auto Scaling group at risk that AWS shows, but ${verdict.problem.cause}.`;
  if (isHarm(verdict) && live.kind === "found") {
    const [what, why] = explain(verdict, live);
    const lasting = CURABLE.includes(verdict.code) ? lastingFix(group, plan.action === "replace") : [];
    const fix = `Fix: ${sizeFixes(verdict, live).join(", and ")}.`;
    return [
      `${title} ${what}.`,
      `${why}.`,
      ...nearMissLines(group.resource, group.kind),
      fix,
      ...lasting,
      ...onPurpose(verdict, live),
    ].join("\n");
  }
  const notices: Partial<Record<Verdict["code"], string>> = {
    deferred: "has a size that this preview cannot know. The check is deferred to `pulumi up`, which enforces it",
    "may-be-updated":
      "is unchanged in the program, but would shrink if this run's refresh has found its stack changed outside Pulumi, " +
      "which only a preview shows. Run `pulumi refresh` first, or `pulumi up` without --skip-preview",
    "may-be-replaced":
      `${live.kind === "found" ? `(${amount(live)}) ` : ""}has ${plan.replacement.causes.join(" and ")} in the state, ` +
      "so it may be replaced by a smaller group, which only a preview shows. Run `pulumi up` without --skip-preview",
  };
  return notices[verdict.code] && `${title} ${notices[verdict.code]}.`;
}

function explain({ code, size, request, refreshed, plan, group }: Verdict & Harm, live: Found): [string, string] {
  const { paths, sender, nameKey } = group.kind;
  const { causes } = plan.replacement;
  const shrinks = `would shrink from ${amount(live)} to ${size}`;
  const refused = `runs ${amount(live)}, and AWS would refuse this change halfway through the update`;
  const replaced = `It would be replaced${causes.length > 0 ? ` (${causes.join(", ")})` : ""}`;
  const ignored = plan.ignored.desired && plan.action !== "replace" ? ", the ignored value in Pulumi's state," : "";
  const lever = paths[plan.lever];
  const isOmitted = !group.part && plan.lever === "desired" && at(group.resource.props, lever) === undefined;
  const sets = isOmitted
    ? `${sender} leaves ${lever} out, and that counts as ${size}`
    : `${sender} sets ${lever} to ${size}`;
  switch (code) {
    case "armed":
      return [
        `runs ${amount(live)}, and is set to shrink to ${size}`,
        `${sets}${isOmitted ? "" : " and does not ignore it"}. This run does not send it, but a refresh or a later update will`,
      ];
    case "sends-desired":
      return [shrinks, `${sets}, which the update sends to AWS`];
    case "max-too-low":
      return [shrinks, `${sender} sets ${paths.max} to ${size}, and AWS lowers the group to fit`];
    case "sends-stale": {
      const why = {
        "stored-output":
          plan.lever === "max"
            ? "Any change but to its tags makes the provider send both bounds"
            : "A change to the min or max makes the provider send all three sizes",
        "old-input": "This provider does not read ignoreChanges, so an update can send an old size",
      }[plan.ignoredFrom];
      const holder = refreshed ? "that the refresh read from EKS" : "in Pulumi's state";
      return [shrinks, `${why}, and the ignored ${lever} ${holder} is still ${size}`];
    }
    case "starts-smaller":
      return [shrinks, `${replaced}, and the new group starts at ${size}`];
    case "delete-first":
      return [shrinks, `${replaced}, and the old group has to be deleted before the new one is created`];
    case "deleted-with-dependency":
      return [
        shrinks,
        "A resource that it depends on is deleted before being replaced, and this group is deleted ahead of it",
      ];
    case "name-taken":
      return [refused, `${replaced}, and the new group cannot be created while the old one has its ${nameKey}`];
    case "out-of-bounds":
      return [
        refused,
        plan.lever === "max"
          ? `The request's ${paths.min} of ${request?.min} is above its ${paths.max} of ${request?.max}`
          : `The request's ${paths.desired} of ${request?.desired}${ignored} is outside its bounds of ${request?.min} to ${request?.max}`,
      ];
    case "unit-changes":
      return [
        `runs ${amount(live)}, and the units cannot be compared with the plan's`,
        `AWS counts its capacity in ${quote(live.unit ?? "units")}, and the plan in ${quote(plan.unit ?? "units")}`,
      ];
  }
}

export function removalMessage(removal: Removal): string {
  const { code, group, live, heir } = removal;
  const retain = group.part ? "DeletionPolicy: Retain" : "retainOnDelete";
  const [fate, fix] = {
    removed: [
      `is gone from the program${group.part ? " or switched off by its Condition" : ""}`,
      `put the group back, and drain it or deploy it with ${retain} before removing it`,
    ],
    swapped: [
      "gives way to the group that its import option names",
      "drain it, or deploy it with retainOnDelete, before changing the import",
    ],
    "awaits-deletion": ["is left over from an unfinished replacement", "grow the new group, and drain the old one"],
  }[code];
  const gone = `${titleOf(group)} ${fate}`;
  const lines = [live.kind === "found" ? `${gone}, and would be deleted with its ${amount(live)}.` : ""];
  if (live.kind === "unreadable" || live.kind === "other-account")
    return unverified(gone, live, "The update deletes it, which leaves 0", 0);
  if (heir) {
    const inPlace = heir.resource.urn === group.resource.urn;
    lines.push(
      `This looks like a rename: ${quote(inPlace ? heir.part : heir.resource.name)} is new, and starts at ${heir.start}.`,
      inPlace
        ? `Fix: keep the logical id ${quote(group.part)} in the template.`
        : `Fix: if it is the same group, give it the option aliases: [${quote(group.resource.urn)}].`,
    );
  }
  const drain = live.kind === "found" && resizeCommand(removal, live.sizes, 0);
  const last = drain ? [`To drain it, once its work has moved: run ${drain}.`] : [];
  return [...lines, `${heir ? "Otherwise" : "Fix"}: ${fix}.`, ...last].join("\n");
}
