// The transform's law, on random histories. Each update runs twice from the same state and the same AWS, once under plain
// ignoreChanges. LAW_SEED, LAW_HISTORIES and LAW_UPDATES make a longer run.
import assert from "node:assert/strict";
import { useBed } from "../support/bed";
import { ASG, NODE_GROUP, SERVICE, urnOf } from "../support/programs";
import { cliIsAtLeast, describeIf } from "../support/tools";
import { programOf } from "../support/transform/declarations";
import { createDice, declarationOf, EDITS, EVENTS, randomGroup } from "../support/transform/random-histories";
import { assertNoSmaller, assertNoWorse, twinUpdates, update } from "../support/transform/twins";

const FIRST_SEED = Number(process.env.LAW_SEED ?? 1);
const HISTORIES = Number(process.env.LAW_HISTORIES ?? 1);
const UPDATES = Number(process.env.LAW_UPDATES ?? 8);
const GROUPS = 30;
const TYPES = { ng: NODE_GROUP, asg: ASG, service: SERVICE };

for (let seed = FIRST_SEED; seed < FIRST_SEED + HISTORIES; seed++) {
  // CLI 3.125 corrupts its own state in some of these histories.
  describeIf(cliIsAtLeast(249))(`the transform's law, with seed ${seed}`, () => {
    const bed = useBed();
    const dice = createDice(seed);
    const groups = Array.from({ length: GROUPS }, (_, i) => randomGroup(dice, `group-${i}`));
    const program = () => programOf(Object.fromEntries(groups.map((group) => [group.name, declarationOf(group)])));
    const stories = new Map(groups.map(({ name }) => [name, []]));
    const tally = { compared: 0, better: 0, replaced: 0, failed: 0, lowered: 0 };

    function moveOn(group) {
      const edits = [dice.pick(Object.keys(EDITS)), dice.pick(Object.keys(EDITS))];
      const event = bed.aws.of(group.name) ? dice.pick(Object.keys(EVENTS)) : "nothing";
      const former = { ...group, former: undefined };
      for (const edit of edits) EDITS[edit](group, dice);
      group.former = former;
      EVENTS[event](bed.aws, group.name, dice);
      if (dice.oneIn(8)) bed.aws.failingCreates.add(group.name);
      else if (dice.oneIn(12)) bed.aws.failingJoins.add(group.name);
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

    function compare(group, kept, plain) {
      const story = stories.get(group.name);
      if (!group.isMaxCut) {
        (group.isSizeEdited ? assertNoSmaller : assertNoWorse)(kept, plain, story.join("\n"));
        tally.lowered += Number(/no waiver allows/.test(kept.warning));
        tally.compared++;
        tally.better += Number(kept.lowest > plain.lowest || (plain.fails && !kept.fails));
        tally.replaced += Number(kept.isReplaced);
        tally.failed += Number(kept.fails);
      }
      story.push(`  -> ${JSON.stringify(kept)}`);
      const isStillOpen = kept.fails || kept.isSkipped || /not sent|checked again/.test(kept.warning);
      if (!isStillOpen) Object.assign(group, { isMaxCut: false, isSizeEdited: false });
    }

    before(() => update(bed, program()));

    it(`holds through ${UPDATES} updates of ${GROUPS} groups`, async function () {
      this.timeout(UPDATES * 60_000);
      for (let round = 0; round < UPDATES; round++) {
        bed.aws.failingCreates.clear();
        bed.aws.failingJoins.clear();
        bed.aws.failingUpdates.clear();
        if (dice.oneIn(5)) {
          await bed.pulumi(["refresh", "--yes", "--skip-preview"]);
          for (const story of stories.values()) story.push("pulumi refresh");
        }
        groups.forEach(moveOn);
        const flags = randomFlags();
        for (const story of stories.values()) story.push(`pulumi up ${flags.join(" ")}`);
        const { kept, plain } = await twinUpdates(bed, program(), flags);
        for (const group of groups) compare(group, kept.outcomes[group.name], plain.outcomes[group.name]);
        // Under --continue-on-error the CLI can delete a provider that a failed replacement still needs. No update runs after that.
        if (plain.output.includes("snapshot integrity failure")) break;
        // A failure that is no group's own would end the run early, and leave little to compare.
        const skipped = Object.values(kept.outcomes).filter(({ isSkipped }) => isSkipped);
        assert.ok(skipped.length < GROUPS / 4, kept.output);
      }
      console.log(`      ${JSON.stringify(tally)}`);
      for (const [what, count] of Object.entries(tally)) assert.ok(count > 0, `nothing was ${what}`);
    });
  });
}
