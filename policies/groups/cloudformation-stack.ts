import { at, isObject, type Props, textOf, UNKNOWN } from "../resource";
import { type Group, type GroupType, mapSizes, pick, sizeOf, unitOf, unordered } from "./group";
import { ASG_TYPE, parseTemplate } from "./template";

const paths = { min: "MinSize", max: "MaxSize", desired: "DesiredCapacity" };

const UPDATED_BY = ["templateBody", "templateUrl", "parameters", "tags", "iamRoleArn", "policyBody", "policyUrl"];
const ROLLS_INSTANCES = ["LaunchConfigurationName", "LaunchTemplate", "MixedInstancesPolicy", "VPCZoneIdentifier"];

function groups(props: Props): Group[] {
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
  // Planned outputs leave an unknown value out.
  if (typeof props.templateBody !== "string") return opaque();
  const template = parseTemplate(props.templateBody);
  if ("flaw" in template) {
    return opaque({
      cause: `its template ${template.flaw}`,
      remedy: "pass a valid template under 1 MB that writes each group out under Resources",
      refusal: template.refusal,
    });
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

export const cloudFormationStack: GroupType = {
  type: "aws:cloudformation/stack:Stack",
  kind: "CloudFormation",
  sends: "all",
  measured: true,
  nameKey: "name",
  paths,
  groups,
  locate(props, part) {
    const stack = textOf(props.name) ?? textOf(props.id)?.split("/")[1];
    if (!stack) return undefined;
    return {
      // The eks components export their group's name under its logical id.
      name: part && textOf(at(props, `outputs.${part}`)),
      tags: { "aws:cloudformation:stack-name": stack, ...(part && { "aws:cloudformation:logical-id": part }) },
    };
  },
};
