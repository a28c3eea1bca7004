// Groups whose writes fail in each way, for tests/e2e/pack/failed-writes.test.ts. A group's program is plain data.
import assert from "node:assert/strict";
import { keepLiveSize } from "../../transform";
import { ONE_CHECKPOINT, succeeded } from "./bed";
import { ASG, asg, NODE_GROUP, nodeGroup, SERVICE, service, urnOf } from "./programs";

const TYPES = { ng: NODE_GROUP, asg: ASG, service: SERVICE };
const SIZE_PATHS = { ng: "scalingConfig.desiredSize", asg: "desiredCapacity", service: "desiredCount" };

export const LOAD = 12;

/** Every write of an update is under way at once, so that the first failure keeps no other from being tried. */
export const ALL_AT_ONCE = ["--parallel", "1000"];

export const urnOfGroup = ({ kind, name }) => urnOf(TYPES[kind], name);

/** `sizing` is "transform", "ignored" or "fixed". A new `model` replaces the group, and a new `max` edits it in place. No two are twins. */
export function declare({ name, kind, sizing, model, desired, max, awsName, createsFirst, isAbsent, label = name }) {
  if (isAbsent) return undefined;
  const opts = {
    ignoreChanges: sizing === "fixed" ? [] : [SIZE_PATHS[kind]],
    deleteBeforeReplace: createsFirst && false,
  };
  if (kind === "ng") {
    const props = { desired, max, instanceTypes: [`m${model}.large`], labels: { label }, nodeGroupName: awsName };
    return nodeGroup(name, props, opts);
  }
  if (kind === "asg") {
    const hook = { name: `${name}-${model}`, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" };
    return asg(name, { desired, max, initialLifecycleHooks: [hook], name: awsName }, opts);
  }
  const props = { count: desired, iamRole: `role-${model}`, taskDefinition: `${name}:${max}`, name: awsName };
  return service(name, { ...props, waitForSteadyState: true }, opts);
}

export const programOf = (groups) => () => {
  const except = groups.filter(({ sizing }) => sizing !== "transform").map(({ name }) => name);
  if (except.length < groups.length) keepLiveSize({ except });
  groups.forEach(declare);
};

export function firstProgramOf(name, kind, sizing) {
  return { name, kind, sizing, model: 5, max: 30, desired: sizing === "fixed" ? LOAD : 2 };
}

/** Without the transform, the pack has the user start the new group at the live size. */
export function replaced(group) {
  return { ...group, model: group.model + 1, desired: group.sizing === "transform" ? group.desired : LOAD };
}

/** Resolves once each of these owners has a write waiting. `release` lets them go on, and ends the hold. */
export function holdWrites(aws, owners) {
  const awaited = new Set(owners);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const arrived = new Promise((resolve) => {
    aws.stall = (action, { owner }) => {
      if (!["create", "update"].includes(action) || !awaited.delete(owner)) return undefined;
      if (awaited.size === 0) resolve();
      return released;
    };
  });
  return { arrived, release };
}

/** An update in which a write of each of these owners fails, as the stand-in AWS has been told. */
export async function failingUpdate(bed, program, owners, options = { pack: null }) {
  const { arrived, release } = holdWrites(bed.aws, owners);
  void arrived.then(release);
  const run = await bed.up(program, { flags: ALL_AT_ONCE, env: ONE_CHECKPOINT, ...options });
  assert.notEqual(run.code, 0, run.output);
  for (const failing of ["Creates", "Updates", "Starts"]) bed.aws[`failing${failing}`].clear();
  return run;
}

/** An update whose CLI is killed while AWS makes a group for each of these owners. */
export async function killedUpdate(bed, program, owners) {
  const { arrived, release } = holdWrites(bed.aws, owners);
  const onStart = (cli) => arrived.then(() => cli.kill("SIGKILL")).then(release);
  const run = await bed.up(program, { pack: null, flags: ALL_AT_ONCE, onStart });
  assert.equal(run.code, null, run.output);
  bed.aws.failingStarts.clear();
  succeeded(await bed.pulumi(["cancel", "--yes"]));
}

/** Starts to watch these groups. Gives a function that says which of them have since run less than they do now. */
export function watchLosses(aws, groups) {
  const before = new Map(groups.map(({ name }) => [name, aws.runs(name)]));
  aws.lowest = new Map(before);
  return () => [...before.keys()].filter((name) => aws.lowest.get(name) < before.get(name));
}
