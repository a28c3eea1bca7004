import { check, type Verdict } from "../core/check";
import { plannedGroups } from "../core/groups";
import { kinds } from "../core/kinds";
import { isHarm, OUTCOMES } from "../core/model/codes";
import { aboutOf, type State } from "../core/model/resource";
import type { Props } from "../core/model/values";
import { waiverFor } from "../core/model/waivers";
import { verdictMessage } from "../core/output/messages";
import { checkPreview } from "../core/preview";
import { remedyFor } from "../core/remediation";
import { DEFAULT_SETTINGS as defaults } from "../core/run";
import type { Definition, Finding } from "./adapter";
import { choice, flag, seconds } from "./options";
import type { Session } from "./session";

function findingsOf({ run, report }: Session, verdict: Verdict): Finding[] {
  const { code, size, group, live } = verdict;
  const [about, outcome, message] = [aboutOf(group.resource, group.part), OUTCOMES[code], verdictMessage(verdict)];
  report.addFigures(about, outcome, live, ["safe", "shrinks", "armed"].includes(outcome) ? (size ?? null) : null);
  const blocks = isHarm(verdict) || (code === "unverified" && run().settings.onUnverified === "block");
  return message ? [{ about, size, message, status: blocks ? "violation" : "warning" }] : [];
}

export const noShrinkBelowLive: Definition = {
  name: "no-shrink-below-live",
  displayName: "No shrink below the live size",
  description: "An update must not leave a group with less capacity than it has in AWS.",
  enforcementLevel: "mandatory",
  severity: "critical",
  remediationSteps:
    "Ignore the desired size, keep the max at or above the live size, and use --refresh when editing a node group's " +
    "min or max. To shrink on purpose, add a waiver.",
  options: {
    onUnverified: choice(defaults.onUnverified, ["block", "warn"], "What to do with a group that cannot be verified."),
    timeoutSeconds: seconds(defaults.timeoutSeconds, "The deadline for one read of AWS, and for the state's export."),
    readState: flag(
      defaults.readState,
      "Whether the pack may run `pulumi stack export`, which forecasts need to be exact.",
    ),
    jobSummary: flag(defaults.jobSummary, "Whether findings are added to the job summary under GitHub Actions."),
  },
  covers: (type) => kinds.has(type),

  // Most AWS stacks say so in their config, and then the export and the SDK load while the program itself starts.
  start({ host, run }) {
    if (!Object.keys(host.config).some((key) => /^aws(-native)?:/.test(key))) return;
    const hasGroups = (state?: State) => [...(state?.resources.values() ?? [])].some(({ type }) => kinds.has(type));
    void run()
      .state.get()
      .then((state) => hasGroups(state) && run().aws.warmUp());
  },

  // In a preview the stack hook holds the truth, and can read all groups at once. In `up` it comes after the harm, so
  // there the resource hook decides.
  async checkResource(session, resource) {
    const groups = plannedGroups(session.run(), resource);
    if (groups.length > 0) session.prefetch(resource.provider);
    if (session.host.mode !== "update") return [];
    const verdicts = await Promise.all(groups.map((group) => check(session.run(), group)));
    return verdicts.flatMap((verdict) => findingsOf(session, verdict));
  },

  async checkStack(session, resources) {
    if (session.host.mode === "update") return [];
    const verdicts = await checkPreview(session.run(), await session.preview(resources));
    return verdicts.flatMap((verdict) => findingsOf(session, verdict));
  },

  async remediate(session, resource, props, { rules }) {
    const [group] = plannedGroups(session.run(), resource);
    if (!group) return false;
    session.prefetch(resource.provider);
    const verdict = await check(session.run(), group);
    const raised = remedyFor(verdict);
    // A waiver asks for the shrink.
    if (raised === undefined || waiverFor({ about: resource, size: verdict.size }, rules, session.host.now()))
      return false;
    const [key = "", ...parents] = group.kind.paths.desired.split(".").reverse();
    const holder = parents.reduceRight((inner, name) => inner[name] as Props, props);
    holder[key] = typeof holder[key] === "string" ? String(raised) : raised;
    return true;
  },
};
