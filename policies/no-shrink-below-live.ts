import { check } from "../core/check";
import { plannedGroups } from "../core/match/groups";
import { kinds } from "../core/kinds";
import type { State } from "../core/model/resource";
import type { Props } from "../core/model/values";
import { waiverFor } from "../core/model/waivers";
import { remedyFor } from "./remediation";
import { DEFAULT_SETTINGS as defaults } from "../core/run";
import type { Definition } from "./adapter";
import { choice, flag, seconds } from "./options";
import { checkResource, checkStack, claimOf } from "./shrink-policy";

const name = "no-shrink-below-live";

export const noShrinkBelowLive: Definition = {
  name,
  displayName: "No shrink below the live size",
  description: "An update must not leave a group with less capacity than it has in AWS.",
  enforcementLevel: "mandatory",
  severity: "critical",
  remediationSteps:
    "Ignore the desired size, keep the max at or above the live size, and use --refresh when editing a node group's " +
    "min or max. To shrink on purpose, add a waiver.",
  options: {
    onUnverified: choice("block", ["block", "warn"], "What to do with a group that cannot be verified."),
    timeoutSeconds: seconds(defaults.timeoutSeconds, "The deadline for one read of AWS, and for the state's export."),
    readState: flag(
      defaults.readState,
      "Whether the pack may run `pulumi stack export`, which forecasts need to be exact.",
    ),
    jobSummary: flag(defaults.jobSummary, "Whether findings are added to the job summary under GitHub Actions."),
  },
  covers: (type) => kinds.get(type)?.policy === name,

  // Most AWS stacks say so in their config, and then the export and the SDK load while the program itself starts.
  start({ host, run }) {
    if (!Object.keys(host.config).some((key) => /^aws(-native)?:/.test(key))) return;
    const hasGroups = (state?: State) => [...(state?.resources.values() ?? [])].some(({ type }) => kinds.has(type));
    void run()
      .state.get()
      .then((state) => hasGroups(state) && run().aws.warmUp());
  },

  checkResource,
  checkStack: (session, resources) => checkStack(session, resources, name, "group"),

  async remediate(session, resource, props, { rules }) {
    const [group] = plannedGroups(session.run(), resource);
    if (!group || group.kind.revise) return false;
    session.prefetch(resource.provider, name);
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
