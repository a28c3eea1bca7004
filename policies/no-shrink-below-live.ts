import { kinds } from "../core/catalog";
import { DEFAULT_SETTINGS as defaults, type Run } from "../core/run";
import type { PolicyDefinition } from "./adapter";
import { choice, flag, seconds } from "./options";
import { remediate } from "./remediation";
import { checkResource, checkStack } from "./shrink-policy";

const name = "no-shrink-below-live";

export const noShrinkBelowLive: PolicyDefinition = {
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

  // The export and the SDK load while the program itself starts. Every preview needs the state, to see what is removed.
  // The update of a plain `up` needs it only for groups, and most stacks that have any say in their config that they use AWS.
  start({ host, run }) {
    const hasAwsSetting = Object.keys(host.config).some((key) => /^aws(-native)?:/.test(key));
    if (host.mode === "preview" || hasAwsSetting) void exportAndWarmUp(run());
  },

  observe: (session, resource) => session.noteShown(resource, name),
  checkResource,
  checkStack: (session, resources) => checkStack(session, resources, name, "group"),
  remediate,
};

async function exportAndWarmUp({ state, aws }: Run): Promise<void> {
  const resources = (await state.get())?.resources.values() ?? [];
  if ([...resources].some(({ type }) => kinds.has(type))) aws.warmUp();
}
