// Reads waivers, and says whether one covers a finding. A faulty entry is reported and never applied.
import { matches } from "./patterns";
import { POLICY_NAMES, type PolicyName } from "./policy-names";
import type { About } from "./resource";
import { CONCEALED, quote } from "./text";
import { isObject, type Props, structured } from "./values";

export interface Waiver {
  resource: string;
  /** Narrows it to one group of a CloudFormation template. */
  logicalId?: string;
  reason: string;
  /** YYYY-MM-DD, good through that day in UTC. */
  expires?: string;
  allowDownTo?: number;
  /** It is void once the group is larger than this. */
  from?: number;
  source: "policy" | "stack";
}

/** Whether a waiver has to say until when and down to what size. */
export const isBounded = (policy: PolicyName): boolean => policy.endsWith("shrink-below-live");

export const STACK_KEY = "capacity-guard:waivers";

// `pulumi config set --path` turns digits into a number, and YAML turns a date into a timestamp.
const text = (value: unknown) =>
  (typeof value === "string" && value.trim()) || Number.isSafeInteger(value) ? String(value) : undefined;

function date(value: unknown): string | undefined {
  const day = /^(\d{4}-\d\d-\d\d)(?:[T ]00:00:00(?:\.0+)?(?:Z|\+00:00| \+0000 UTC))?$/.exec(text(value) ?? "")?.[1];
  return day && new Date(day).toJSON()?.startsWith(day) ? day : undefined;
}

const size = (value: unknown) => (/^(0|[1-9]\d{0,8})$/.test(text(value) ?? "") ? Number(value) : undefined);

export const FIELDS = {
  resource: { read: text, allowed: "a logical name or a URN, with * as a wildcard" },
  reason: { read: text, allowed: "text that says why" },
  logicalId: { read: text, allowed: "the logical id of one group in a CloudFormation template" },
  expires: { read: date, allowed: "a date as YYYY-MM-DD, the last good day in UTC" },
  allowDownTo: { read: size, allowed: "a whole number from 0 up, the lowest size to allow" },
  from: { read: size, allowed: "a whole number from 0 up, the largest live size to allow it from" },
};

/** With `isSecret`, some part of the entries is a secret. No reason is then kept, and no error quotes a value. */
export function parseWaivers(policy: PolicyName, entries: unknown[], source: Waiver["source"], isSecret = false) {
  const shown = (value: unknown) => (isSecret ? CONCEALED : quote(value));
  const waivers: Waiver[] = [];
  const errors: string[] = [];
  entries.forEach((entry, index) => {
    const key = `${source === "stack" ? STACK_KEY : "waivers"}[${index}]`;
    // `pulumi config set --path` stores a whole waiver that it is given as text.
    const isJsonText = typeof entry === "string" && isObject(structured(entry));
    const parsed = parseWaiver(policy, isJsonText ? structured(entry) : entry, key, source, shown);
    errors.push(...parsed.errors);
    if (parsed.waiver) waivers.push(isSecret ? { ...parsed.waiver, reason: CONCEALED } : parsed.waiver);
  });
  return { waivers, errors };
}

/** The value of STACK_KEY in a stack's config. */
interface StackWaivers {
  text?: string;
  isSecret: boolean;
}

export function parseStackWaivers(policy: PolicyName, { text: given, isSecret }: StackWaivers) {
  const entries = structured(given) ?? [];
  if (Array.isArray(entries)) return parseWaivers(policy, entries, "stack", isSecret);
  return { waivers: [], errors: [`${STACK_KEY} is not a list. Allowed: a list of waivers.`] };
}

/** Gives neither a waiver nor errors for a stack's entry that is another policy's. */
function parseWaiver(
  policy: PolicyName,
  entry: unknown,
  key: string,
  source: Waiver["source"],
  shown: (value: unknown) => string,
): { waiver?: Waiver; errors: string[] } {
  const faultText = (path: string, value: unknown, allowed: string) =>
    `${path} is ${value === undefined ? "missing" : shown(value)}. Allowed: ${allowed}.`;

  if (!isObject(entry)) return { errors: [faultText(key, entry, "an object")] };
  const isForThisPolicy = source === "policy" || entry.policy === policy || entry.policy === "*";
  if (!isForThisPolicy) {
    if (POLICY_NAMES.includes(entry.policy as PolicyName)) return { errors: [] };
    const allowed = `${POLICY_NAMES.join(", ")}, in lower case, or * for all`;
    return { errors: [faultText(`${key}.policy`, entry.policy, allowed)] };
  }

  const fieldNames = Object.keys(FIELDS);
  const knownKeys = source === "stack" ? [...fieldNames, "policy"] : fieldNames;
  const unknownKeys = Object.keys(entry).filter((name) => !knownKeys.includes(name));
  const errors = unknownKeys.map((name) => `${key} has the key ${quote(name)}. Allowed: ${fieldNames.join(", ")}.`);

  const required = ["resource", "reason", ...(isBounded(policy) ? ["expires", "allowDownTo"] : [])];
  const values: Props = {};
  for (const [name, { read, allowed }] of Object.entries(FIELDS)) {
    if (!(name in entry) && !required.includes(name)) continue;
    values[name] = read(entry[name]);
    if (values[name] === undefined) errors.push(faultText(`${key}.${name}`, entry[name], allowed));
  }
  return errors.length > 0 ? { errors } : { waiver: { ...values, source } as Waiver, errors };
}

export interface WaiverSet {
  policy: PolicyName;
  waivers: Waiver[];
  allowStackWaivers: boolean;
  /** About waivers that the pack does not read, since they are under another key. */
  hints: string[];
}

/** What a waiver is held against. `size` is the lowest that the group may be left with. */
export interface Claim {
  about: About;
  size?: number;
  /** Its size now, if that was read. */
  live?: number;
  /** Whether `size` and `live` are secrets. */
  isSizeSecret?: boolean;
  isLiveSecret?: boolean;
  /** AWS will refuse the change, so no waiver can let it through. */
  isRefused?: boolean;
  /** The update will judge it on values that this preview lacks, and hold the waiver's sizes against those. */
  isLeftToUpdate?: boolean;
}

export type Standing =
  "applies" | "refused" | "wrong-case" | "not-allowed" | "expired" | "too-low" | "outgrown" | "no-reading";

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Each waiver that names the group, or would in another case, and how it stands. */
export function standings(
  { about, size, live, isRefused, isLeftToUpdate }: Claim,
  waiverSet: WaiverSet,
  now: number,
): [Waiver, Standing][] {
  const standing = ({ resource, source, expires, allowDownTo = 0, from }: Waiver): Standing => {
    if (!matches(resource, about)) return "wrong-case";
    if (isRefused) return "refused";
    if (source === "stack" && !waiverSet.allowStackWaivers) return "not-allowed";
    if (expires !== undefined && expires < dayOf(now)) return "expired";
    if (isLeftToUpdate) return "applies";
    if ((size ?? Infinity) < allowDownTo) return "too-low";
    if (from === undefined) return "applies";
    if (live === undefined) return "no-reading";
    return live > from ? "outgrown" : "applies";
  };
  const lowered = { ...about, urn: about.urn.toLowerCase(), name: about.name.toLowerCase() };
  return waiverSet.waivers
    .filter(
      ({ resource, logicalId = about.logicalId }) =>
        logicalId === about.logicalId && matches(resource.toLowerCase(), lowered),
    )
    .map((waiver) => [waiver, standing(waiver)]);
}

export const waiverFor = (claim: Claim, waiverSet: WaiverSet, now: number): Waiver | undefined =>
  standings(claim, waiverSet, now).find(([, standing]) => standing === "applies")?.[0];
