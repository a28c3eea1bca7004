// Phrases that the messages about verdicts and about removals share.
import { aboutGroup, type ProgramGroup, type StoredGroup } from "../match/groups";
import type { Problem } from "../model/doubt";
import type { Found, Live } from "../model/live";
import { mayNotHaveJoined } from "../model/load";
import { shown } from "../model/text";
import { unitName } from "../model/units";
import { titleFor } from "./group-wording";

type HasSecrecy = Pick<StoredGroup, "secrecy">;

export const titleOf = (group: ProgramGroup | StoredGroup): string => titleFor(group.rules, aboutGroup(group));

/** Such as "1 node" or "12 tasks". */
export const counted = (count: number, plural: string): string =>
  `${count} ${count === 1 ? plural.replace(/s$/, "") : plural}`;

/** A size of this group, or a figure that follows from one. */
export const sizeText = ({ secrecy }: HasSecrecy, size: number | undefined): string => shown(size, secrecy.sizes);

/** Such as "12 nodes". */
export function amountText({ secrecy }: HasSecrecy, count: number, unit: string): string {
  const plural = secrecy.unit ? "units" : unit;
  return secrecy.sizes ? `${shown(count, true)} ${plural}` : counted(count, plural);
}

export const amountOf = (group: HasSecrecy, live: Found): string =>
  amountText(group, live.sizes.desired, unitName(live));

/** Says why the pack counts nodes or tasks that the reader may not expect. Undefined for an ordinary group. */
export function liveSizeNote(
  group: HasSecrecy & Pick<StoredGroup, "rules">,
  { desiredInAws, eksStatus }: Found,
): string | undefined {
  if (mayNotHaveJoined(eksStatus)) {
    return `The pack cannot tell whether these nodes serve: EKS gives their group's status as ${eksStatus}, but they may have joined the cluster anyway.`;
  }
  if (desiredInAws === undefined) return undefined;
  const what = group.rules.type === "service" ? "Tasks" : "Instances";
  return `It runs more than the ${sizeText(group, desiredInAws)} that AWS desires. ${what} that are protected from scale-in stay until you lift that protection.`;
}

/** `fixLine` takes the place of the problem's own remedy. */
export const problemMessage = (what: string, { cause, remedy }: Problem, fixLine = `Fix: ${remedy}.`): string =>
  [what, `Cause: ${cause}.`, fixLine].join("\n");

/** `risk` is a sentence on what the update may do. */
export const unverifiedMessage = (title: string, problem: Problem, risk: string, fixLine?: string): string =>
  problemMessage(`${title}: could not verify that it keeps its capacity. ${risk}.`, problem, fixLine);

/** What a waiver of an unverified group means. */
export function acceptedDrop(group: HasSecrecy, size: string, live: Live): string {
  const now = live.status === "found" ? `the ${amountOf(group, live)} that it has` : "whatever size it has";
  return `A waiver would accept a drop to ${size}, from ${now} now.`;
}
