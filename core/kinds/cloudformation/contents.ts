// Lists the groups in a stack's template.
import type { Locator } from "../../model/locator";
import type { Doubt } from "../../model/doubt";
import { at, isObject, type Props, remember, textOf } from "../../model/values";
import type { Memo } from "../kind";
import { locateNodeGroup } from "../node-group";
import { evaluator, type Evaluator } from "./evaluate";
import { mayHoldGroups, parseTemplate, type Template } from "./template";
import { child, referencesOf, termAt } from "./terms";

export const TYPES = {
  "AWS::AutoScaling::AutoScalingGroup": "asg",
  "AWS::EKS::Nodegroup": "nodegroup",
  "AWS::CloudFormation::Stack": "nested",
} as const;

export interface Member {
  id: string;
  type: (typeof TYPES)[keyof typeof TYPES];
  /** A symbol where its Condition cannot be decided. */
  exists: true | symbol;
  /** Its entry under Resources, worked out. */
  entry: unknown;
  template: Evaluator;
  hasSchedule: boolean;
  locator?: Locator;
}

export interface Contents {
  members: Member[];
  /** Set when the template may hold other groups, or change these. Without a problem, it is only not known yet. */
  gap?: Pick<Doubt, "problem">;
}

/** These add resources or intrinsics, and leave the rest as it is. */
const HARMLESS_MACROS: unknown[] = [
  "AWS::Serverless-2016-10-31",
  "AWS::LanguageExtensions",
  "AWS::SecretsManager-2020-07-23",
];

export function contentsOf(stack: Props, memo: Memo): Contents {
  const body = textOf(stack.templateBody);
  if (!body) return { members: [], gap: {} };
  const parsed = remember(memo, body, () => parseTemplate(body)) as Template;
  if ("flaw" in parsed) {
    const cause = `it is unchecked, because its template ${parsed.flaw}`;
    const remedy = "correct the template";
    return { members: [], gap: { problem: { cause, remedy, isRefused: parsed.isRefused } } };
  }

  const { document } = parsed;
  const template = evaluator(document, stack);
  const entries = Object.entries(document.Resources as Props);
  const scheduled = entries
    .filter(([id, it]) => child(it, "Type") === "AWS::AutoScaling::ScheduledAction" && template.exists(id) === true)
    .map(([id]) => child(termAt(template.resource(id), "Properties.AutoScalingGroupName"), "Ref"));
  const members = entries.flatMap(([id, written]): Member[] => {
    const type = child(TYPES, child(written, "Type")) as Member["type"] | undefined;
    const exists = type && template.exists(id);
    if (!type || !exists) return [];
    const member = { id, type, exists, template, entry: template.resource(id), hasSchedule: scheduled.includes(id) };
    return [{ ...member, locator: locate(member, document, stack) }];
  });

  const isMacro = ([id, written]: [string, unknown]) =>
    id.startsWith("Fn::ForEach") ? mayHoldGroups(JSON.stringify(written)) : !textOf(child(written, "Type"));
  const hasMacro = [document.Transform ?? []].flat().some((name) => !HARMLESS_MACROS.includes(name));
  if (!hasMacro && !("Fn::Transform" in document) && !entries.some(isMacro)) return { members };
  const cause = "it is unchecked, because a macro or Fn::ForEach writes resources in its template";
  return { members, gap: { problem: { cause, remedy: "pass a template with the macro expanded" } } };
}

export const stackNameOf = (stack: Props) => textOf(stack.name) ?? textOf(stack.id)?.split("/")[1];

function locate({ id, type, entry, template }: Member, document: Props, stack: Props): Locator | undefined {
  const outputs = Object.entries(isObject(document.Outputs) ? document.Outputs : {});
  const [output] = outputs.find(([, it]) => child(child(it, "Value"), "Ref") === id) ?? [];
  const physical = output && textOf(at(stack, `outputs.${output}`));
  if (type === "nodegroup") {
    const cluster = termAt(entry, "Properties.ClusterName");
    const [sibling] = child(cluster, "Ref") ? referencesOf(cluster) : [];
    const named = sibling ? termAt(template.resource(sibling), "Properties.Name") : cluster;
    // A Ref to a node group gives "cluster/name".
    const [clusterName = named, name = termAt(entry, "Properties.NodegroupName")] = physical ? physical.split("/") : [];
    return locateNodeGroup(clusterName, name);
  }
  const name = stackNameOf(stack);
  if (!name) return undefined;
  // CloudFormation names a nested stack after its parent and its logical id, which it may shorten.
  if (type === "nested") return { service: "autoscaling", stackPrefix: `${name}-${id.slice(0, 20)}` };
  const tags = { "aws:cloudformation:stack-name": name, "aws:cloudformation:logical-id": id };
  return { service: "autoscaling", name: physical, tags };
}
