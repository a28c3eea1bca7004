// Random edits, each previewed with the pack and no config, and then applied without it. An edit that loses capacity, by what
// was running at any moment, must
// have failed its preview. Any other must have passed, or said that it could not tell.
import assert from "node:assert/strict";
import { useBed } from "../../support/bed";
import { asg, later, nodeGroup, service, under } from "../../support/programs";
import { createDice } from "../../support/transform/random-histories";

const SEED = Number(process.env.DEFAULTS_SEED ?? 1);
const ROUNDS = Number(process.env.DEFAULTS_ROUNDS ?? 1);

const KINDS = {
  ng: { path: "scalingConfig.desiredSize", name: "nodeGroupName", prefix: "nodeGroupNamePrefix" },
  asg: { path: "desiredCapacity", name: "name", prefix: "namePrefix" },
  service: { path: "desiredCount", name: "name" },
};

function randomGroup(dice, kind, name) {
  const naming = dice.pick(["name", "prefix", "automatic"]);
  return { kind, name, naming, max: 40, desired: 2, generation: 0, waits: true, live: dice.pick([0, 2, 12, 12, 30]) };
}

function declare(group) {
  const { kind, name, naming, max, desired, generation, parent, formerName, isUnknown, isSent, waits, isDaemon } =
    group;
  const { path, [naming]: key } = KINDS[kind];
  const named = key ? { [key]: formerName ?? name } : {};
  const aliases = formerName ? [{ name: formerName }] : [];
  const opts = { ignoreChanges: isSent ? [] : [path], aliases, ...(parent && under("my:index:Pool", parent)) };
  const value = (plain) => (isUnknown ? later(plain) : plain);
  if (kind === "service") {
    const count = isDaemon ? { count: null, schedulingStrategy: "DAEMON" } : { count: desired };
    const launchType = value(generation ? "FARGATE" : "EC2");
    return service(name, { ...named, ...count, launchType, waitForSteadyState: waits }, opts);
  }
  const sizes = { min: 0, max, desired };
  if (kind === "ng") return nodeGroup(name, { ...named, ...sizes, diskSize: value(20 + generation) }, opts);
  const hook = { name: `hook-${generation}`, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" };
  return asg(
    name,
    { ...named, ...sizes, initialLifecycleHooks: value([hook]), ...(!waits && { waitForCapacityTimeout: "0" }) },
    opts,
  );
}

/** A new logical name with the old explicit one would only make AWS refuse the create. */
const canMove = ({ naming }) => naming !== "name";

/** Each gives the groups that take the place of one. */
const EDITS = {
  nothing: (group) => [group],
  rename: (group) => [{ ...group, name: `${group.name}-next` }],
  "rename with an alias": (group) => [{ ...group, name: `${group.name}-next`, formerName: group.name }],
  move: (group) => [{ ...group, parent: "home", naming: canMove(group) ? group.naming : "automatic" }],
  remove: () => [],
  add: (group) => [group, { ...group, name: `${group.name}-more` }],
  replace: (group) => [{ ...group, generation: 1 }],
  "replace at full size": (group) => [{ ...group, generation: 1, desired: 30 }],
  "replace at full size, with no wait": (group) => [{ ...group, generation: 1, desired: 30, waits: false }],
  "become a daemon": (group) => [{ ...group, isDaemon: true }],
  "remove a drained group that has protected instances": () => [],
  "remove a daemon": () => [],
  "raise the max": (group) => [{ ...group, max: 50 }],
  "cut the max": (group) => [group.kind === "asg" ? { ...group, max: 10 } : group],
  "send a size": (group, dice) => [
    group.kind === "ng" ? group : { ...group, isSent: true, desired: dice.pick([1, 35]) },
  ],
  "hide an input": (group, dice) => [{ ...group, isUnknown: true, generation: dice.between(0, 1) }],
  "declare nothing": undefined,
};

/** The groups that an edit is for, where that is not any. */
const FITS = {
  "replace at full size, with no wait": ({ kind }) => kind !== "ng",
  "become a daemon": ({ kind, isDaemon }) => kind === "service" && !isDaemon,
  "remove a drained group that has protected instances": ({ kind }) => kind === "asg",
  "remove a daemon": ({ isDaemon }) => isDaemon,
};

for (let round = 0; round < ROUNDS; round++) {
  describe(`with no config, seed ${SEED + round}`, () => {
    const bed = useBed();
    const dice = createDice(SEED + round);
    const groups = ["ng", "ng", "asg", "asg", "service", "service"].map((kind, i) =>
      randomGroup(dice, kind, `${kind}-${i}`),
    );
    // A daemon has a task on each of the stand-in's ten hosts.
    groups.push({ ...randomGroup(dice, "service", "daemon"), isDaemon: true, live: 10 });
    const programOf = (list) => () => list.forEach(declare);
    let restore;

    before(async () => {
      await bed.deploy(programOf(groups));
      restore = bed.snapshot();
    });

    for (const [title, edit] of Object.entries(EDITS)) {
      const chosen = dice.pick(groups.filter(FITS[title] ?? Boolean));
      const edited = edit ? groups.flatMap((group) => (group === chosen ? edit(group, dice) : group)) : [];
      // With neither a state nor a group in the program, nothing shows that the stack has any.
      const exportFails = edited.length > 0 && dice.oneIn(4);
      const flags = dice.oneIn(4) ? ["--refresh"] : [];

      it(`${title}: ${chosen.name} ${flags} ${exportFails ? "while the export fails" : ""}`, async () => {
        restore();
        for (const { name, live } of groups) bed.aws.scale(name, live);
        if (title.includes("protected")) bed.aws.scale(chosen.name, 3, { desired: 0, protectedCount: 3 });
        const running = new Map(bed.aws.lowest);
        const before = bed.aws.of(chosen.name);
        const env = exportFails ? bed.interceptCli("exit 1") : {};
        const preview = await bed.preview(programOf(edited), { env, flags });
        await bed.deploy(programOf(edited), { flags });

        // A group that moves keeps its logical name, by which the stand-in AWS would take the new group for it.
        const isMovedAway = title === "move" && chosen.live > 0 && !bed.aws.groups.has(before.key);
        const loses = isMovedAway || groups.some(({ name }) => bed.aws.lowest.get(name) < running.get(name));
        if (loses) return assert.notEqual(preview.code, 0, preview.output);
        const blocking = preview.findings.filter(({ level }) => level === "mandatory");
        for (const { message } of blocking) assert.match(message, /could not verify/);
        assert.equal(preview.code === 0, blocking.length === 0, preview.output);
      });
    }
  });
}
