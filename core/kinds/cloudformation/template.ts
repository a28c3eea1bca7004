// Turns the text of a CloudFormation template into data.
import type * as Yaml from "yaml";
import { at, attempt, isObject, type Props } from "../../model/values";

/** A `refusal` is a template that CloudFormation would not take either. */
export type Template = { document: Props } | { flaw: string; refusal?: boolean };

const MAX_BYTES = 1024 * 1024;
export const ASG_TYPE = "AWS::AutoScaling::AutoScalingGroup";

export function parseTemplate(body: string): Template {
  if (Buffer.byteLength(body) > MAX_BYTES) return { flaw: "is over CloudFormation's limit of 1 MB", refusal: true };
  if (!body.includes(ASG_TYPE)) return { document: {} };
  try {
    const document = attempt(() => JSON.parse(body) as unknown) ?? parseYaml(body);
    const resources = at(document, "Resources");
    // The text names the type, so finding no group here would be a pass in silence.
    if (!isObject(resources) || Object.keys(resources).some((key) => key.startsWith("Fn::"))) {
      return { flaw: "is unchecked, because its Resources are missing or made by a macro" };
    }
    return { document: document as Props };
  } catch (error) {
    // The parser's own message quotes the template, which may be a secret.
    if (String(error).includes("Excessive alias count")) return { flaw: "has runaway YAML aliases", refusal: true };
    const line = (error as Yaml.YAMLError).linePos?.[0].line;
    return { flaw: `is unchecked, because it is not valid YAML or JSON${line ? ` (line ${line})` : ""}` };
  }
}

function parseYaml(body: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most stacks never need it, and loading takes 50 ms
  const yaml = require("yaml") as typeof Yaml;
  // The check for duplicate keys takes quadratic time.
  const document = yaml.parseDocument(body, { uniqueKeys: false, merge: true, logLevel: "silent" });
  if (document.errors[0]) throw document.errors[0];
  // Spell each short intrinsic in its long form: `!Ref Size` is `{ Ref: Size }`.
  const lengthen = (_: unknown, node: Yaml.Scalar | Yaml.YAMLMap | Yaml.YAMLSeq) => {
    if (!node.tag?.startsWith("!")) return undefined;
    const long = new yaml.YAMLMap();
    long.set(node.tag === "!Ref" ? "Ref" : `Fn::${node.tag.slice(1)}`, node);
    long.anchor = node.anchor;
    node.tag = node.anchor = undefined;
    return long;
  };
  yaml.visit(document, { Value: lengthen });
  return document.toJS();
}
