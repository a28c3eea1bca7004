// Reads waivers from a policy's options and from the stack's config. A faulty entry is reported and never applied.
import * as pulumi from "@pulumi/pulumi";
import { quote } from "../findings/text";
import { isObject, type Props, structured } from "../resource";
import { flag, type Option } from "./options";

export interface Waiver {
  resource: string;
  reason: string;
  /** YYYY-MM-DD, good through that day in UTC. */
  expires?: string;
  allowDownTo?: number;
  source: "policy" | "stack";
}

export const POLICY_NAMES = [
  "no-shrink-below-live",
  "nodegroup-ignores-desired-size",
  "asg-ignores-desired-capacity",
  "no-live-group-removal",
  "subnet-keeps-kubernetes-tags",
] as const;
export type PolicyName = (typeof POLICY_NAMES)[number];

/** Whether a waiver has to say until when and down to what size. */
export const isBounded = (policy: PolicyName): boolean => policy === "no-shrink-below-live";

export const STACK_KEY = "capacity-guard:waivers";

// `pulumi config set --path` turns digits into a number, and YAML turns a date into a timestamp.
const text = (value: unknown) =>
  (typeof value === "string" && value.trim()) || Number.isSafeInteger(value) ? String(value) : undefined;

function date(value: unknown): string | undefined {
  const day = /^(\d{4}-\d\d-\d\d)(?:[T ]00:00:00(?:\.0+)?(?:Z|\+00:00| \+0000 UTC))?$/.exec(text(value) ?? "")?.[1];
  return day && new Date(day).toJSON()?.startsWith(day) ? day : undefined;
}

const size = (value: unknown) => (/^(0|[1-9]\d{0,8})$/.test(text(value) ?? "") ? Number(value) : undefined);

const FIELDS = {
  resource: { read: text, allowed: "a logical name or a URN, with * as a wildcard" },
  reason: { read: text, allowed: "text that says why" },
  expires: { read: date, allowed: "a date as YYYY-MM-DD, the last good day in UTC" },
  allowDownTo: { read: size, allowed: "a whole number from 0 up, the lowest size to allow" },
};

export const waiverOptions = {
  waivers: {
    schema: {
      type: "array",
      description: "Findings to let through, each with a reason. A waiver that is used is printed.",
      items: {
        type: "object",
        properties: Object.fromEntries(
          Object.entries(FIELDS).map(([name, { allowed }]) => [
            name,
            { type: name === "expires" ? "string" : ["string", "integer"], description: allowed },
          ]),
        ),
      },
    },
    default: [],
    allowed: "a list of { resource, reason, expires, allowDownTo }",
    accepts: Array.isArray,
  } satisfies Option<unknown[]> as Option<unknown[]>,
  allowStackWaivers: flag(true, `Whether a stack may waive this policy in its own config, under ${STACK_KEY}.`),
};

export interface Parsed {
  waivers: Waiver[];
  errors: string[];
}

export function parseWaivers(policy: PolicyName, entries: unknown[], source: Waiver["source"]): Parsed {
  const parsed: Parsed = { waivers: [], errors: [] };
  entries.forEach((entry, index) => {
    const key = `${source === "stack" ? STACK_KEY : "waivers"}[${index}]`;
    if (!isObject(entry)) return parsed.errors.push(`${key} is ${quote(entry)}. Allowed: an object.`);
    const { policy: named, ...unnamed } = entry;
    if (source === "stack" && named !== policy) {
      if (POLICY_NAMES.includes(named as PolicyName)) return;
      return parsed.errors.push(`${key}.policy is ${describe(named)}. Allowed: ${POLICY_NAMES.join(", ")}.`);
    }
    const { values, errors } = parseFields(policy, source === "stack" ? unnamed : entry, key);
    parsed.errors.push(...errors);
    if (errors.length === 0) parsed.waivers.push({ ...values, source } as Waiver);
  });
  return parsed;
}

function parseFields(policy: PolicyName, entry: Props, key: string) {
  const errors = Object.keys(entry)
    .filter((name) => !Object.hasOwn(FIELDS, name))
    .map((name) => `${key} has the key ${quote(name)}. Allowed: ${Object.keys(FIELDS).join(", ")}.`);
  const values: Props = {};
  for (const [name, { read, allowed }] of Object.entries(FIELDS)) {
    if (!(name in entry) && !isBounded(policy) && (name === "expires" || name === "allowDownTo")) continue;
    values[name] = read(entry[name]);
    if (values[name] === undefined) errors.push(`${key}.${name} is ${describe(entry[name])}. Allowed: ${allowed}.`);
  }
  return { values, errors };
}

const describe = (value: unknown) => (value === undefined ? "missing" : quote(value));

export function stackWaivers(policy: PolicyName): Parsed {
  const config = pulumi.runtime.allConfig();
  const entries = structured(config[STACK_KEY]) ?? [];
  const parsed = parseWaivers(policy, Array.isArray(entries) ? entries : [], "stack");
  if (!Array.isArray(entries)) parsed.errors.push(`${STACK_KEY} is not a list. Allowed: a list of waivers.`);
  // A project that is itself named capacity-guard keeps its own settings in this namespace.
  const strays = pulumi.getProject() === "capacity-guard" ? [] : Object.keys(config);
  for (const key of strays.filter((key) => key.startsWith("capacity-guard:") && key !== STACK_KEY)) {
    parsed.errors.push(`${quote(key)} is not a stack setting. Allowed: ${STACK_KEY}.`);
  }
  return parsed;
}
