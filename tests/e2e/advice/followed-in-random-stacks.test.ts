// In random stacks, a user follows each printed fix, and then from the same start each printed way through. What counts is
// the size that each group ends with. ADVICE_SEED and ADVICE_STACKS make a longer run.
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { createFollower, declare, editAtRandom, growInAws, randomGroup } from "../../support/follower";
import { POLICY, SERVICE_POLICY } from "../../support/programs";
import { createDice } from "../../support/transform/random-histories";

const FIRST_SEED = Number(process.env.ADVICE_SEED ?? 1);
const STACKS = Number(process.env.ADVICE_STACKS ?? 3);
const GROUPS = 14;
const ROUTES = {
  "a plain up": { route: "previewAndUp" },
  "the Automation API": { route: "previewThenUp" },
  "with the transform, where that comes first": { route: "previewAndUp", avoidsTransform: false },
};

/** Pulumi puts the policy's description above each message. */
const findingsOf = ({ findings }) =>
  findings.map(({ name, message }) => ({ name, message: message.replace(/^.*\n/, "") }));

describe("advice that is followed", () => {
  const seen = new Set();

  for (let seed = FIRST_SEED; seed < FIRST_SEED + STACKS; seed++) {
    describe(`in the stack of seed ${seed}`, () => {
      const bed = useBed();
      const dice = createDice(seed);
      // With the service policy off, only a message about another group can warn of what a refresh does to a service.
      const guardsServices = seed % 2 === 1;
      const config = {
        all: "disabled",
        [POLICY]: "mandatory",
        [SERVICE_POLICY]: guardsServices ? "mandatory" : "disabled",
      };
      const edited = Array.from({ length: GROUPS }, (_, i) => randomGroup(dice, `group-${i}`));
      const began = new Map();
      let findings, restore;

      before(async () => {
        await bed.deploy(() => edited.forEach(declare));
        for (const group of edited) {
          growInAws(dice, bed.aws, group);
          began.set(group.name, bed.aws.size(group.name));
          if (guardsServices || group.kind === "ng" || group.kind === "asg") editAtRandom(dice, group);
        }
        restore = bed.snapshot();
        findings = findingsOf(await bed.preview(() => edited.forEach(declare), { config }));
        assert.ok(findings.length > 0);
      });

      function start() {
        restore();
        for (const [name, size] of began) bed.aws.lowest.set(name, size);
        const groups = structuredClone(edited);
        const messages = findings.map(({ name, message }) => [groups.find((group) => group.name === name), message]);
        return { groups, messages, follower: createFollower(bed.aws, groups) };
      }

      /** A message names only the first few groups that a refresh would harm, and sends the user to a preview for the rest. */
      async function deploy(groups, follower, route = "previewAndUp") {
        const program = () => {
          const except = groups.filter(({ isKept }) => !isKept).map(({ name }) => name);
          if (except.length < groups.length) keepLiveSize({ except });
          groups.forEach(declare);
        };
        const settings = bed.read("Pulumi.dev.yaml").split("config:")[0];
        bed.write(
          "Pulumi.dev.yaml",
          `${settings}config:\n  capacity-guard:waivers: ${JSON.stringify(follower.waivers)}\n`,
        );
        if (follower.flags.length > 0 && findings.some(({ message }) => /shows \d+ more/.test(message))) {
          const rest = await bed.preview(program, {
            config: { ...config, [SERVICE_POLICY]: "mandatory" },
            flags: follower.flags,
          });
          for (const { name, message } of findingsOf(rest)) {
            follower.followFix(
              groups.find((group) => group.name === name),
              message,
            );
            follower.mended.add(name);
          }
        }
        succeeded(await bed[route](program, { config, flags: follower.flags, env: ONE_CHECKPOINT }));
        for (const step of follower.seen) seen.add(step);
      }

      it("no finding has more than five lines", () => {
        for (const { message } of findings) assert.ok(message.split("\n").length <= 5, message);
      });

      for (const [title, { route, avoidsTransform }] of Object.entries(ROUTES)) {
        it(`the fixes get the update through ${title}, and no group shrinks`, async () => {
          const { groups, messages, follower } = start();
          for (const [group, message] of messages) follower.followFix(group, message, avoidsTransform);
          await deploy(groups, follower, route);
          for (const [name, size] of began) assert.ok(bed.aws.lowest.get(name) >= size, `${name} fell below ${size}`);
        });
      }

      it("the ways through end where they say, and no other group shrinks", async () => {
        const { groups, messages, follower } = start();
        const promised = new Map();
        for (const [group, message] of messages) {
          const size = follower.followWayThrough(group, message);
          if (size === undefined) follower.followFix(group, message);
          else promised.set(group.name, { size, isArmed: message.includes("is set to shrink") });
        }
        await deploy(groups, follower);
        for (const [name, was] of began) {
          const { size = was, isArmed = true } = promised.get(name) ?? {};
          assert.ok(bed.aws.lowest.get(name) >= size, `${name} fell below ${size}`);
          if (!isArmed && !follower.mended.has(name)) assert.equal(bed.aws.lowest.get(name), size, name);
        }
      });
    });
  }

  describe("over all those stacks", () => {
    it("has met every kind of step", () => {
      for (const step of ["call", "refresh", "ignore", "raise", "set", "mend", "waiver", "scale-down"])
        assert.ok(seen.has(step), step);
    });
  });
});
