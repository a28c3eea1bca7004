// Decides whether a waiver covers a finding, and words the waiver that would.
import { isBounded, type PolicyName, STACK_KEY, type Waiver } from "../options/waivers";
import type { About, Finding } from "./finding";
import { quote } from "./text";

export interface Rules {
  policy: PolicyName;
  waivers: Waiver[];
  allowStackWaivers: boolean;
}

/** Only a pattern that is written as a URN is tried on the URN, or `*prod*` would match all of a stack named prod. */
export function matches(pattern: string, { urn, name }: About): boolean {
  const [first = "", ...rest] = pattern.split(/(?<!\\)\*/).map((piece) => piece.replaceAll("\\*", "*"));
  const last = rest.pop();
  return (pattern.startsWith("urn:") || pattern.includes("::") ? [urn, name] : [name]).some((text) => {
    if (last === undefined) return text === first;
    let position = first.length;
    const inOrder = rest.every((piece) => {
      const found = text.indexOf(piece, position);
      position = found + piece.length;
      return found >= 0;
    });
    return text.startsWith(first) && inOrder && text.slice(position).endsWith(last);
  });
}

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

/** The waiver that covers the finding, or else why each one that names the resource does not. */
export function waive(finding: Finding, rules: Rules, now = Date.now()): { waiver?: Waiver; objections: string[] } {
  const objection = ({ source, expires, allowDownTo = 0 }: Waiver) => {
    if (source === "stack" && !rules.allowStackWaivers)
      return "is in the stack's config, and allowStackWaivers is false";
    if (expires !== undefined && expires < dayOf(now)) return `expired on ${expires}`;
    if ((finding.size ?? Infinity) < allowDownTo) return `allows no size below ${allowDownTo}`;
    return undefined;
  };
  const named = rules.waivers.filter((waiver) => matches(waiver.resource, finding.about));
  const waiver = named.find((candidate) => objection(candidate) === undefined);
  if (waiver) return { waiver, objections: [] };
  return { objections: named.map((other) => `The waiver ${quote(other.reason)} ${objection(other)}.`) };
}

const WEEK = 7 * 24 * 3_600_000;

/** The last line is JSON, which is also YAML, so it can be pasted into either kind of config. */
export function waiverToPaste(finding: Finding, { policy, allowStackWaivers }: Rules): string {
  const waiver = {
    ...(allowStackWaivers && { policy }),
    resource: finding.about.urn.replaceAll("*", "\\*"),
    reason: "TODO: say why",
    ...(isBounded(policy) && { expires: dayOf(Date.now() + WEEK), allowDownTo: finding.size ?? 0 }),
  };
  const how = allowStackWaivers
    ? `add this to the list ${STACK_KEY} in the stack's config`
    : "ask the pack's administrator to add this to the policy's waivers option";
  return `If this is intended, ${how}:\n${quote(waiver)}`;
}
