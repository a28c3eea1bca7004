import { isDeepStrictEqual } from "node:util";
import { sizeOf } from "../core/kinds/props";
import { decrypted } from "../core/match/in-state";
import { diffOf } from "../core/model/diff";
import { type Resource, type StoredResource, storedSelf } from "../core/model/resource";
import { holdsSecret, secretPathsOf } from "../core/model/secret-paths";
import { quote, shown } from "../core/model/text";
import { hasUnknown, type Props } from "../core/model/values";
import { spellingFor } from "../core/output/spelling";
import type { Run } from "../core/run";
import type { PolicyDefinition } from "./adapter";

const SIZE_KEYS = ["minSize", "maxSize", "desiredCapacity"];
const LEAVE_ALONE = -1;

const list = (words: string[]) => new Intl.ListFormat("en-GB").format(words);

export const scheduleStatesEverySize: PolicyDefinition = {
  name: "schedule-states-every-size",
  displayName: "Schedules state every size",
  description: "A scheduled action should state all three sizes, since one that is left out is sent as 0.",
  enforcementLevel: "mandatory",
  severity: "high",
  remediationSteps: "Set each size that the schedule should leave alone to -1.",
  covers: (type) => type === "aws:autoscaling/schedule:Schedule",
  async checkResource({ run }, resource) {
    const { props } = resource;
    const leftOut = SIZE_KEYS.filter((key) => sizeOf(props[key]) === undefined);
    if (leftOut.length === 0) return [];

    const stored = storedSelf(await run().state.get(), resource);
    const staying = stored && staysInPlace(run(), resource, stored) ? stored : undefined;
    // A schedule that stays keeps the stored value of a size that the program has dropped.
    const storedSizes = staying?.outputs ?? {};
    const sent = (key: string) => sizeOf(props[key]) ?? sizeOf(storedSizes[key]) ?? 0;
    const omitted = leftOut.filter((key) => sent(key) !== 0 || !canOnlyBeZero(key, props));
    if (omitted.length === 0) return [];

    function valueText(key: string): string {
      const value = sent(key) === "unknown" ? "a value that is not known yet" : sent(key);
      return shown(value, holdsSecret(secretPathsOf(resource, stored), key));
    }

    const settings = SIZE_KEYS.filter((key) => sent(key) !== LEAVE_ALONE).map((key) => `${key} to ${valueText(key)}`);
    const effect = settings.length > 0 ? `the group's ${list(settings)}` : "no size";
    const refusal = areOutOfOrder(SIZE_KEYS.map(sent)) ? ", which AWS refuses" : "";
    const spell = spellingFor(run().cli.language());
    const lines = [
      `Schedule ${quote(resource.name)} leaves out ${list(omitted)}. When it fires, it sets ${effect}${refusal}.`,
      omitted.every((key) => sent(key) === 0)
        ? "The provider sends 0 for a size that is left out."
        : "A size that is left out keeps its stored value, and becomes 0 when the schedule is created again.",
      `Fix: set ${list(omitted.map((key) => spell.name(key)))} to -1, which leaves a size alone, or to 0 if that is meant.`,
    ];
    // A min of 0 only lets an autoscaler go lower.
    const emptiesGroup = omitted.some((key) => key !== "minSize" && (sent(key) === 0 || sent(key) === "unknown"));
    const blocks = emptiesGroup && (await isSent(run(), resource, staying));
    const status = blocks ? "violation" : "warning";
    return [{ about: resource, message: lines.join("\n"), status, link: "schedule-states-every-size.md#how-to-fix" }];
  },
};

/** No size can be above the max, and the min cannot be above the desired size. */
function canOnlyBeZero(key: string, props: Props): boolean {
  const isZero = (other: string) => sizeOf(props[other]) === 0;
  return isZero("maxSize") || (key === "minSize" && isZero("desiredCapacity"));
}

function staysInPlace({ cli }: Run, { urn, props }: Resource, stored: StoredResource): boolean {
  if (stored.tainted || cli.flags().replaces(urn)) return false;
  const { autoscalingGroupName, scheduledActionName, region } = props;
  return diffOf({ autoscalingGroupName, scheduledActionName, region }, stored.outputs).changed.length === 0;
}

/** Whether this run creates or changes the schedule. To block one that it leaves as it is would save no node. */
async function isSent(run: Run, { urn, props }: Resource, staying: StoredResource | undefined): Promise<boolean> {
  if (run.cli.flags().leavesOut(urn)) return false;
  if (!staying) return true;
  const { inputs } = hasUnknown(staying.inputs) ? await decrypted(run, staying) : staying;
  // aws v7 adds the region to the inputs, with no edit.
  const keys = Object.keys({ ...inputs, ...props }).filter((key) => key !== "region");
  return keys.some((key) => !isDeepStrictEqual(props[key], inputs[key]));
}

/** Takes the min, the max and the desired size. One that is not sent or not known is at odds with no other. */
function areOutOfOrder(sizes: (number | "unknown")[]): boolean {
  const [min, max, desired] = sizes.map((size) => (size === "unknown" || size === LEAVE_ALONE ? undefined : size));
  const isAbove = (one?: number, other?: number) => one !== undefined && other !== undefined && one > other;
  return isAbove(min, max) || isAbove(min, desired) || isAbove(desired, max);
}
