// A policy's options and waivers. The engine checks the types of those in the schema, but lets a misspelt name through.
import type { PolicyConfigSchema } from "@pulumi/policy";
import type { PolicyName } from "../core/model/policy-names";
import { quote } from "../core/model/text";
import type { Props } from "../core/model/values";
import { FIELDS, parseStackWaivers, parseWaivers, STACK_KEY, type WaiverSet } from "../core/model/waivers";
import type { PackHost } from "./engine";

export interface Option {
  schema: PolicyConfigSchema["properties"][string] & { default: unknown };
  allowed: string;
  accepts(value: unknown): boolean;
}

export const flag = (value: boolean, description: string): Option => ({
  schema: { type: "boolean", description, default: value },
  allowed: "true or false",
  accepts: (given) => typeof given === "boolean",
});

export const choice = (value: string, values: string[], description: string): Option => ({
  schema: { type: "string", enum: values, description, default: value },
  allowed: values.map(quote).join(" or "),
  accepts: (given) => values.includes(given as string),
});

export const seconds = (value: number, description: string): Option => ({
  schema: { type: "number", exclusiveMinimum: 0, maximum: 3600, description, default: value },
  allowed: "a number above 0 and up to 3600",
  accepts: (given) => typeof given === "number" && given > 0 && given <= 3600,
});

const fields = Object.entries(FIELDS).map(([name, { allowed: description }]) => {
  return [name, { type: name === "expires" ? "string" : ["string", "integer"], description }];
});

/** Every policy has these. */
export const WAIVER_OPTIONS: Record<string, Option> = {
  waivers: {
    schema: {
      type: "array",
      description: "Findings to let through, each with a reason. A waiver that is used is printed.",
      items: { type: "object", properties: Object.fromEntries(fields) as PolicyConfigSchema["properties"] },
      default: [],
    },
    allowed: `a list of { ${Object.keys(FIELDS).join(", ")} }`,
    accepts: Array.isArray,
  },
  allowStackWaivers: flag(true, `Whether a stack may waive this policy in its own config, under ${STACK_KEY}.`),
};

export interface Config {
  values: Props;
  waiverSet: WaiverSet;
  errors: string[];
  /** Those in the stack's config, which every policy finds. */
  stackErrors: string[];
}

/** A faulty option is reported, and keeps its default. */
export function parseConfig(policy: PolicyName, options: Record<string, Option>, given: Props, host: PackHost): Config {
  const values: Props = Object.fromEntries(Object.entries(options).map(([name, { schema }]) => [name, schema.default]));
  const errors: string[] = [];
  for (const [name, value] of Object.entries(given)) {
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) errors.push(`${quote(name)} is not an option. Allowed: ${Object.keys(options).join(", ")}.`);
    else if (option.accepts(value)) values[name] = value;
    else errors.push(`${name} is ${quote(value)}. Allowed: ${option.allowed}.`);
  }
  const allowStackWaivers = values.allowStackWaivers === true;
  const admin = parseWaivers(policy, values.waivers as unknown[], "policy");
  const team = stackWaivers(policy, host);
  const waiverSet = { policy, waivers: [...admin.waivers, ...team.waivers], allowStackWaivers, hints: hintsOf(host) };
  return { values, waiverSet, errors: [...errors, ...admin.errors], stackErrors: allowStackWaivers ? team.errors : [] };
}

/** Not errors: another tool may own such a key. */
const hintsOf = ({ config }: PackHost) =>
  Object.entries(config)
    .filter(
      ([key, value]) =>
        /capacity.?guard/i.test(key) && !key.startsWith("capacity-guard:") && /waiver/i.test(key + value),
    )
    .map(([key]) => `The stack's config has ${quote(key)}, which is not read. Waivers go under ${STACK_KEY}.`);

function stackWaivers(policy: PolicyName, { config, isSecretConfig, stack }: PackHost) {
  const text = config[STACK_KEY];
  const parsed = parseStackWaivers(policy, { text, isSecret: text !== undefined && isSecretConfig(STACK_KEY) });
  // A project that is itself named capacity-guard keeps its own settings in this namespace.
  const keys = stack?.split("/")[1] === "capacity-guard" ? [] : Object.keys(config);
  for (const key of keys.filter((key) => key.startsWith("capacity-guard:") && key !== STACK_KEY)) {
    parsed.errors.push(`${quote(key)} is not a stack setting. Allowed: ${STACK_KEY}.`);
  }
  return parsed;
}
