import { sizeOf } from "../core/kinds/kind";
import { changesOf } from "../core/model/diff";
import { storedSelf } from "../core/model/resource";
import { quote } from "../core/model/text";
import type { Definition } from "./adapter";

const SIZES = ["minSize", "maxSize", "desiredCapacity"];
const list = (words: string[]) => new Intl.ListFormat("en-GB").format(words);

export const scheduleStatesEverySize: Definition = {
  name: "schedule-states-every-size",
  displayName: "Schedules state every size",
  description: "A scheduled action should state all three sizes, since one that is left out is sent as 0.",
  enforcementLevel: "advisory",
  severity: "high",
  remediationSteps: "Set each size that the schedule should leave alone to -1.",
  covers: (type) => type === "aws:autoscaling/schedule:Schedule",
  async checkResource({ run }, resource) {
    const { props } = resource;
    const omitted = SIZES.filter((key) => sizeOf(props[key]) === undefined);
    if (omitted.length === 0) return [];

    // A schedule that stays keeps the stored value of a size that the program has dropped.
    const stored = storedSelf(await run().state.get(), resource);
    const { autoscalingGroupName, scheduledActionName } = props;
    const stays =
      stored &&
      !stored.tainted &&
      !run().cli.flags().replaces(resource.urn) &&
      changesOf({ autoscalingGroupName, scheduledActionName }, stored.outputs).changed.length === 0;
    const sent = (key: string) => sizeOf(props[key]) ?? (stays ? sizeOf(stored.outputs[key]) : undefined) ?? 0;
    const shown = (key: string) =>
      stored?.secretPaths.includes(key)
        ? "[secret]"
        : sent(key) === "unknown"
          ? "a value that is not known yet"
          : sent(key);
    const set = SIZES.filter((key) => sent(key) !== -1).map((key) => `${key} to ${shown(key)}`);
    const [min, max, desired] = SIZES.map((key) => (sent(key) === -1 ? NaN : Number(sent(key)))) as [
      number,
      number,
      number,
    ];
    const isRefused = min > max || desired < min || desired > max;
    const lines = [
      `Schedule ${quote(resource.name)} leaves out ${list(omitted)}. When it fires, it sets ${set.length > 0 ? `the group's ${list(set)}` : "no size"}${isRefused ? ", which AWS refuses" : ""}.`,
      omitted.every((key) => sent(key) === 0)
        ? "The provider sends 0 for a size that is left out."
        : "A size that is left out keeps its stored value, and becomes 0 when the schedule is created again.",
      `Fix: set ${list(omitted)} to -1, which leaves a size alone, or to 0 if that is meant.`,
    ];
    return [{ about: resource, message: lines.join("\n"), status: "violation", runbook: "scale-to-zero-at-night" }];
  },
};
