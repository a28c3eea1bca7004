// Words what became of each waiver, and the one that would cover a finding.
import { quote } from "../model/text";
import { type Claim, dayOf, isBounded, type Rules, STACK_KEY, type Standing, type Waiver } from "../model/waivers";

const WEEK = 7 * 24 * 3_600_000;

export function standingText({ reason, expires, allowDownTo }: Waiver, standing: Standing): string {
  const text = {
    applies: "applies",
    "not-allowed": "is in the stack's config, and allowStackWaivers is false",
    expired: `expired on ${expires}`,
    "too-low": `allows no size below ${allowDownTo}`,
  }[standing];
  return `The waiver ${quote(reason)} ${text}.`;
}

/** The last line is JSON, which is also YAML, so it can be pasted into either kind of config. */
export function waiverToPaste({ about, size = 0 }: Claim, { policy, allowStackWaivers }: Rules, now: number): string {
  const waiver = {
    ...(allowStackWaivers && { policy }),
    resource: about.urn.replaceAll("*", "\\*"),
    reason: "TODO: say why",
    ...(isBounded(policy) && { expires: dayOf(now + WEEK), allowDownTo: size }),
  };
  const how = allowStackWaivers
    ? `add this to the list ${STACK_KEY} in the stack's config`
    : "ask the pack's administrator to add this to the policy's waivers option";
  return `If this is intended, ${how}:\n${quote(waiver)}`;
}
