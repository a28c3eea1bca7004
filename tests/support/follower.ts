// Random groups as data, and a user who does just what the pack's messages say to them, from the printed words alone.
import assert from "node:assert/strict";
import { obey } from "./commands";
import { asg, nodeGroup, service, target } from "./programs";

const PATHS = {
  ng: { min: "scalingConfig.minSize", max: "scalingConfig.maxSize", desired: "scalingConfig.desiredSize" },
  asg: { min: "minSize", max: "maxSize", desired: "desiredCapacity" },
  service: { desired: "desiredCount" },
  target: { min: "minCapacity", max: "maxCapacity" },
};

export function randomGroup(dice, name) {
  const kind = dice.pick(["ng", "ng", "asg", "asg", "service", "target"]);
  const ignored = Object.entries(PATHS[kind]).filter(([size]) => (size === "desired" ? !dice.oneIn(3) : dice.oneIn(6)));
  return {
    name,
    kind,
    min: dice.pick([1, 2]),
    max: dice.pick([20, 30]),
    desired: dice.pick([2, 3]),
    ignoreChanges: ignored.map(([, path]) => path),
    isNamed: dice.oneIn(5),
    generation: 0,
  };
}

/** An autoscaler grows the group. Now and then a schedule or a person has moved its bounds too. */
export function growInAws(dice, aws, { name, kind }) {
  const moved =
    kind !== "service" && dice.oneIn(4)
      ? dice.pick([
          { min: 1, max: 45 },
          { min: 21, max: 45 },
        ])
      : undefined;
  const size = moved ? dice.pick([22, 35]) : dice.pick([3, 12, 18]);
  aws.scale(name, size, kind === "target" ? {} : moved);
  if (moved && kind === "target") aws.targets.set(aws.of(name).key, moved);
}

export function editAtRandom(dice, group) {
  const edits = [
    {},
    { max: 40 },
    { max: 10 },
    { min: 0 },
    { min: 15, desired: 15 },
    { desired: 5 },
    { generation: 1 },
    { generation: 1, max: 10 },
  ];
  Object.assign(group, dice.pick(edits));
}

export function declare({ name, kind, min, max, desired, ignoreChanges, isNamed, generation, waits }) {
  const opts = { ignoreChanges };
  const own = isNamed ? name : undefined;
  if (kind === "ng") return nodeGroup(name, { min, max, desired, nodeGroupName: own, diskSize: 20 + generation }, opts);
  if (kind === "service")
    return service(
      name,
      { count: desired, name: own, launchType: generation ? "FARGATE" : "EC2", waitForSteadyState: waits },
      opts,
    );
  if (kind === "asg") {
    const initialLifecycleHooks = [
      { name: `hook-${generation}`, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" },
    ];
    return asg(name, { min, max, desired, name: own, initialLifecycleHooks }, opts);
  }
  // The target's service takes the group's name, by which the stand-in AWS knows its size.
  const dependsOn = service(name, { name }, { ignoreChanges: ["desiredCount"] });
  return target(
    name,
    { resourceId: `service/main/${name}`, minCapacity: min, maxCapacity: max },
    { ...opts, dependsOn },
  );
}

export function createFollower(aws, groups) {
  const follower = { flags: [], waivers: [], mended: new Set(), seen: new Set() };
  const sizeAt = (group, path) => Object.keys(PATHS[group.kind]).find((size) => PATHS[group.kind][size] === path);

  const steps = {
    call: [/call keepLiveSize\(\) from the package \S+ \(see \S+\)/, (group) => (group.isKept = true)],
    refresh: [/run with --refresh/, () => (follower.flags = ["--refresh"])],
    ignore: [
      /add ("\S+"(?: and "\S+")?) to the resource's ignoreChanges option/,
      (group, paths) => group.ignoreChanges.push(...paths.split(" and ").map((path) => JSON.parse(path))),
    ],
    raise: [
      /raise (\S+) to at least (\d+)(?: \(its max in AWS\))?( and take it out of ignoreChanges)?/,
      (group, path, size, unignores) => {
        group.max = Math.max(group.max, Number(size));
        if (unignores) group.ignoreChanges = group.ignoreChanges.filter((entry) => entry !== path);
      },
    ],
    set: [
      /set (\S+) to (\d+)(?: in the program)?(?:, which leaves room for it to grow past \d+ before you deploy| \(its min in AWS\))?/,
      (group, path, size) => (group[sizeAt(group, path)] = Number(size)),
    ],
    resize: [/run `(aws [^`]*)`/, (group, command) => obey(aws, group.name, command)],
    wait: [/set waitForSteadyState: true/, (group) => (group.waits = true)],
    rename: [/remove the explicit \w+ so that the new \w+ can be created first/, (group) => (group.isNamed = false)],
  };

  function takeSteps(group, text) {
    let rest = text;
    for (const [name, [pattern, take]] of Object.entries(steps)) {
      for (const [words, ...values] of rest.matchAll(new RegExp(pattern, "g"))) {
        take(group, ...values);
        follower.seen.add(name);
        rest = rest.replace(words, "");
      }
    }
    assert.equal(rest.replaceAll(", and ", ""), "", `no step for ${group.name} in: ${text}`);
  }

  /** Takes the steps that a line asks for first, on behalf of other groups. */
  function mendOthers(line) {
    for (const [, name, text] of line.matchAll(/"([\w-]+)" (?:would|could)[^"]*?, so first (.*?)\.(?: |$)/g)) {
      takeSteps(
        groups.find((group) => group.name === name),
        text,
      );
      follower.mended.add(name);
      follower.seen.add("mend");
    }
  }

  /** Of two ways, a user who `avoidsTransform` takes the second. */
  follower.followFix = (group, message, avoidsTransform = true) => {
    const line = message.split("\n")[2];
    const chosen = avoidsTransform ? line.replace(/^.* Or, without that call,/, "Fix:") : line;
    takeSteps(group, /^Fix: (.*?)\.(?: |$)/.exec(chosen)[1]);
    mendOthers(line);
  };

  /** Gives the size that the message says the group ends with, or undefined if it offers no way through. */
  follower.followWayThrough = (group, message) => {
    const lines = message.split("\n");
    const [, meant, text] = /^If (\d+) is meant, (.*?)\.(?: |$)/.exec(lines[3] ?? "") ?? [];
    if (meant) {
      takeSteps(group, text);
      mendOthers(lines[3].includes("First fix the groups") ? lines[2] : lines[3]);
      follower.seen.add("scale-down");
      return Number(meant);
    }
    if (lines.length < 5) return undefined;
    const waiver = { ...JSON.parse(lines[4]), reason: "It is meant" };
    follower.waivers.push(waiver);
    follower.seen.add("waiver");
    return waiver.allowDownTo;
  };
  return follower;
}
