// The steps that together get a blocked group through.
import type { Assessment } from "../assess";
import type { Outcome, Sizes } from "../forecast/types";
import { componentOf, ignoreFix } from "./ignore-fixes";
import { quote } from "./text";

export type Blocking = Extract<Outcome, { kind: "shrinks" | "armed" | "refused" | "incomparable" }>;

export function sizeFixes(assessment: Assessment, outcome: Blocking, live: Sizes): string[] {
  const { plan, type } = assessment;
  const candidates = plan.action === "update" ? updateFixes(assessment, outcome, live) : startFixes(assessment, live);
  const steps = candidates.filter((step) => step !== false);
  // What is left is a bound that is at odds with the other one in AWS, which the update does not send.
  const { min, max } = type.paths;
  return steps.length > 0
    ? steps
    : [`make ${min} and ${max} fit the group's bounds in AWS, ${live.min} to ${live.max}`];
}

const REFRESH = "run with --refresh (or run `pulumi refresh` first)";

function updateFixes({ plan, type, resource, target }: Assessment, outcome: Blocking, live: Sizes): (string | false)[] {
  const { paths } = type;
  const { min, max, desired } = plan.sizes;
  const least = Math.max(live.desired, typeof min === "number" && !plan.ignored.min ? min : 0);
  const boundsEdited = "boundsEdited" in outcome && outcome.boundsEdited;
  const maxTooLow = typeof max === "number" && max < least && !plan.ignored.max;
  // An eks component writes the template, and has its own spelling.
  const maxName = type.kind === "CloudFormation" && componentOf(resource.urn) ? "maxSize" : paths.max;
  const raiseMax = maxTooLow && `raise ${maxName} to at least ${least}`;
  const declared = !plan.ignored.desired && typeof desired === "number";
  const misfit = declared && (desired < least || (!maxTooLow && desired > Number(max)));

  if (type.kind === "CloudFormation") return [misfit && templateFix(resource.urn, least), raiseMax];
  if (type.sends === "changed") return [misfit && ignoreFix(resource, type), raiseMax];
  // All three sizes go out together here, so an ignored size has to be both fresh and inside the new bounds.
  if (declared && least > live.desired) return [misfit && `set ${paths.desired} to ${least}`, raiseMax];
  const lagging = outcome.kind === "shrinks" && outcome.cause === "stale" && outcome.refreshed;
  const nodeGroup = target?.locator.nodeGroup;
  const command = nodeGroup
    ? ` (aws eks update-nodegroup-config --cluster-name ${quote(nodeGroup.clusterName)} --nodegroup-name ${quote(nodeGroup.nodegroupName)} --scaling-config maxSize=${Math.max(least, live.max)},desiredSize=${least})`
    : "";
  return [
    misfit && ignoreFix(resource, type),
    raiseMax,
    (lagging || least > live.desired) && `set the group's desired size to ${least} in AWS${command}`,
    (boundsEdited || plan.ignored.desired) && REFRESH,
  ];
}

function templateFix(urn: string, least: number): string {
  const component = componentOf(urn);
  if (!component) return `set DesiredCapacity to at least ${least} in the template, or leave it out`;
  return `set desiredCapacity to at least ${least} on the ${component} (or move to eks.NodeGroupV2, which can ignore its size)`;
}

function startFixes({ plan, type, resource }: Assessment, live: Sizes): (string | false)[] {
  const { min, max, desired } = plan.sizes;
  const least = Math.max(live.desired, Number(min) || 0);
  const createFirst = resource.deleteBeforeReplace
    ? "remove the deleteBeforeReplace option"
    : type.measured
      ? `remove the explicit ${type.nameKey} so that the new group can be created first`
      : `set the option deleteBeforeReplace: false with a new or automatic ${type.nameKey}`;
  const misfit = !(Number(desired ?? min) >= least && Number(desired ?? min) <= Number(max));
  return [
    plan.action === "delete-then-create" && createFirst,
    misfit && `set ${type.paths.desired} to ${least} in the program`,
    Number(max) < least && `raise ${type.paths.max} to at least ${least}`,
    // Some engines start the new group at the old value of an ignored size, and `up` shows nothing else.
    misfit && plan.ignored.desired && REFRESH,
  ];
}
