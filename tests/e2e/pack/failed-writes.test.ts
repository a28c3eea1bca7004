// Fails each write of each edit on each kind of group, and then recovers in each usual way. The truth is how much was
// running at each write of the recovery. FAILURES_ALL tries each case with every move of the autoscaler, and follows the
// fixes of both the preview and the update. Otherwise the cases take turns at those.
import assert from "node:assert/strict";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { obey } from "../../support/commands";
import {
  ALL_AT_ONCE,
  failingUpdate,
  firstProgramOf,
  killedUpdate,
  LOAD,
  programOf,
  replaced,
  urnOfGroup,
  watchLosses,
} from "../../support/failed-writes";
import { cliIsAtLeast, describeIf } from "../../support/tools";

const TRIES_ALL = Boolean(process.env.FAILURES_ALL);

const neverRuns = (aws, name) => aws.failingStarts.set(name, 0);
const runsPartly = (aws, name) => aws.failingStarts.set(name, 3);
const refusesCreate = (aws, name) => aws.failingCreates.add(name);
const added = (group) => ({ ...group, isAbsent: false });

/**
 * `edit` is the edit whose write fails, and `fail` makes it fail. `stage` says in which update of the set-up that is.
 * With `mayJoinLate`, a node group has a look-alike whose nodes all join afterwards. AWS shows the same of both.
 */
const FAILURES = {
  "create-refused": { edit: replaced, fail: refusesCreate },
  "never-runs": { edit: replaced, fail: neverRuns, mayJoinLate: true },
  "runs-partly": { edit: replaced, fail: runsPartly, mayJoinLate: true },
  "runs-late": { edit: replaced, fail: neverRuns, comesUp: true },
  "never-runs-twice": { edit: replaced, fail: neverRuns, stage: "twice", mayJoinLate: true },
  "delete-refused": { edit: replaced, fail: (aws, name) => aws.failingDeletes.add(name), stage: "deletion" },
  "update-refused": { edit: (group) => ({ ...group, max: 40 }), fail: (aws, name) => aws.failingUpdates.add(name) },
  "first-create-refused": { isNew: true, edit: added, fail: refusesCreate },
  "first-never-runs": { isNew: true, edit: added, fail: neverRuns, mayJoinLate: true },
  "launches-partly": { onlyKind: "ng", edit: replaced, fail: runsPartly, failsToLaunch: true },
  "first-never-launches": { onlyKind: "ng", isNew: true, edit: added, fail: neverRuns, failsToLaunch: true },
};
const KILLED = {
  killed: { edit: replaced, fail: neverRuns, stage: "killed" },
  "killed-runs-late": { edit: replaced, fail: neverRuns, comesUp: true, stage: "killed" },
};

const RECOVERIES = {
  retry: { program: ({ failed }) => failed },
  "refresh and retry": { program: ({ failed }) => failed, refreshes: true },
  revert: { program: ({ first }) => first },
  "correct the edit": { program: ({ failed }) => ({ ...failed, model: failed.model + 1 }) },
  "pass --replace": { program: ({ failed }) => failed, replaces: true },
};

const MOVES = [LOAD, 15, 8];
const SIZINGS = {
  ng: ["transform", "ignored"],
  asg: ["transform", "ignored", ...(TRIES_ALL ? ["fixed"] : [])],
  service: ["transform", "ignored", "fixed"],
};

function casesOf(failures) {
  const cases = [];
  for (const [row, [title, failure]] of Object.entries(failures).entries()) {
    const columns = Object.entries(SIZINGS).flatMap(([kind, sizings]) => sizings.map((sizing) => ({ kind, sizing })));
    for (const [column, { kind, sizing }] of columns.entries()) {
      if (failure.onlyKind && failure.onlyKind !== kind) continue;
      const someMoves = TRIES_ALL ? MOVES : [MOVES[(row + column) % MOVES.length]];
      for (const move of sizing === "fixed" ? [LOAD] : someMoves) {
        const name = `${title}-${kind}-${sizing}-${move}`;
        const names = kind === "ng" && failure.mayJoinLate ? [name, `${name}-joined`] : [name];
        for (const own of names) {
          const first = { ...firstProgramOf(own, kind, sizing), isAbsent: failure.isNew };
          cases.push({ ...failure, name: own, lookAlikes: names, joinsLate: own !== name, move, first, failed: first });
        }
      }
    }
  }
  return cases;
}

const ADVISORY = { all: "advisory" };
const messageIn = (run, name) => run.findings.find(({ message }) => message.includes(`"${name}"`))?.message ?? "";
const isUnseenStart = (message) =>
  /could not verify.*\nCause: it is being replaced, and only a preview shows/.test(message);

function recoveriesAfter(title, failures) {
  // Before CLI 3.249 a new node group starts at the state's size, whatever the program says.
  describeIf(cliIsAtLeast(249))(title, () => {
    const bed = useBed();
    const cases = casesOf(failures);
    const tally = {
      cases: cases.length,
      losses: 0,
      removedWithoutPreview: 0,
      likeALoss: 0,
      safe: 0,
      unseenWithoutPreview: 0,
      fixesFollowed: 0,
    };
    const programs = () => cases.map(({ failed }) => failed);
    let restore;

    /** Makes the edit of each case at these stages, and gives their names. */
    function edit(...stages) {
      const chosen = cases.filter(({ stage = "last" }) => stages.includes(stage));
      for (const entry of chosen) {
        entry.failed = entry.edit(entry.failed);
        entry.fail(bed.aws, entry.name);
      }
      return chosen.map(({ name }) => name);
    }

    async function failWrites() {
      for (const stages of [["deletion"], ["twice"], ["twice", "last"]]) {
        const owners = edit(...stages);
        if (owners.length > 0) await failingUpdate(bed, programOf(programs()), owners);
      }
      bed.aws.failingDeletes.clear();
      const owners = edit("killed");
      if (owners.length > 0) await killedUpdate(bed, programOf(programs()), owners);
    }

    before(async () => {
      await bed.deploy(programOf(programs()));
      const deployed = cases.filter(({ isNew }) => !isNew);
      for (const { name } of deployed) bed.aws.scale(name, LOAD);
      const losses = watchLosses(bed.aws, cases);
      await failWrites();
      assert.deepEqual(losses(), []);

      for (const { name, comesUp, joinsLate, failsToLaunch } of cases) {
        if (comesUp) bed.aws.comeUp(name);
        if (joinsLate) bed.aws.joinLate(name);
        if (failsToLaunch) bed.aws.of(name).failsToLaunch = true;
      }
      for (const { name, move } of deployed) bed.aws.allOf(name)[0].desired = move;
      restore = bed.snapshot();
    });
    after(() => console.log(`      ${JSON.stringify(tally)}`));

    /** Does what the fix in a message says, and gives the program and the flags that it leads to. */
    function follow(group, message, flags) {
      const [, fix] = /^Fix: (.*)/m.exec(message);
      const [, size] = /set \S+ to (\d+)/.exec(fix) ?? [];
      const corrects = fix.includes("correct or revert the edit");
      if (fix.includes("run with --refresh")) flags.add("--refresh");
      if (fix.includes("`aws ")) obey(bed.aws, group.name, fix);
      tally.fixesFollowed++;
      if (fix.includes("put the group back")) return added(group);
      return { ...group, desired: Number(size ?? group.desired), model: group.model + (corrects ? 10 : 0) };
    }

    for (const [turn, [recovery, { program, refreshes, replaces }]] of Object.entries(RECOVERIES).entries()) {
      it(`${recovery}: each loss is blocked, all else passes, and the first fix ends each block`, async () => {
        restore();
        if (refreshes)
          succeeded(
            await bed.pulumi(["refresh", "--yes", "--skip-preview", "--clear-pending-creates"], ONE_CHECKPOINT),
          );
        const toStart = bed.snapshot();
        const groups = cases.map(program);
        // The CLI rejects the URN of a group whose first create was refused.
        const forced = replaces ? groups.filter(({ name }) => bed.aws.of(name)) : [];
        const flags = [...ALL_AT_ONCE, ...forced.flatMap((group) => ["--replace", urnOfGroup(group)])];
        const options = { flags, env: ONE_CHECKPOINT };

        const preview = succeeded(await bed.preview(programOf(groups), { ...options, config: ADVISORY }));
        const lossesSoFar = watchLosses(bed.aws, groups);
        const update = succeeded(await bed.up(programOf(groups), { ...options, config: ADVISORY }));
        const losses = lossesSoFar();

        const namedAsDeleted = update.output.match(/The update has deleted: .*/g)?.join() ?? "";
        const wrong = [];
        for (const { name, lookAlikes } of cases) {
          const mayLose = lookAlikes.some((lookAlike) => losses.includes(lookAlike));
          const inPreview = messageIn(preview, name);
          const inUpdate = messageIn(update, name);
          if (Boolean(inPreview) !== mayLose) wrong.push(`preview of ${name}: ${inPreview}`);
          // The engine shows an update no removal, so the pack can only name the group afterwards.
          const isNamedTooLate = mayLose && namedAsDeleted.includes(`"${name}"`);
          const isRight = Boolean(inUpdate) === mayLose || isUnseenStart(inUpdate) || isNamedTooLate;
          if (!isRight) wrong.push(`update of ${name}: ${inUpdate}`);

          if (losses.includes(name)) tally.losses++;
          else tally[mayLose ? "likeALoss" : "safe"]++;
          tally.removedWithoutPreview += Number(isNamedTooLate && losses.includes(name));
          tally.unseenWithoutPreview += Number(!mayLose && isUnseenStart(inUpdate));
        }
        assert.deepEqual(wrong, []);

        for (const blocked of TRIES_ALL ? [preview, update] : [turn % 2 ? preview : update]) {
          toStart();
          const moreFlags = new Set();
          const fixed = groups.map((group) => {
            // The fix for an unseen start is a preview, and that gives any step which is left.
            const needsPreview = group.isAbsent || /only a preview shows/.test(messageIn(blocked, group.name));
            const message = messageIn(needsPreview ? preview : blocked, group.name);
            return message ? follow(group, message, moreFlags) : group;
          });
          const lossesAfterFix = watchLosses(bed.aws, groups);
          succeeded(await bed.previewAndUp(programOf(fixed), { ...options, flags: [...flags, ...moreFlags] }));
          assert.deepEqual(lossesAfterFix(), []);
        }
      });
    }
  });
}

recoveriesAfter("after a write has failed", FAILURES);
recoveriesAfter("after the CLI was killed during a create", KILLED);
