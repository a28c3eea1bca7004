import { check, type Verdict } from "../core/check";
import { plannedGroups } from "../core/groups";
import { kinds } from "../core/kinds";
import { isHarm, OUTCOMES } from "../core/model/codes";
import { aboutOf, type State } from "../core/model/resource";
import type { Props } from "../core/model/values";
import { type Claim, waiverFor } from "../core/model/waivers";
import { shownSize, shownSizes } from "../core/output/conceal";
import { verdictMessage } from "../core/output/messages";
import { tally } from "../core/output/report";
import { checkPreview } from "../core/preview";
import { remedyFor } from "../core/remediation";
import { revisionOf } from "../core/revise";
import { DEFAULT_SETTINGS as defaults } from "../core/run";
import { secretsOf } from "../core/secrets";
import type { Definition, Finding } from "./adapter";
import { choice, flag, seconds } from "./options";
import type { Session } from "./session";

const claimOf = ({ group, size, live }: Verdict): Claim => ({
  about: aboutOf(group.resource, group.part),
  size,
  live: live.kind === "found" ? live.sizes.desired : undefined,
});

async function findingsOf({ run, report }: Session, verdict: Verdict): Promise<Finding[]> {
  const { code, size, group, stored, plan, live } = verdict;
  // It only stood for groups that the stack turns out not to have.
  if (code === "absent" && group.isUntouched && group.doubts?.length) return [];
  const [claim, outcome, message] = [claimOf(verdict), OUTCOMES[code], verdictMessage(verdict)];
  const now = live.kind === "found" ? live.sizes : undefined;
  // The live desired size is the autoscaler's, but the live bounds are the program's.
  const seen = [
    group.sizes,
    plan.replacement.start,
    { desired: plan.carried },
    stored?.sizes,
    { ...now, desired: undefined },
  ];
  const secrets = await secretsOf(run(), group.resource, seen, group.locator);
  const forecast = ["safe", "shrinks", "armed"].includes(outcome) ? shownSize(size, secrets) : null;
  report.addFigures(claim.about, {
    outcome,
    forecast,
    stored: shownSizes(stored?.sizes, secrets),
    live: shownSizes(now, secrets),
  });
  const blocks = isHarm(verdict) || (code === "unverified" && run().settings.onUnverified === "block");
  const isRefused = outcome === "refused" || (verdict.code === "unverified" && verdict.problem.refusal);
  return message ? [{ ...claim, message, secrets, isRefused, status: blocks ? "violation" : "warning" }] : [];
}

const findingsOfAll = async (session: Session, verdicts: Verdict[]) =>
  (await Promise.all(verdicts.map((verdict) => findingsOf(session, verdict)))).flat();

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
    if (plannedGroups(session.run(), resource).length > 0) session.prefetch(resource.provider);
    if (session.host.mode !== "update") return [];
    const { groups } = await revisionOf(session.run(), resource);
    return findingsOfAll(session, await Promise.all(groups.map((group) => check(session.run(), group))));
  },

  async checkStack(session, resources) {
    const verdicts =
      session.host.mode === "update" ? [] : await checkPreview(session.run(), await session.preview(resources));
    const findings = await findingsOfAll(session, verdicts);
    const counts = tally(session.report.groups());
    if (counts) session.host.inform(counts);
    return findings;
  },

  async remediate(session, resource, props, { rules }) {
    const [group] = plannedGroups(session.run(), resource);
    if (!group || group.kind.revise) return false;
    session.prefetch(resource.provider);
    const verdict = await check(session.run(), group);
    const raised = remedyFor(verdict);
    // A waiver asks for the shrink.
    if (raised === undefined || waiverFor(claimOf(verdict), rules, session.host.now())) return false;
    const [key = "", ...parents] = group.kind.paths.desired.split(".").reverse();
    const holder = parents.reduceRight((inner, name) => inner[name] as Props, props);
    holder[key] = typeof holder[key] === "string" ? String(raised) : raised;
    return true;
  },
};
