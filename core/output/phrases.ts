// Phrases that the messages about verdicts and about removals share.
import { aboutGroup, type ProgramGroup, type StoredGroup } from "../match/groups";
import type { Problem } from "../model/doubt";
import type { Found, Live } from "../model/live";

export const titleOf = (group: ProgramGroup | StoredGroup): string => group.rules.wording.title(aboutGroup(group));

/** Such as "1 node" or "12 tasks". */
export function amountOf({ sizes, unit = "units" }: Found): string {
  const plural = unit === "units" ? "nodes" : unit;
  return `${sizes.desired} ${sizes.desired === 1 ? plural.replace(/s$/, "") : plural}`;
}

/** `risk` is a sentence on what the update may do, and `size` the lowest that it may leave. */
export function unverifiedMessage(title: string, problem: Problem, risk: string, size: number, live?: Live): string {
  const now = live?.status === "found" ? `the ${amountOf(live)} that it has` : "whatever size the group has";
  return [
    `${title}: could not verify that it keeps its capacity. ${risk}.`,
    `Cause: ${problem.cause}.`,
    `Fix: ${problem.remedy}.`,
    `A waiver would accept a drop to ${size}, from ${now} now.`,
  ].join("\n");
}
