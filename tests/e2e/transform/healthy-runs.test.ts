// A stop in the middle of an update can itself be an outage, so the transform makes none without a cause.
// BUSY_UPDATES sets how many busy updates the last test runs.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { asg, nodeGroup, resource, under } from "../../support/programs";

const BUSY_UPDATES = Number(process.env.BUSY_UPDATES ?? 1);
const numbered = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);

describe("the transform, on a backend that is written after every step", () => {
  const bed = useBed();
  const stored = numbered("stored", 20);

  function program({ added = [], max = 30, edit = "", firstMax = max } = {}) {
    return () => {
      keepLiveSize();
      for (const name of numbered("bucket", edit ? 30 : 0)) resource("aws:s3/bucket:Bucket", name, { tags: { edit } });
      const inTeam = under("shop:index:Team", "team");
      for (const name of added) nodeGroup(name, { labels: { name } }, inTeam);
      asg("first", { max: firstMax }, inTeam);
      for (const name of stored) nodeGroup(name, { max }, inTeam);
    };
  }

  /** Runs with a script in the way of each export, in which $n is the export's number. */
  async function upWithExports(script, options, declare = program(options)) {
    bed.write("exports", "");
    const env = bed.interceptCli(`echo >> ${bed.dir}/exports; n=$(wc -l < ${bed.dir}/exports); ${script}`);
    const run = await bed.up(declare, { pack: null, env });
    return { ...run, exports: bed.read("exports").length };
  }

  let restore;
  before(async () => {
    await bed.deploy(program());
    for (const name of ["first", ...stored]) bed.aws.scale(name, 23);
    restore = bed.snapshot();
  });
  beforeEach(() => restore());

  it("adds twelve groups to a deployed component with one export, so that no later one can fail", async () => {
    const run = await upWithExports('[ "$n" -gt 1 ] && exit 1', { added: numbered("new", 12) });
    assert.deepEqual([succeeded(run).exports, bed.aws.size("new-11")], [1, 2]);
  });

  it("tries an export again that has met the update's own write", async () => {
    const run = await upWithExports('[ "$n" -le 3 ] && echo EOF >&2 && exit 1', { max: 40 });
    assert.deepEqual([succeeded(run).exports, bed.aws.lowest.get("stored-0")], [4, 23]);
  });

  it("stops for a group that comes before the call with no further export, in which time it could be updated", async () => {
    // A stop would export again to see whether a group with a dependency has been deleted.
    const early = () => nodeGroup("early", { labels: { bucket: resource("aws:s3/bucket:Bucket", "logs", {}).id } });
    await bed.deploy(() => [program()(), early()]);
    const run = await upWithExports("", undefined, () => [early(), program()()]);
    assert.match(run.output, /after the program has declared "early"/);
    assert.deepEqual([run.code !== 0, run.exports], [true, 1]);
  });

  it("prints only the true stop, though that cancels the reads of other groups", async () => {
    bed.aws.scale("first", 45, { max: 60 });
    bed.aws.stall = (action, { name }) => action === "describe" && !name.startsWith("first") && sleep(1500);
    const stopped = bed.up(program({ max: 40, firstMax: 35 }), { pack: null });
    const run = await stopped.finally(() => (bed.aws.stall = undefined));
    assert.match(run.said("first"), /That stops the run. Fix: raise maxSize to at least 60 \(its max in AWS\)/);
    assert.doesNotMatch(run.output, /could not read/);
  });

  it(`goes through ${BUSY_UPDATES} busy updates beside the pack`, async function () {
    this.timeout(BUSY_UPDATES * 120_000);
    for (let round = 1; round <= BUSY_UPDATES; round++) {
      const edited = program({ added: numbered("new", (round % 2) * 12), max: 30 + round, edit: `${round}` });
      // The pack would rightly block the removal of groups that have nodes.
      for (const name of numbered("new", 12)) if (bed.aws.of(name)) bed.aws.scale(name, 0, { min: 0 });
      succeeded(await bed.up(edited));
      assert.deepEqual([bed.aws.of("stored-19").max, bed.aws.lowest.get("stored-19")], [30 + round, 23]);
    }
  });
});
