// Runs that the transform stops, since they would lower a group or lose a raise. Each printed way out is then taken.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { obey } from "../../support/commands";
import { hideCommandLine } from "../../support/hidden-flags";
import { cliIsAtLeast, itIf } from "../../support/tools";
import { asg, ng, programOf, secret, service } from "../../support/transform/declarations";
import { inNode } from "../../support/transform/in-node";
import { twinUpdates, update, written } from "../../support/transform/twins";

const REFRESH = ["--refresh"];

describe("the transform", () => {
  const bed = useBed();
  const deploy = (group, flags = []) => bed.deploy(inNode(programOf({ pool: group })), { flags });
  const sizes = () => ["min", "max", "desired"].map((size) => bed.aws.of("pool")[size]);

  async function stopped(group, flags = []) {
    const before = [bed.aws.of("pool").key, ...sizes()];
    const run = await update(bed, programOf({ pool: group }), flags);
    assert.notEqual(run.code, 0);
    assert.deepEqual([bed.aws.of("pool").key, ...sizes()], before);
    return run.said("pool");
  }

  afterEach(() => bed.deploy(() => undefined));

  const outgrown = {
    "a node group's new min": { make: ng, edit: { min: 2 } },
    "a node group's refresh": { make: ng, flags: REFRESH },
    "an ASG's refresh": { make: asg, flags: REFRESH },
    "a replacement": { make: ng, edit: { instanceTypes: ["m5.large"] } },
  };
  for (const [title, { make, edit, flags }] of Object.entries(outgrown)) {
    it(`stops ${title} above a max that was raised in AWS, until the max is raised or the group is lowered`, async () => {
      await deploy(make({ max: 30 }));
      bed.aws.scale("pool", 45, { max: 60 });
      const restore = bed.snapshot();
      const said = await stopped(make({ max: 30, ...edit }), flags);
      const [, max] = /runs 45, above its \S+ of 30.* Fix: raise \S+ to at least (\d+)/.exec(said);
      await deploy(make({ max: Number(max), ...edit }), flags);
      assert.deepEqual([bed.aws.lowest.get("pool"), bed.aws.of("pool").max], [45, 60]);

      restore();
      obey(bed.aws, "pool", said);
      await deploy(make({ max: 30, ...edit }), flags);
      assert.equal(bed.aws.size("pool"), 30);
    });
  }

  itIf(cliIsAtLeast(249))("stops a replacement that it cannot foresee, above such a max", async () => {
    await deploy(asg({ max: 30 }, { replacementTrigger: 1 }));
    bed.aws.scale("pool", 45, { max: 60 });
    assert.match(await stopped(asg({ max: 30 }, { replacementTrigger: 2 })), /Fix: raise maxSize to at least 60/);
  });

  it("stops the cut of a secret max, of which it has no record, and prints no secret", async () => {
    const named = (max) => ng({ nodeGroupName: secret("SECRET-name"), max: secret(max) });
    await deploy(named(4040));
    bed.aws.scale("pool", 2000);
    const said = await stopped(named(1717));
    assert.match(said, /above its \S+ of \[secret\]/);
    assert.doesNotMatch(said, /1717|4040|SECRET/);
  });

  it("stops a new max that would send a stale size which replaceOnChanges watches", async () => {
    const watched = (max) => ng({ max }, { replaceOnChanges: ["scalingConfig.desiredSize"] });
    await deploy(watched(40));
    bed.aws.scale("pool", 23);
    assert.match(await stopped(watched(50)), /Fix: run with --refresh/);
    await deploy(watched(50), REFRESH);
    assert.deepEqual(sizes(), [1, 50, 23]);
  });

  const raised = {
    "a node group": (desired) => ng({ max: 60, desired }),
    "an ASG": (desired) => asg({ max: 60, desired }),
    "a service that another stack scales": (desired) => service({ desired }, { ignoreChanges: ["desiredCount"] }),
  };
  for (const [title, make] of Object.entries(raised)) {
    it(`stops the second raise of ${title} to the size in the state, until the run refreshes`, async () => {
      await deploy(make(50));
      bed.aws.scale("pool", 55);
      await deploy(make(2));
      bed.aws.scale("pool", 12);
      assert.match(await stopped(make(50)), /already says 50.* Fix: run with --refresh/);
      await deploy(make(50), REFRESH);
      assert.equal(bed.aws.size("pool"), 50);
    });
  }

  it("stops a raise that would delete the group, until replaceOnChanges lets go of the size", async () => {
    const opts = { replaceOnChanges: ["desiredCapacity"], deleteBeforeReplace: true };
    await deploy(asg({}, opts));
    assert.match(await stopped(asg({ desired: 9 }, opts)), /Fix: take the size out of replaceOnChanges/);
    await deploy(asg({ desired: 9 }, { deleteBeforeReplace: true }));
    assert.deepEqual([bed.aws.lowest.get("pool"), bed.aws.size("pool")], [2, 9]);
  });

  it("fails the raise of a group that is gone, until the run refreshes", async () => {
    await deploy(asg());
    bed.aws.deleteInConsole("pool");
    const run = await update(bed, programOf({ pool: asg({ desired: 9 }) }));
    assert.notEqual(run.code, 0);
    assert.match(run.said("pool"), /is not in AWS.* Fix: run with --refresh/);
    await deploy(asg({ desired: 9 }), REFRESH);
    assert.equal(bed.aws.size("pool"), 9);
  });

  it("keeps a node group that ignores scalingConfig.*, whose state has another min than its program", async () => {
    const labelled = (edit) => ng({ desired: 1, labels: { edit } }, { ignoreChanges: ["scalingConfig.*"] });
    await deploy(labelled("a"));
    bed.aws.scale("pool", 5, { min: 3 });
    await deploy(labelled("b"));
    bed.aws.scale("pool", 40);
    const { kept, plain } = await twinUpdates(bed, programOf({ pool: labelled("c") }));
    assert.deepEqual([plain.outcomes.pool.ends, succeeded(kept).outcomes.pool.ends], [5, 40]);
  });

  it("writes nothing to an ASG that ignores *, and drops its unit and its name", async () => {
    const frozen = (props) => asg(props, { ignoreChanges: ["*"] });
    await deploy(frozen({ name: "one", desiredCapacityType: "units" }));
    bed.aws.scale("pool", 23);
    assert.deepEqual(written(await deploy(frozen({ name: "two" }))), []);
  });
});

describe("the transform, where it cannot see the flags", () => {
  const bed = useBed();
  hideCommandLine(bed);

  it("stops a run whose refresh would lower a group to the program's max, and goes on with the fix", async () => {
    const program = (max) => programOf({ pool: asg({ max }) });
    await bed.deploy(inNode(program(30)));
    bed.aws.scale("pool", 45, { max: 60 });
    const run = await update(bed, program(30), REFRESH);
    assert.match(run.said("pool"), /would lower it to that if it refreshes.* Fix: raise maxSize to at least 60/);
    assert.notEqual(run.code, 0);
    succeeded(await update(bed, program(60), REFRESH));
    assert.equal(bed.aws.lowest.get("pool"), 45);
  });
});
