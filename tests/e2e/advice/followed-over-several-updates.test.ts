// Advice is followed through whole histories. One user takes every fix, and another every way through, and leaves its
// waivers behind. No group may end below what a message said, each stated cause has to fit the history, and every later
// edit has to take effect.
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { aliasIn } from "../../support/commands";
import { createFollower, declare } from "../../support/follower";
import { ignoreSize, nodeGroup, POLICY, service, SERVICE_POLICY, under } from "../../support/programs";

const config = { all: "disabled", [POLICY]: "mandatory", [SERVICE_POLICY]: "mandatory" };
const env = ONE_CHECKPOINT;

const KINDS = {
  pool: { kind: "ng", ignoreChanges: ["scalingConfig.desiredSize"] },
  web: { kind: "asg", ignoreChanges: ["desiredCapacity"] },
  plain: { kind: "asg", ignoreChanges: [] },
  api: { kind: "service", ignoreChanges: ["desiredCount"] },
  bounded: { kind: "target", ignoreChanges: [] },
};

/** Each group is deployed as `first` and then as `next`, runs `live`, and is taken back to `first`. */
const HISTORIES = {
  peak: { first: { min: 1, max: 60, desired: 2 }, next: { min: 50, max: 60, desired: 50 }, live: 55 },
  rollback: { first: { min: 1, max: 30, desired: 2 }, next: { min: 10, max: 60, desired: 10 }, live: 45 },
  fixed: { first: { min: 10, max: 10, desired: 10 }, next: { min: 12, max: 12, desired: 12 }, live: 12 },
};

/** Pulumi puts the policy's description above each message. */
const messagesOf = ({ findings }) => findings.map(({ name, message }) => [name, message.replace(/^.*\n/, "")]);

/** What a message says of the past has to be what happened. Nothing but Pulumi has set any bound in these histories. */
function assertCausesFit(message, { group, live, stored }) {
  assert.doesNotMatch(message, /its min in AWS|If a schedule|has grown after|to the resource's ignoreChanges/);
  const figures = {
    "(?:from|runs) (\\d+) (?:nodes|tasks)": live,
    "in Pulumi's state is still (\\d+)": stored,
    "of (\\d+), the ignored value": stored,
    "program sets \\S*[dD]esired\\w+ to (\\d+)": group.desired,
    "program sets \\S*max\\w+ to (\\d+)": group.max,
  };
  const whatAndWhy = message.split("\nFix: ")[0];
  for (const [pattern, expected] of Object.entries(figures)) {
    const [, stated = expected] = new RegExp(pattern).exec(whatAndWhy) ?? [];
    assert.equal(Number(stated), expected, message);
  }
}

for (const isKept of [false, true]) {
  describe(`a peak's revert, a rollback and a smaller fixed size, ${isKept ? "with" : "without"} the transform`, () => {
    const bed = useBed();
    const stageOf = (stage) =>
      Object.entries(HISTORIES).flatMap(([title, history]) =>
        Object.entries(KINDS).map(([noun, kind]) => ({
          name: `${title}-${noun}`,
          ...structuredClone(kind),
          ...history[stage],
          generation: 0,
          live: history.live,
        })),
      );
    const programOf = (groups) => () => {
      if (isKept) keepLiveSize();
      groups.forEach(declare);
    };
    const boundsOf = ({ name, kind }) => {
      const { min, max } = kind === "target" ? bed.aws.targets.get(bed.aws.of(name).key) : bed.aws.of(name);
      return { min, max };
    };
    let restore, messages;

    before(async () => {
      await bed.deploy(programOf(stageOf("next")));
      for (const { name, live } of stageOf("next")) bed.aws.scale(name, live);
      restore = bed.snapshot();
      messages = messagesOf(await bed.preview(programOf(stageOf("first")), { config }));
    });

    it("states only causes that the history shows", () => {
      assert.ok(messages.length >= 6);
      for (const [name, message] of messages) {
        const [group, deployed] = ["first", "next"].map((stage) => stageOf(stage).find((it) => it.name === name));
        assertCausesFit(message, { group, live: group.live, stored: deployed.desired });
      }
    });

    for (const takesWayThrough of [false, true]) {
      it(`ends where ${takesWayThrough ? "each way through" : "each fix"} says, and later edits take effect`, async () => {
        restore();
        const groups = stageOf("first");
        const follower = createFollower(bed.aws, groups);
        const promised = new Map(groups.map(({ name, live }) => [name, live]));
        for (const [name, live] of promised) bed.aws.lowest.set(name, live);
        for (const [name, message] of messages) {
          const group = groups.find((it) => it.name === name);
          if (!takesWayThrough) follower.followFix(group, message);
          else promised.set(name, follower.followWayThrough(group, message) ?? followedFix(follower, group, message));
        }
        bed.waive(...follower.waivers);
        const deploy = async (flags) => {
          succeeded(await bed.previewAndUp(programOf(groups), { config, flags, env }));
          for (const [name, size] of promised)
            assert.ok(bed.aws.lowest.get(name) >= size, `${name} fell below ${size}`);
        };
        await deploy(follower.flags);

        // The waivers are still there when each bound is raised.
        for (const group of groups) {
          promised.set(group.name, bed.aws.size(group.name));
          bed.aws.scale(group.name, bed.aws.size(group.name));
          group.min = Math.min(group.min + 1, bed.aws.size(group.name));
          group.desired = Math.max(group.desired, group.min);
          group.max += 7;
        }
        await deploy(isKept ? [] : ["--refresh"]);
        for (const group of groups.filter(({ kind }) => kind !== "service")) {
          assert.deepEqual(boundsOf(group), { min: group.min, max: group.max }, group.name);
        }
      });
    }
  });
}

/** For a message that offers no way through. Gives the size that the group then has to keep. */
function followedFix(follower, group, message) {
  follower.followFix(group, message);
  return group.live;
}

describe("a refactor that is deployed to two stacks", () => {
  const beds = [useBed(), useBed({ stack: "prod" })];
  const before = () => {
    nodeGroup("renamed", { instanceTypes: ["a.large"] }, ignoreSize);
    nodeGroup("moved", { instanceTypes: ["b.large"] }, { ...ignoreSize, ...under("team:index:Old", "old") });
    service("api", { name: "api" }, { ignoreChanges: ["desiredCount"] });
  };
  const after = (aliases) => () => {
    const home = under("team:index:Home", "home");
    nodeGroup("pool", { instanceTypes: ["a.large"] }, { ...ignoreSize, aliases: aliases.renamed });
    nodeGroup("other", { instanceTypes: ["b.large"] }, { ...ignoreSize, ...home, aliases: aliases.moved });
    service("api", { name: "api" }, { ignoreChanges: ["desiredCount"], ...home, aliases: aliases.api });
  };

  it("keeps every group of both, with the aliases that were printed for the first", async () => {
    for (const bed of beds) await bed.deploy(before);
    const { findings } = await beds[0].preview(after({}));
    const aliases = Object.fromEntries(
      findings.map(({ message }) => [/"(\w+)" is gone/.exec(message)[1], aliasIn(message)]),
    );
    for (const bed of beds) {
      const keys = [...bed.aws.groups.keys()];
      succeeded(await bed.previewAndUp(after(aliases)));
      assert.deepEqual([...bed.aws.groups.keys()], keys);
    }
  });
});
