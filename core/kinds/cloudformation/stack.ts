import { mapSizes } from "../../model/plan";
import { quote } from "../../model/text";
import { at, isObject, type Props, remember, textOf, UNKNOWN } from "../../model/values";
import { resizeCommand } from "../auto-scaling-group";
import { componentOf, type Group, type Kind, pick, sizeOf, unitOf, unordered } from "../kind";
import { ASG_TYPE, parseTemplate, type Template } from "./template";

const paths = { min: "MinSize", max: "MaxSize", desired: "DesiredCapacity" };

const UPDATED_BY = ["templateBody", "templateUrl", "parameters", "tags", "iamRoleArn", "policyBody", "policyUrl"];
const ROLLS_INSTANCES = ["LaunchConfigurationName", "LaunchTemplate", "MixedInstancesPolicy", "VPCZoneIdentifier"];

function groups(props: Props, memo: Map<string, unknown>): Group[] {
  const stack = {
    identity: pick(props, ["disableRollback", "onFailure", "timeoutInMinutes"], ["name"]),
    content: {
      ...pick(props, UPDATED_BY, ["tagsAll"]),
      capabilities: unordered(props.capabilities) ?? null,
      notificationArns: unordered(props.notificationArns) ?? null,
    },
  };
  /** One group that stands for whichever the stack has. */
  const opaque = (problem?: Group["problem"]) => [{ ...stack, sizes: mapSizes(() => "unknown" as const), problem }];

  if (textOf(props.templateUrl)) {
    const cause = "its sizes are unchecked, because the pack does not download a templateUrl";
    return opaque({ cause, remedy: "pass the template as templateBody" });
  }
  const body = props.templateBody;
  if (typeof body !== "string") return opaque();
  const template = remember(memo, body, () => parseTemplate(body)) as Template;
  if ("flaw" in template) {
    const remedy = "pass a valid template under 1 MB that writes each group out under Resources";
    return opaque({ cause: `its template ${template.flaw}`, remedy, refusal: template.refusal });
  }

  const { document } = template;
  return Object.entries(isObject(document.Resources) ? document.Resources : {})
    .filter(([, resource]) => at(resource, "Type") === ASG_TYPE)
    .map(([part, resource]) => {
      const property = (name: string) => resolve(at(resource, `Properties.${name}`), document, props);
      const unresolved = [...Object.values(paths), "DesiredCapacityType"].filter((name) => {
        const value = property(name);
        return isObject(value) || (name !== "DesiredCapacityType" && value !== UNKNOWN && sizeOf(value) === "unknown");
      });
      const replaces = String(at(resource, "UpdatePolicy.AutoScalingReplacingUpdate.WillReplace")) === "true";
      const replacedBy = ["AutoScalingGroupName", "InstanceId", ...(replaces ? ROLLS_INSTANCES : [])];
      return {
        ...stack,
        part,
        sizes: mapSizes((name) => sizeOf(property(paths[name]))),
        unit: unitOf(property("DesiredCapacityType")),
        innerIdentity: Object.fromEntries(replacedBy.map((name) => [name, property(name) ?? null])),
        problem: unresolved[0] ? unresolvable(unresolved.join(" and ")) : undefined,
      };
    });
}

const unresolvable = (names: string) => ({
  cause: `its size is unchecked, because the template's ${names} cannot be resolved`,
  remedy: `write ${names} as a plain value, or as a Ref to a parameter`,
});

/** Follows a Ref to a parameter. Any other intrinsic stays as the object that it is. */
function resolve(value: unknown, template: Props, props: Props): unknown {
  const name = textOf(at(value, "Ref"));
  if (name === undefined) return value;
  if (name === "AWS::NoValue") return undefined;
  // The value of an SSM parameter is only the name of the place that holds the real one.
  if (textOf(at(template, `Parameters.${name}.Type`))?.startsWith("AWS::SSM::")) return value;
  return at(props, `parameters.${name}`) ?? at(template, `Parameters.${name}.Default`) ?? value;
}

export const cloudFormationStack: Kind = {
  type: "aws:cloudformation/stack:Stack",
  bridged: true,
  sends: "all",
  atRest: "none",
  nameKey: "name",
  required: ["templateBody", "templateUrl"],
  paths,
  groups,
  locate(props, part) {
    const stack = textOf(props.name) ?? textOf(props.id)?.split("/")[1];
    if (!stack) return undefined;
    const tags = { "aws:cloudformation:stack-name": stack, ...(part && { "aws:cloudformation:logical-id": part }) };
    // The eks components export their group's name under its logical id.
    return { service: "autoscaling", name: part && textOf(at(props, `outputs.${part}`)), tags };
  },
  title: ({ name, part }) =>
    `${part ? `Auto Scaling group ${quote(part)} in ` : ""}CloudFormation stack ${quote(name)}`,
  sender: "The stack is about to be updated, and its template",
  resizeCommand,
  // An eks component writes the template, and has its own spelling.
  sizeFix: (urn, least) =>
    componentOf(urn)
      ? `set desiredCapacity to at least ${least} on the ${componentOf(urn)} (or move to eks.NodeGroupV2, which can ignore its size)`
      : `set DesiredCapacity to at least ${least} in the template, or leave it out`,
  maxName: (urn) => componentOf(urn) && "maxSize",
};
