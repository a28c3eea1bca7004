// The transform's law, on random histories. Each update runs twice from the same state and the same AWS. One run has the
// transform and random waivers. The other has plain ignoreChanges, but for the services that are to follow their program.
// LAW_SEED, LAW_HISTORIES and LAW_UPDATES make a longer run. LAW_HIDES_FLAGS hides the command line, as on Windows.
import assert from "node:assert/strict";
import { useBed } from "../../support/bed";
import { hideCommandLine } from "../../support/hidden-flags";
import { ASG, NODE_GROUP, SERVICE, urnOf } from "../../support/programs";
import { cliIsAtLeast, describeIf } from "../../support/tools";
import { programOf, withPlainIgnoreChanges } from "../../support/transform/declarations";
import {
  createDice,
  declarationsOf,
  EDITS,
  EVENTS,
  randomGroup,
  randomWaivers,
} from "../../support/transform/random-histories";
import { assertNoSmaller, assertNoWorse, update } from "../../support/transform/twins";

const FIRST_SEED = Number(process.env.LAW_SEED ?? 1);
const HISTORIES = Number(process.env.LAW_HISTORIES ?? 1);
const UPDATES = Number(process.env.LAW_UPDATES ?? 8);
const HIDES_FLAGS = Boolean(process.env.LAW_HIDES_FLAGS);
const GROUPS = 30;
const TYPES = { ng: NODE_GROUP, asg: ASG, service: SERVICE };

for (let seed = FIRST_SEED; seed < FIRST_SEED + HISTORIES; seed++) {
  // CLI 3.125 corrupts its own state in some of these histories.
  describeIf(cliIsAtLeast(249))(`the transform's law, with seed ${seed}`, () => {
    const bed = useBed();
    const dice = createDice(seed);
    const groups = Array.from({ length: GROUPS }, (_, i) => randomGroup(dice, `group-${i}`));
    const program = () => programOf(Object.assign({}, ...groups.map(declarationsOf)));
    const stories = new Map(groups.map(({ name }) => [name, []]));
    const tally = { compared: 0, better: 0, replaced: 0, failed: 0, lowered: 0, followed: 0, stopped: 0 };
    /** The sizes that each program has had since its last update that went through, that one included. */
    const sizesSaid = new Map(groups.map(({ name, desired }) => [name, [desired]]));

    function moveOn(group) {
      const edits = [dice.pick(Object.keys(EDITS)), dice.pick(Object.keys(EDITS))];
      // Most services have no autoscaler, and are sized by their program.
      const isSizedByHand = group.kind === "service" && !group.hasTarget && !dice.oneIn(3);
      if (isSizedByHand) edits.push("editSize");
      const event = bed.aws.of(group.name) && !isSizedByHand ? dice.pick(Object.keys(EVENTS)) : "nothing";
      const former = { ...group, former: undefined };
      for (const edit of edits) EDITS[edit](group, dice);
      group.former = former;
      EVENTS[event](bed.aws, group.name, dice);
      if (dice.oneIn(8)) bed.aws.failingCreates.add(group.name);
      else if (dice.oneIn(12)) bed.aws.failingStarts.set(group.name, 0);
      else if (dice.oneIn(10)) bed.aws.failingUpdates.add(group.name);
      const { min, max, desired } = bed.aws.of(group.name) ?? {};
      stories
        .get(group.name)
        .push(JSON.stringify({ edits, event, group: { ...group, former: undefined }, live: [min, max, desired] }));
    }

    function randomFlags() {
      const { kind, name } = dice.pick(groups.filter(({ name }) => bed.aws.of(name)));
      const replace = dice.oneIn(2) ? ["--replace", urnOf(TYPES[kind], name)] : [];
      return [...(dice.oneIn(3) ? ["--refresh"] : []), ...replace];
    }

    /** "maybe" is for a service that is gone, or whose program may or may not have set its count in a failed update. */
    function follows({ name, kind, desired, hasTarget, options }) {
      if (kind !== "service" || desired === null || hasTarget || options.ignoreChanges) return "no";
      const live = bed.aws.size(name);
      const said = sizesSaid.get(name);
      if (live <= desired || said.every((size) => size === live)) return "yes";
      return live === undefined || said.includes(live) ? "maybe" : "no";
    }

    /** Does as a stop says, once its cause has been checked against the history. Gives whether there was one. */
    function heedStop(group, { said, outcomes }, flags) {
      const { began, isSkipped } = outcomes[group.name];
      const text = said(group.name);
      const stops = /(That|and) stops the run/.test(text) || (isSkipped && /Fix: raise/.test(text));
      if (!stops) return false;
      const story = stories.get(group.name);
      story.push(text);
      const [, max] = /Fix: raise \S+ to at least (\d+)/.exec(text) ?? [];
      if (max) {
        assert.ok(began > group.max, story.join("\n"));
        group.max = Number(max);
      } else if (/Fix: take the size out of replaceOnChanges/.test(text)) {
        assert.ok(group.desired > began, story.join("\n"));
        group.options = { ...group.options, replaceOnChanges: undefined };
      } else if (/If something scales it, add "desiredCount"/.test(text)) {
        assert.ok(
          began > group.desired && sizesSaid.get(group.name).some((size) => size !== group.desired),
          story.join("\n"),
        );
        group.options = { ...group.options, ignoreChanges: ["desiredCount"] };
      } else {
        assert.match(text, /Fix: run (with --refresh|`pulumi refresh`)/);
        assert.ok(HIDES_FLAGS || !flags.includes("--refresh"), story.join("\n"));
        return "--refresh";
      }
      return true;
    }

    /** The run with the transform, once it is no longer stopped. `flags` gains what the stops ask for, and `restore` goes back to its start. */
    async function keptUpdate(restore, flags) {
      for (let tries = 0; tries < GROUPS; tries++) {
        restore();
        const run = await update(bed, program(), flags);
        assert.doesNotMatch(run.output, /could not read/);
        const heeded = groups.map((group) => heedStop(group, run, flags)).filter(Boolean);
        if (heeded.length === 0) return { kept: run, restore };
        tally.stopped += heeded.length;
        if (!heeded.includes("--refresh")) continue;
        if (!HIDES_FLAGS) flags.push("--refresh");
        else {
          restore();
          await bed.pulumi(["refresh", "--yes", "--skip-preview"]);
          restore = bed.snapshot();
        }
      }
      assert.fail("the stops never end");
    }

    function compare(group, kept, plain, following) {
      const story = stories.get(group.name);
      const told = [...story, JSON.stringify({ kept, plain })].join("\n");
      if (following === "yes" && !kept.isSkipped && !plain.isSkipped) {
        assert.equal(kept.ends, plain.ends, `it does not follow its program\n${told}`);
        tally.followed += Number(kept.ends !== kept.began);
      } else if (following === "no" && !group.isMaxCut) {
        (group.isSizeEdited ? assertNoSmaller : assertNoWorse)(kept, plain, story.join("\n"));
        const isStillThere = kept.began !== undefined && kept.ends !== undefined && !kept.isReplaced;
        if (isStillThere) assert.ok(kept.lowest >= kept.began, `it is lowered\n${told}`);
        tally.lowered += Number(/does not lower it/.test(kept.warning));
        tally.compared++;
        tally.better += Number(kept.lowest > plain.lowest || (plain.fails && !kept.fails));
        tally.replaced += Number(kept.isReplaced);
        tally.failed += Number(kept.fails);
      }
      story.push(`  -> ${JSON.stringify(kept)}`);
      const isStillOpen = kept.fails || kept.isSkipped;
      sizesSaid.set(group.name, [...(isStillOpen ? sizesSaid.get(group.name) : []), group.desired]);
      if (!isStillOpen) Object.assign(group, { isMaxCut: false, isSizeEdited: false });
    }

    if (HIDES_FLAGS) hideCommandLine(bed);
    before(() => update(bed, program()));

    it(`holds through ${UPDATES} updates of ${GROUPS} groups`, async function () {
      this.timeout(UPDATES * 120_000);
      for (let round = 0; round < UPDATES; round++) {
        bed.aws.failingCreates.clear();
        for (const name of bed.aws.failingStarts.keys()) bed.aws.comeUp(name);
        bed.aws.failingStarts.clear();
        bed.aws.failingUpdates.clear();
        if (dice.oneIn(5)) {
          await bed.pulumi(["refresh", "--yes", "--skip-preview"]);
          for (const story of stories.values()) story.push("pulumi refresh");
        }
        groups.forEach(moveOn);
        const flags = randomFlags();
        for (const story of stories.values()) story.push(`pulumi up ${flags.join(" ")}`);
        const following = new Map(groups.map((group) => [group.name, follows(group)]));
        const followers = [...following.keys()].filter((name) => following.get(name) === "yes");
        bed.waive(...randomWaivers(dice, groups));
        const { kept, restore } = await keptUpdate(bed.snapshot(), flags);
        const restoreKept = bed.snapshot();
        const keptRun = bed.lastRun;
        restore();
        const plain = await update(bed, withPlainIgnoreChanges(program(), followers), flags);
        restoreKept();
        bed.lastRun = keptRun;
        for (const group of groups) {
          compare(group, kept.outcomes[group.name], plain.outcomes[group.name], following.get(group.name));
        }
        // Under --continue-on-error the CLI can delete a provider that a failed replacement still needs. No update runs after that.
        if (plain.output.includes("snapshot integrity failure")) break;
        // A failure that is no group's own would end the run early, and leave little to compare.
        const skipped = groups.filter(({ name }) => kept.outcomes[name].isSkipped);
        assert.ok(skipped.length < GROUPS / 4, kept.output);
      }
      console.log(`      ${JSON.stringify(tally)}`);
      for (const [what, count] of Object.entries(tally)) assert.ok(count > 0, `nothing was ${what}`);
    });
  });
}
