import { assess, subjectsOf } from "./assess";
import { prefetch } from "./assess/locate";
import type { Subject } from "./assess/plan";
import { raiseToLive } from "./assess/remediation";
import { definePolicy } from "./define-policy";
import { aboutOf, findingOf } from "./findings/capacity";
import type { Finding } from "./findings/finding";
import { recordFigures } from "./findings/report";
import { groupTypes } from "./groups";
import { choice, flag, seconds } from "./options/options";
import { type Resource, textOf } from "./resource";
import { isPreview, settings, stackName } from "./run";
import { confirmState, discardState, storedState, storedTwin } from "./state";

// In a preview the stack hook holds the truth, and can read all groups at once. In `up` it comes after the harm, so
// there the resource hook decides.
const waiting = new Map<string, Resource>();
const judged = new Set<string>();

async function judge(subjects: Subject[], confirmed = false): Promise<Finding[]> {
  const assessments = await Promise.all(subjects.map((subject) => assess(subject, confirmed)));
  return assessments.flatMap((assessment) => {
    const { outcome, live } = assessment;
    const forecast =
      outcome.kind === "safe" || outcome.kind === "shrinks" || outcome.kind === "armed" ? outcome.size : null;
    const figures = {
      outcome: outcome.kind,
      live: live.kind === "found" ? live.sizes : null,
      forecast: forecast ?? null,
    };
    recordFigures(aboutOf(assessment), figures);
    return findingOf(assessment) ?? [];
  });
}

function checkResource(resource: Resource) {
  const subjects = subjectsOf(resource);
  if (subjects.length === 0) return [];
  prefetch(resource.provider);
  // `pulumi policy analyze` changes nothing, so a group that only its outputs name can wait too.
  if (isPreview() || (!stackName() && !subjects[0]?.type.locate(resource.props))) {
    // A copy, so as not to keep the engine's whole request alive.
    waiting.set(resource.urn, { ...resource });
    return [];
  }
  judged.add(resource.urn);
  return judge(subjects);
}

async function checkStack(resources: Resource[]) {
  if (!isPreview() && stackName()) return [];
  // An import can skip the resource hook, and then its outputs have to stand in for its inputs.
  const subjects = resources
    .filter(({ urn, type }) => groupTypes.has(type) && !judged.has(urn))
    .flatMap((resource) => subjectsOf(waiting.get(resource.urn) ?? resource, resource.props));
  if (subjects.length === 0) return [];

  const confirmed = await confirmState(resources);
  const state = await storedState();
  const isMissed = ({ resource, planned }: Subject) =>
    waiting.has(resource.urn) && textOf(planned?.id) && !storedTwin(state, resource);
  if (state && !confirmed && subjects.some(isMissed)) discardState();
  return judge(subjects, confirmed);
}

export const noShrinkBelowLive = definePolicy({
  name: "no-shrink-below-live",
  displayName: "No shrink below the live size",
  description: "An update must not leave a group with less capacity than it has in AWS.",
  enforcementLevel: "mandatory",
  severity: "critical",
  remediationSteps:
    "Ignore the desired size, keep the max at or above the live size, and use --refresh when editing a node group's " +
    "min or max. To shrink on purpose, add a waiver.",
  options: {
    onUnverified: choice(["block", "warn"], "What to do with a group whose live size could not be read."),
    timeoutSeconds: seconds(
      settings.timeoutSeconds,
      "The deadline for one read of AWS, retries included, and for the state's export.",
    ),
    readState: flag(
      settings.readState,
      "Whether the pack may run `pulumi stack export`. Without it, forecasts are less exact.",
    ),
    jobSummary: flag(
      settings.jobSummary,
      "Whether the pack's findings are added to the job summary under GitHub Actions.",
    ),
  },
  configure({ onUnverified, timeoutSeconds, readState, jobSummary }) {
    Object.assign(settings, { onUnverified, timeoutSeconds, readState, jobSummary });
  },
  covers: (type) => groupTypes.has(type),
  checkResource,
  checkStack,
  remediate: raiseToLive,
});
