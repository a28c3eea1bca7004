// Words the deletion of an old group whose successor does not run yet. It decides nothing.
import type { ShortfallFix } from "../advice/shortfall-fix";
import type { Verdict } from "../check";
import type { Shortfall } from "../match/generations";
import type { Problem } from "../model/doubt";
import type { Found } from "../model/live";
import { mayNotHaveJoined } from "../model/load";
import type { Language } from "../stack/project";
import { nounFor } from "./group-wording";
import { amountOf, sizeText, titleOf, unverifiedMessage } from "./phrases";
import { stepsText } from "./step-text";

/** `old` is what AWS shows of `shortfall.old`, which the caller has found to be readable. */
export function shortfallMessage(
  verdict: Verdict,
  shortfall: Shortfall,
  old: Found,
  fix: ShortfallFix,
  language?: Language,
): string {
  const { group } = verdict;
  return [
    `${titleOf(group)} would shrink from ${amountOf(group, old)} to ${sizeText(group, shortfall.left)}.`,
    `An earlier replacement did not finish, and this update deletes the old ${nounFor(group.rules)}. ${newGroupText(verdict, shortfall)}.`,
    `Fix: ${fixText(verdict, shortfall, old, fix, language)}.`,
  ].join("\n");
}

export function unverifiedShortfallMessage({ group }: Verdict, problem: Problem): string {
  const risk = `The update deletes the old ${nounFor(group.rules)} of an unfinished replacement, and the new one may run nothing`;
  return unverifiedMessage(titleOf(group), problem, risk);
}

const hasFailed = ({ eksStatus }: Found) => eksStatus === "CREATE_FAILED";

function newGroupText({ group }: Verdict, { newest: { live }, left }: Shortfall): string {
  const noun = nounFor(group.rules);
  if (live.status !== "found") return `AWS no longer has the new ${noun}`;
  if (hasFailed(live)) return "EKS reports that the new group has failed";
  if (mayNotHaveJoined(live.eksStatus)) return `EKS gives the new group's status as ${live.eksStatus}`;
  if (live.running !== left) return "The new group counts its size in another way, so the two cannot be compared";
  if (left >= live.sizes.desired) return `The new ${noun} has a size of only ${sizeText(group, live.sizes.desired)}`;
  return `The new ${noun} runs ${sizeText(group, left)} of its ${amountOf(group, live)}`;
}

function fixText(verdict: Verdict, { newest }: Shortfall, old: Found, fix: ShortfallFix, language?: Language): string {
  const { group, plan } = verdict;
  const noun = nounFor(group.rules);
  const found = newest.live.status === "found" ? newest.live : undefined;
  const ofNewGroup = { group, plan, language, place: newest.place, live: found };

  if (fix.action === "grow") {
    const resize = stepsText([{ action: "resize-in-aws", size: old.sizes.desired }], ofNewGroup);
    const besides = fix.steps.length > 0 ? `. Also ${stepsText(fix.steps, ofNewGroup)}` : "";
    return `to grow the new ${noun}, ${resize}, and wait until it runs that many${besides}`;
  }
  const sentences = [`create the new ${noun} again: correct or revert the edit, or pass its URN to --replace`];
  if (fix.steps.length > 0) sentences.push(`Also ${stepsText(fix.steps, { ...ofNewGroup, live: fix.toKeep })}`);
  if (fix.needsPreview) sentences.push("Without --replace, that update needs a preview of its own");
  if (found && !hasFailed(found)) sentences.push(`If the new ${noun} is only slow, run again once it has come up`);
  return sentences.join(". ");
}
