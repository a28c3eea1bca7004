// Words what became of each waiver, and the one that would cover a finding.
import { quote, shown, shownInJson } from "../model/text";
import { type Claim, dayOf, isBounded, type WaiverSet, STACK_KEY, type Standing, type Waiver } from "../model/waivers";

const DAY = 24 * 3_600_000;

/** A waiver for a group with a secret size has that size in it. */
export function standingText(waiver: Waiver, standing: Standing, { isLiveSecret = false }: Claim): string {
  const { resource, reason, expires } = waiver;
  const allowDownTo = shown(waiver.allowDownTo, isLiveSecret);
  const from = shown(waiver.from, isLiveSecret);
  const text = {
    applies: "applies",
    refused: "cannot let through an update that will fail",
    "wrong-case": `names ${quote(resource)}, and names are case-sensitive`,
    "not-allowed": "is in the stack's config, and allowStackWaivers is false",
    expired: `expired on ${expires}`,
    "too-low": `allows no size below ${allowDownTo}`,
    outgrown: `is for a live size of at most ${from}, and the live size is larger now`,
    "no-reading": `is for a live size of at most ${from}, and the live size is not known`,
  }[standing];
  return `The waiver ${quote(reason)} ${text}.`;
}

export function usedText({ expires, reason }: Waiver, policy: string, message: string): string {
  return `${policy} is waived${expires ? ` through ${expires}` : ""}, reason ${quote(reason)}: ${message.split("\n")[0]}`;
}

/** A waiver is reviewed and deployed hours after it is offered, and an autoscaler does not wait for that. */
const withRoomToGrow = (size: number) => size + Math.max(2, Math.ceil(size / 4));

/** The last line is JSON, which is also YAML, so it can be pasted into either kind of config. */
export function waiverToPaste(claim: Claim, waiverSet: WaiverSet, now: number): string {
  const { about, size, live, isLeftToUpdate, isSizeSecret = false, isLiveSecret = false } = claim;
  const { policy, allowStackWaivers } = waiverSet;
  const waiver = {
    ...(allowStackWaivers && { policy }),
    resource: about.urn.replaceAll("*", "\\*"),
    logicalId: about.logicalId,
    reason: "",
    // Without a starting size it accepts a drop from any, so it is short-lived.
    ...(size !== undefined && { expires: dayOf(now + (live === undefined ? 1 : 7) * DAY) }),
    ...(isBounded(policy) && { allowDownTo: shownInJson(size, isSizeSecret) }),
    ...(live !== undefined && { from: shownInJson(isLeftToUpdate ? live : withRoomToGrow(live), isLiveSecret) }),
  };
  const fill = Object.values(waiver).includes(null) ? "a reason and the secret sizes" : "a reason";
  const how = allowStackWaivers
    ? `write ${fill} into this, and add it to the list ${STACK_KEY} in the stack's config`
    : `ask the pack's administrator to add this, with ${fill}, to the policy's waivers option`;
  return `If this is intended, ${how}:\n${quote(waiver)}`;
}
