// Turns the text of a CloudFormation template into data.
import type * as Yaml from "js-yaml";
import { at, attempt, isObject, once, type Props } from "../../model/values";

/** `isRefused` says that CloudFormation would not take the template either. */
export type Template = { document: Props } | { flaw: string; isRefused?: boolean };

const MAX_BYTES = 1024 * 1024;

/** A text without any of these holds no group, and is never parsed. */
export const mayHoldGroups = (text: string): boolean =>
  /AWS::(AutoScaling::AutoScalingGroup|EKS::Nodegroup|CloudFormation::Stack)\b|\bTransform\b/.test(text);

export function parseTemplate(body: string): Template {
  if (Buffer.byteLength(body) > MAX_BYTES) return { flaw: "is over CloudFormation's limit of 1 MB", isRefused: true };
  if (!mayHoldGroups(body)) return { document: { Resources: {} } };
  try {
    const document = attempt(() => JSON.parse(body) as unknown) ?? yamlParser()(body);
    if (hasMoreValues(document, 2 * body.length)) return { flaw: "has runaway YAML aliases", isRefused: true };
    return isObject(at(document, "Resources")) ? { document: document as Props } : { flaw: "has no Resources" };
  } catch (error) {
    // The parser's own message quotes the template, which may be a secret.
    const line = at(error, "mark.line");
    return { flaw: `is not valid YAML or JSON${typeof line === "number" ? ` (line ${line + 1})` : ""}` };
  }
}

const yamlParser = once(() => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most stacks never need it
  const yaml = require("js-yaml") as typeof Yaml & { types: { merge: Yaml.Type } };
  // Each short intrinsic gets its long form: `!Ref Size` is `{ Ref: Size }`.
  const construct = (value: unknown, tag = "") => ({
    [/^!(Ref|Condition)$/.test(tag) ? tag.slice(1) : `Fn::${tag.slice(1)}`]: value ?? "",
  });
  const explicit = (["scalar", "sequence", "mapping"] as const).map(
    (kind) => new yaml.Type("!", { kind, multi: true, construct }),
  );
  const schema = yaml.CORE_SCHEMA.extend({ implicit: [yaml.types.merge], explicit });
  // `json` lets the last of two equal keys win, as CloudFormation does.
  return (body: string) => yaml.load(body, { schema, json: true });
});

function hasMoreValues(document: unknown, most: number): boolean {
  const values = [document];
  for (const value of values) {
    if (typeof value === "object" && value) for (const inner of Object.values(value)) values.push(inner);
    if (values.length > most) return true;
  }
  return false;
}
