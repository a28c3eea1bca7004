// Makes random histories of groups: what their programs say, and what happens to them in AWS between two updates.
import fc from "fast-check";
import { asg, ng, outputOf, provider, role, service, targetOf } from "./declarations";

/** The same seed gives the same choices. */
export function createDice(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat({ max: 1e9 })), { seed, numRuns: 200_000 });
  let next = 0;
  const between = (low, high) => low + (rolls[next++ % rolls.length] % (high - low + 1));
  return { between, oneIn: (n) => between(1, n) === 1, pick: (items) => items[between(0, items.length - 1)] };
}

const PATHS = {
  ng: { min: "scalingConfig.minSize", max: "scalingConfig.maxSize", desired: "scalingConfig.desiredSize" },
  asg: { min: "minSize", max: "maxSize", desired: "desiredCapacity" },
  service: { desired: "desiredCount" },
};

function randomOptions(dice, kind) {
  const { min, max, desired } = PATHS[kind];
  const tags = kind === "ng" ? "labels" : kind === "asg" ? "defaultCooldown" : "taskDefinition";
  const ignorable = [desired, min, max, kind === "ng" && "scalingConfig"].filter(Boolean);
  const wildcards = kind === "ng" ? ["*", "scalingConfig.*", 'scalingConfig["minSize"]'] : ["*"];
  return {
    ...(dice.oneIn(3) && { ignoreChanges: [dice.pick(dice.oneIn(3) ? wildcards : ignorable)] }),
    ...(dice.oneIn(4) && { replaceOnChanges: [dice.pick(["*", tags, ...ignorable])] }),
    ...(dice.oneIn(6) && { deleteBeforeReplace: dice.oneIn(2) }),
    ...(dice.oneIn(6) && { replacementTrigger: 1 }),
  };
}

export function randomGroup(dice, name) {
  const kind = dice.pick(["ng", "ng", "ng", "asg", "service", "service"]);
  const hasTarget = kind === "service" && dice.oneIn(3);
  return {
    name,
    kind,
    min: 1,
    max: dice.between(10, 40),
    desired: kind !== "ng" && dice.oneIn(3) ? null : dice.between(1, 8),
    /** Each of these counts the edits of one input. */
    harmless: 0,
    replacing: 0,
    roleName: kind === "ng" && dice.oneIn(4) ? 0 : undefined,
    isNamed: hasTarget || dice.oneIn(3),
    hasTarget,
    region: undefined,
    options: randomOptions(dice, kind),
    /** The law does not hold while a cut of the max is still to be applied. */
    isMaxCut: false,
    /** Until an edit of the size is applied, the run may fail or replace the group where an ignored size would not. */
    isSizeEdited: false,
    /** The program as it was before its latest edits. */
    former: undefined,
  };
}

/** The group, and a service's scalable target. */
export function declarationsOf(group) {
  const { name, hasTarget } = group;
  return { [name]: declarationOf(group), ...(hasTarget && { [`target-of-${name}`]: targetOf(name) }) };
}

/** Waivers of every form, some of which name these groups and would allow any shrink. */
export function randomWaivers(dice, groups) {
  return Array.from({ length: 12 }, () => {
    const { name } = dice.pick(groups);
    return {
      policy: dice.pick(["*", "no-shrink-below-live", "no-service-shrink-below-live", "misspelt"]),
      resource: dice.pick([name, `${name.slice(0, -1)}*`, `urn:*::${name}`, "*"]),
      reason: dice.pick(["meant", "meant", ""]),
      expires: dice.pick(["2999-01-01", "2999-01-01", "2020-01-01"]),
      allowDownTo: dice.pick([0, 0, 5]),
      ...(dice.oneIn(2) && { from: dice.pick([1, 100]) }),
    };
  });
}

function declarationOf(group) {
  const { name, kind, min, max, desired, harmless, replacing, roleName, isNamed, region } = group;
  const options = { ...group.options, ...(region && { provider: provider({ region }) }) };
  const ownName = isNamed ? name : undefined;
  if (kind === "service") {
    const launchType = replacing % 2 ? "FARGATE" : "EC2";
    return service({ desired, name: ownName, taskDefinition: `app:${harmless}`, launchType }, options);
  }
  if (kind === "asg") {
    const hook = { name: `hook-${replacing}`, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" };
    const props = { name: ownName, defaultCooldown: 100 + harmless, initialLifecycleHooks: [hook] };
    return asg({ min, max, desired, ...props }, options);
  }
  const props = { nodeGroupName: ownName, labels: { edit: `${harmless}` }, instanceTypes: [`m${replacing}.large`] };
  const ownRole = roleName !== undefined && { nodeRoleArn: outputOf(role({ name: `${name}-${roleName}` }), "arn") };
  return ng({ min, max, desired, ...props, ...ownRole }, options);
}

/** Edits of the program. */
export const EDITS = {
  nothing() {},
  harmless: (group) => group.harmless++,
  replacing: (group) => group.replacing++,
  raiseMax: (group, dice) => (group.max += dice.between(1, 10)),
  moveMin: (group, dice) => (group.min = dice.between(0, Math.min(group.max, dice.oneIn(3) ? 30 : 3))),
  renameRole: (group) => group.roleName !== undefined && group.roleName++,
  moveProvider(group, dice) {
    // With or without the transform, the engine fails a run that replaces both a group's provider and its role.
    if (group.roleName === undefined) group.region = dice.pick([undefined, "us-east-1", "eu-west-1"]);
  },
  newOptions: (group, dice) => (group.options = randomOptions(dice, group.kind)),
  trigger: (group) => group.options.replacementTrigger && group.options.replacementTrigger++,
  editSize(group, dice) {
    group.desired = dice.between(group.min, group.max);
    group.isSizeEdited = true;
  },
  sizeFollowsMin(group, dice) {
    group.min = dice.between(0, Math.min(group.max, 8));
    group.desired = group.min;
    group.isSizeEdited = true;
  },
  revert(group) {
    const { min, max, desired, harmless, replacing } = group.former ?? group;
    group.isMaxCut ||= max < group.max;
    group.isSizeEdited ||= desired !== group.desired;
    Object.assign(group, { min, max, desired, harmless, replacing });
  },
  cutMax(group, dice) {
    group.max = dice.between(Math.max(group.min, group.desired ?? 0, 1), group.max);
    group.isMaxCut = true;
  },
};

const autoscale = (aws, name, dice) => {
  const { min, max } = aws.of(name);
  aws.scale(name, dice.between(min, Math.min(max, 80)));
};

/** What happens in AWS to a group that exists. */
export const EVENTS = {
  nothing() {},
  autoscale,
  autoscaleAgain: autoscale,
  raiseMaxInConsole(aws, name, dice) {
    aws.of(name).max += dice.between(5, 30);
    autoscale(aws, name, dice);
  },
  moveMinInConsole(aws, name, dice) {
    aws.of(name).min = dice.between(0, aws.size(name));
    autoscale(aws, name, dice);
  },
  deleteInConsole: (aws, name, dice) => (dice.oneIn(3) ? aws.deleteInConsole(name) : autoscale(aws, name, dice)),
};
