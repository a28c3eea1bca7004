// Whether CloudFormation replaces a group inside a stack that is only updated. These rules follow AWS's documentation.
import { isObject, type Props } from "../../model/values";
import type { Member } from "./contents";
import { child, choicesOf, compare, isPlain, type Likeness, referencesOf, termAt } from "./terms";

const words = (text: string) => text.split(" ");

const REPLACED_BY = {
  asg: words("AutoScalingGroupName InstanceId"),
  nodegroup: words(
    "AmiType CapacityType ClusterName DiskSize InstanceTypes NodegroupName NodeRole RemoteAccess Subnets",
  ),
  nested: [],
};

/** These replace an Auto Scaling group under WillReplace. */
const LAUNCHED_BY = words(
  "LaunchConfigurationName LaunchTemplate MixedInstancesPolicy VPCZoneIdentifier AvailabilityZones PlacementGroup",
);

const LAUNCH_TYPES: unknown[] = ["AWS::EC2::LaunchTemplate", "AWS::AutoScaling::LaunchConfiguration"];

/** What gives a resource another id. Of a type that is not here, any property but its tags may. */
const RENEWED_BY: Record<string, string[]> = {
  "AWS::EC2::SecurityGroup": words("GroupName GroupDescription VpcId"),
  "AWS::IAM::Role": words("RoleName Path"),
  "AWS::IAM::InstanceProfile": words("InstanceProfileName Path"),
  "AWS::ECS::Cluster": words("ClusterName"),
  "AWS::EKS::Cluster": words("Name RoleArn KubernetesNetworkConfig OutpostConfig BootstrapSelfManagedAddons"),
};

/** Whether a flag of the UpdatePolicy is on, or "perhaps". */
export function isOn({ entry }: Member, path: string): boolean | "perhaps" {
  const states = choicesOf(termAt(entry, `UpdatePolicy.${path}`)).map((it) =>
    it === undefined || isPlain(it) ? /^(true|yes|on)$/i.test(String(it)) : "perhaps",
  );
  return states.every((state) => state === states[0]) ? (states[0] ?? false) : "perhaps";
}

export const willReplace = (member: Member) =>
  member.type === "asg" && isOn(member, "AutoScalingReplacingUpdate.WillReplace");

/** How each property that replaces the group compares. Without the old template, none can be ruled out. */
export function replacersOf(old: Member | undefined, next: Member): [string, Likeness][] {
  const replaces = willReplace(next);
  const names = [...REPLACED_BY[next.type], ...(replaces ? LAUNCHED_BY : [])];
  const likenessOf = (name: string): Likeness => {
    const path = `Properties.${name}`;
    if (!old) return termAt(next.entry, path) === undefined ? "same" : "unsure";
    const likeness = compareWithReferences(old, next, path);
    const hangsOnUndecidedPolicy = replaces === "perhaps" && LAUNCHED_BY.includes(name);
    return likeness === "differs" && hangsOnUndecidedPolicy ? "unsure" : likeness;
  };
  const compared = names.map((name): [string, Likeness] => [name, likenessOf(name)]);
  return compared.filter(([, likeness]) => likeness !== "same");
}

/** A change to a launch template is one to what refers to it. A change to another resource may be. */
export function compareWithReferences(old: Member, next: Member, path: string): Likeness {
  const before = reached(old, path);
  const after = reached(next, path);
  const sure = compare(before.sure, after.sure);
  const other = compare(before.other, after.other);
  if (sure === "differs" || other === "same") return sure;
  return other === "later" && sure !== "unsure" ? "later" : "unsure";
}

function reached({ entry, template }: Member, path: string) {
  const sure: Props = { [path]: termAt(entry, path) };
  const other: Props = {};
  const ids = new Set(referencesOf(sure[path]));
  for (const id of ids) {
    const [type, properties] = ["Type", "Properties"].map((key) => termAt(template.resource(id), key));
    const keys = child(RENEWED_BY, type) as string[] | undefined;
    const isLaunch = LAUNCH_TYPES.includes(type);
    const counted = (key: string) => isLaunch || (keys?.includes(key) ?? key !== "Tags");
    const part = isObject(properties)
      ? Object.fromEntries(Object.entries(properties).filter(([key]) => counted(key)))
      : properties;
    (isLaunch ? sure : other)[id] = part;
    referencesOf(part).forEach((further) => ids.add(further));
  }
  return { sure, other };
}
