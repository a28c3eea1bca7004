// One run of the pack for each kind of message. The engine and AWS are fakes, and the policies are the real ones.
import { UNKNOWN } from "../../core/model/values";
import { adapt } from "../../policies/adapter";
import { DEFINITIONS } from "../../policies/list";
import { createSession } from "../../policies/session";
import { entry, fakeRun, found, shown, urnOf } from "../support/core";
import { template } from "../support/eks-fixtures";
import {
  added,
  asg,
  DENIED,
  leftoverOf,
  nodeGroup,
  PROVIDER,
  removed,
  scaling,
  service,
  stack,
  target,
  tasks,
} from "./groups";

const hook = { initialLifecycleHooks: [{ name: "warm" }] };
const replacedAsg = (options = {}) =>
  asg({ isReplaced: true, ...options, edit: { ...hook, desiredCapacity: 30, ...options.edit } });
const newType = { ignores: true, isReplaced: true, edit: { instanceTypes: ["m6i.xlarge"] } };
const newMax = { ignores: true, edit: scaling({ max: 50 }) };
const idle = asg({ ignores: true });
const withoutPreview = { args: "up --skip-preview" };
const ofService = { live: { "*": tasks(12) } };
const afterFailure = (group, live, old = found(12)) => ({
  groups: [group, leftoverOf(group)],
  live: { old, "*": live },
});
const waiver = {
  policy: "no-shrink-below-live",
  resource: "web",
  reason: "Quiet season",
  expires: "2030-06-30",
  allowDownTo: 3,
};
const waived = (fields) => ({ groups: [asg({ edit: { desiredCapacity: 3 } })], waivers: [{ ...waiver, ...fields }] });
const other = (type, props, stored = props) => ({
  state: entry(type, stored, { id: "web" }),
  resource: shown(type, props),
});

/** Unless a case says otherwise, it is a `pulumi preview` of a TypeScript program, and each group runs 30. */
export const PACK_CASES = {
  "nothing is at risk": {
    groups: [idle, added(asg({ name: "new", was: { maxSize: 9 } }))],
    live: { "web-1a2b3c4": found(30) },
  },
  "an armed node group, in Python": { groups: [nodeGroup()], language: "python" },
  "an armed node group, in YAML": { groups: [nodeGroup()], language: "yaml" },
  "an armed node group above its max": { groups: [nodeGroup()], live: { "*": found(45, 1, 60) } },
  "an armed node group in a component": { groups: [nodeGroup({ inside: "eks:index:ManagedNodeGroup" })] },
  "an armed default group of a cluster": { groups: [asg({ inside: "eks:index:Cluster" })] },
  "an armed group with an autoscaler's tag": { groups: [asg({ was: { tags: [{ key: "AmazonECSManaged" }] } })] },
  "a misspelt ignoreChanges": { groups: [nodeGroup({ ignoreChanges: ["scaling_config.desired_size"] })] },
  "a node group of fixed size": {
    groups: [nodeGroup({ was: scaling({ min: 30, max: 30, desired: 30 }) })],
    live: { "*": found(30, 30, 30) },
  },
  "a lower desired size": { groups: [asg({ edit: { desiredCapacity: 3 } })] },
  "a stale size": { groups: [nodeGroup(newMax)] },
  "a stale size, where a refresh harms another group": { groups: [nodeGroup(newMax), asg()] },
  "a stale size, with a max below the live size": {
    groups: [nodeGroup({ ignores: true, edit: scaling({ max: 10 }) })],
  },
  "a stale size outside the new bounds": { groups: [nodeGroup({ ignores: true, edit: scaling({ min: 5 }) })] },
  "a stale size that the provider waits for": { groups: [asg({ ignores: true, edit: { minSize: 3 } })] },
  "new bounds together with an upgrade": {
    groups: [
      nodeGroup({
        ...newMax,
        was: { version: "1.30" },
        edit: { ...newMax.edit, version: "1.31" },
        planned: scaling({ max: 50, desired: 30 }),
      }),
    ],
    args: "preview --refresh",
  },
  "a max below the live size": { groups: [asg({ ignores: true, edit: { maxSize: 5 } })] },
  "bounds that were raised in AWS": {
    groups: [asg({ ignores: true, planned: { desiredCapacity: 70 } })],
    live: { "*": found(70, 50, 100) },
    args: "preview --refresh",
  },
  "another unit": {
    groups: [asg({ ignores: true, edit: { desiredCapacityType: "vcpu", waitForCapacityTimeout: "0" } })],
  },
  "a secret size": { groups: [asg({ edit: { desiredCapacity: 3 }, secretPaths: ["desiredCapacity"] })] },
  "a size that the preview does not know": { groups: [asg({ edit: { desiredCapacity: UNKNOWN } })] },
  "the same, in a plain up": { groups: [asg({ edit: { desiredCapacity: UNKNOWN } })], args: "up" },

  "a replacement that starts smaller": { groups: [nodeGroup(newType)] },
  "a replacement whose start the update is not shown": { groups: [nodeGroup(newType)], ...withoutPreview },
  "a replacement for an input that the preview does not know": {
    groups: [nodeGroup({ ...newType, edit: { nodeRoleArn: UNKNOWN } })],
  },
  "a replacement that only an option may cause": {
    groups: [asg({ ignores: true, stored: { replacementTrigger: 1 } })],
    ...withoutPreview,
  },
  "a replacement that does not wait": { groups: [replacedAsg({ edit: { waitForCapacityTimeout: "0" } })] },
  "a replacement under --continue-on-error": { groups: [replacedAsg()], args: "up --continue-on-error" },
  "a replacement under an explicit name": { groups: [replacedAsg({ was: { name: "web" } })] },
  "the same, without a preview": { groups: [replacedAsg({ was: { name: "web" } })], ...withoutPreview },
  "--replace under an explicit name": { groups: [replacedAsg({ was: { name: "web" } })], args: "preview --replace **" },
  "a replacement of protected instances": {
    groups: [asg({ was: { desiredCapacity: 6 }, edit: hook, isReplaced: true })],
    live: { "*": { ...found(11), desiredInAws: 6 } },
  },
  "a deletion ahead of a dependency": {
    groups: [
      nodeGroup({
        ...newType,
        edit: { ...scaling({ desired: 30 }), nodeGroupName: "workers-7654321" },
        stored: { propertyDependencies: { clusterName: [urnOf("aws:eks/cluster:Cluster", "main")] } },
      }),
      {
        state: entry("aws:eks/cluster:Cluster", { name: "main" }, { name: "main" }),
        resource: shown("aws:eks/cluster:Cluster", { name: "main" }, { name: "main" }),
        isReplaced: true,
        isNamed: true,
      },
    ],
  },
  "a block while another group is deleted ahead of its replacement": {
    groups: [replacedAsg({ was: { name: "web" } }), nodeGroup(newMax)],
    waivers: [{ ...waiver, allowDownTo: 0 }],
    ...withoutPreview,
  },

  "a retry, after a node group has failed": afterFailure(nodeGroup({ ignores: true }), {
    ...found(12),
    running: 12,
    eksStatus: "CREATE_FAILED",
  }),
  "a retry, while a node group is still being created": afterFailure(nodeGroup({ ignores: true }), {
    ...found(12),
    running: 12,
    eksStatus: "CREATING",
  }),
  "a retry without a preview, while a service runs partly": {
    ...afterFailure(
      service({ ignores: true, was: { waitForSteadyState: true } }),
      tasks(12, { running: 3 }),
      tasks(12),
    ),
    ...withoutPreview,
  },
  "a retry, once the old group has outgrown the new one": afterFailure(idle, { ...found(12), running: 12 }, found(20)),
  "a retry, after the new group was deleted": afterFailure(idle, { status: "missing" }),
  "a retry, while AWS cannot be read": afterFailure(idle, DENIED, DENIED),

  "a removal": { groups: [removed(asg())] },
  "a removal of protected instances": { groups: [removed(asg())], live: { "*": { ...found(11), desiredInAws: 6 } } },
  "a removal of a node group that has failed": {
    groups: [removed(nodeGroup())],
    live: { "*": { ...found(3), running: 3, eksStatus: "CREATE_FAILED" } },
  },
  "a removal, beside a replacement": { groups: [removed(nodeGroup()), replacedAsg()] },
  "a removal, while AWS cannot be read": { groups: [removed(asg())], live: { "*": DENIED } },
  "a removal without a preview": { groups: [removed(asg()), nodeGroup({ ignores: true })], ...withoutPreview },
  "a removal from a template": { groups: [stack({ edit: { templateBody: "Resources: {}" } })] },
  "a rename": { groups: [removed(asg()), added(asg({ name: "frontend" }))], live: { "web-1a2b3c4": found(30) } },
  "a rename to one of several": {
    groups: [removed(asg()), ...["a", "b"].map((name) => added(asg({ name })))],
    live: { "web-1a2b3c4": found(30) },
  },
  "a rename without a preview": {
    groups: [removed(asg()), added(asg({ name: "frontend" }))],
    live: { "web-1a2b3c4": found(30) },
    ...withoutPreview,
  },
  "a move into a component": {
    groups: [removed(service()), added(service({ inside: "awsx:ecs:FargateService" }))].map((group) =>
      group.resource
        ? { ...group, resource: { ...group.resource, props: { ...group.resource.props, name: "api-7654321" } } }
        : group,
    ),
    live: { "api-1a2b3c4": tasks(12) },
  },
  "an import in a group's place": { groups: [asg({ ignores: true, planned: { id: "other", name: "other" } })] },

  "a service whose target is in the stack": { groups: [service(), target()], ...ofService },
  "a service whose target is elsewhere": { groups: [service()], hasTarget: true, ...ofService },
  "a service with no target": { groups: [service()], ...ofService },
  "a service whose target cannot be asked for": {
    groups: [service()],
    hasTarget: { cause: "access was denied to application-autoscaling:DescribeScalableTargets" },
    ...ofService,
  },
  "a service that leaves its count out": { groups: [service({ edit: { desiredCount: undefined } })], ...ofService },
  "a service of awsx": { groups: [service({ inside: "awsx:ecs:FargateService" }), target()], ...ofService },
  "the same, in Python": {
    groups: [service({ inside: "awsx:ecs:FargateService" }), target()],
    language: "python",
    ...ofService,
  },
  "the same, with its target elsewhere": {
    groups: [service({ inside: "awsx:ecs:FargateService" })],
    hasTarget: true,
    language: "python",
    ...ofService,
  },
  "a service that is replaced": {
    groups: [service({ ignores: true, edit: { launchType: "FARGATE" }, isReplaced: true }), target()],
    ...ofService,
  },
  "the same, under CodeDeploy": {
    groups: [
      service({
        ignores: true,
        was: { deploymentController: { type: "CODE_DEPLOY" } },
        edit: { launchType: "FARGATE" },
        isReplaced: true,
      }),
    ],
    ...ofService,
  },
  "a service that leaves its target behind": {
    groups: [
      service({ edit: { launchType: "FARGATE", desiredCount: 12, waitForSteadyState: true }, isReplaced: true }),
      target(),
    ],
    ...ofService,
  },
  "a target whose max was raised in AWS": {
    groups: [target()],
    live: { "*": { ...found(70, 2, 100), unit: "tasks" } },
  },
  "a target that is replaced": { groups: [target({ isReplaced: true })], args: "preview --replace **", ...ofService },
  "a target that is renamed": { groups: [removed(target()), added(target({ name: "scaling" }))], ...ofService },

  "a template that is edited": { groups: [stack({ edit: { templateBody: template({ max: 50 }) } })] },
  "a template under a refresh without a preview": { groups: [stack()], args: "up --skip-preview --refresh" },
  "a template at a URL": {
    groups: [stack({ was: { templateBody: undefined, templateUrl: "one" }, edit: { templateUrl: "two" } })],
    live: {},
  },

  "AWS cannot be read": { groups: [asg({ edit: { desiredCapacity: 3 } })], live: { "*": DENIED } },
  "the same, for a stale size": { groups: [nodeGroup(newMax)], live: { "*": DENIED } },
  "the state cannot be read": { groups: [idle], stateError: "`pulumi stack export` failed; run it to see why" },

  "smaller nodes": {
    groups: [nodeGroup({ ...newType, edit: { instanceTypes: ["m5.large"], ...scaling({ desired: 30 }) } })],
  },
  "an instance refresh": {
    groups: [
      asg({
        ignores: true,
        was: { launchConfiguration: "a" },
        edit: { launchConfiguration: "b", instanceRefresh: { preferences: { minHealthyPercentage: 50 } } },
      }),
    ],
  },
  "an upgrade that terminates first": {
    groups: [
      nodeGroup({
        ignores: true,
        was: { version: "1.30", updateConfig: { updateStrategy: "MINIMAL", maxUnavailable: 15 } },
        edit: { version: "1.31" },
      }),
    ],
  },
  "a schedule that leaves a size out": { groups: [added(other("aws:autoscaling/schedule:Schedule", { maxSize: 20 }))] },
  "a subnet that loses a tag": {
    groups: [other("aws:ec2/subnet:Subnet", { tags: {} }, { tags: { "kubernetes.io/role/elb": "1" } })],
  },

  "a waiver that applies": waived({}),
  "a waiver that has expired": waived({ expires: "2029-12-31" }),
  "a waiver that allows too little": waived({ allowDownTo: 10 }),
  "a waiver that the group has outgrown": waived({ from: 20 }),
  "a waiver with an error": waived({ expires: "soon" }),
};

/** What the stack hook of a preview shows of a resource. An ignored size holds the stored one in the resource hook. */
function plannedOf({ state, resource, isReplaced, isNamed, nameKey }) {
  if (!isReplaced) return { ...state.outputs, ...resource.props, ...resource.planned };
  const newName = state && !isNamed && { [nameKey]: `${resource.name}-7654321` };
  return { ...resource.props, ...newName, id: UNKNOWN };
}

/** All that one run prints, in its order. */
export async function printedByPack({
  groups,
  args = "preview",
  waivers,
  stateError,
  live = { "*": found(30) },
  ...given
}) {
  const printed = [];
  const mode = args.includes("--skip-preview") ? "update" : "preview";
  const resources = groups.filter(({ resource }) => resource);
  const host = {
    mode,
    stack: "organization/shop/dev",
    env: {},
    config: waivers ? { "capacity-guard:waivers": JSON.stringify(waivers) } : {},
    isSecretConfig: () => false,
    secretPathsOf: (urn) => resources.find(({ resource }) => resource.urn === urn)?.resource.secretPaths ?? [],
    isMandatory: () => undefined,
    now: () => Date.parse("2030-01-01"),
    warn: (text) => printed.push(`warning: ${text.replaceAll("\n", " ")}`),
    inform: (text) => printed.push(`info: ${text}`),
  };
  const session = createSession(host);
  const state = stateError ? new Error(stateError) : [PROVIDER, ...groups.flatMap((group) => group.state ?? [])];
  Object.assign(session.run(), fakeRun({ mode, args, state, live, warn: host.warn, ...given }), host);

  const policies = DEFINITIONS.map((definition) => adapt(definition, () => session, false));
  const reportAs = (policy) => (message) => printed.push(`[${policy.enforcementLevel}] ${policy.name}\n${message}`);
  const asArgs = (resource, props) => ({ ...resource, props, opts: resource, getConfig: () => ({}) });
  for (const { resource } of resources) {
    const { parent, ...shownInHook } = asArgs(resource, resource.props);
    for (const policy of policies)
      await policy.validateResource({ ...shownInHook, opts: { ...resource, parent } }, reportAs(policy));
  }
  const isEnded = mode === "update" && printed.some((text) => text.startsWith("[mandatory]"));
  const planned = resources.map((group) => ({
    ...asArgs(group.resource, plannedOf(group)),
    parent: { urn: group.resource.parent },
  }));
  for (const policy of isEnded ? [] : policies) {
    await policy.validateStack?.({ resources: planned, getConfig: () => ({}) }, reportAs(policy));
  }
  return [...new Set(printed)];
}
