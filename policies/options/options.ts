// A policy's options. The engine checks the types of those in the schema, but lets a misspelt name through.
import type { PolicyConfigSchema } from "@pulumi/policy";
import { quote } from "../findings/text";
import type { Props } from "../resource";

export interface Option<T> {
  schema: PolicyConfigSchema["properties"][string];
  default: T;
  allowed: string;
  accepts(value: unknown): boolean;
}

export type Options<Values> = { [Name in keyof Values]: Option<Values[Name]> };

export const flag = (value: boolean, description: string): Option<boolean> => ({
  schema: { type: "boolean", description },
  default: value,
  allowed: "true or false",
  accepts: (given) => typeof given === "boolean",
});

export const choice = (values: [string, ...string[]], description: string): Option<string> => ({
  schema: { type: "string", enum: values, description },
  default: values[0],
  allowed: values.map(quote).join(" or "),
  accepts: (given) => values.includes(given as string),
});

export const seconds = (value: number, description: string): Option<number> => ({
  schema: { type: "number", exclusiveMinimum: 0, maximum: 3600, description },
  default: value,
  allowed: "a number above 0 and up to 3600",
  accepts: (given) => typeof given === "number" && given > 0 && given <= 3600,
});

export const schemaOf = (options: Options<Props>): PolicyConfigSchema => ({
  properties: Object.fromEntries(
    Object.entries(options).map(([name, option]) => [name, { ...option.schema, default: option.default as string }]),
  ),
});

/** A faulty option is reported, and keeps its default. */
export function parseOptions<Values>(options: Options<Values>, config: Props): { values: Values; errors: string[] } {
  const table = options as Options<Props>;
  const values = Object.fromEntries(Object.entries(table).map(([name, option]) => [name, option.default]));
  const errors: string[] = [];
  for (const [name, value] of Object.entries(config)) {
    const option = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!option) errors.push(`${quote(name)} is not an option. Allowed: ${Object.keys(table).join(", ")}.`);
    else if (option.accepts(value)) values[name] = value;
    else errors.push(`${name} is ${quote(value)}. Allowed: ${option.allowed}.`);
  }
  return { values: values as Values, errors };
}
