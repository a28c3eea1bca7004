// A service with no autoscaler follows its program under the transform, and any other keeps its live count.
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { obey } from "../../support/commands";
import { SERVICE_POLICY, service as declareService } from "../../support/programs";
import { programOf, service, targetOf } from "../../support/transform/declarations";
import { inNode } from "../../support/transform/in-node";
import { update } from "../../support/transform/twins";

describe("a service whose program has said 3, under the transform", () => {
  const bed = useBed();
  const api = (props, opts) => service({ name: "api", desired: 3, ...props }, opts);
  const program = (resources) => inNode(programOf(resources));
  let restore;

  before(async () => {
    await bed.deploy(program({ api: api() }));
    restore = bed.snapshot();
  });
  beforeEach(() => {
    restore();
    bed.waive();
  });

  const histories = {
    "is lowered to 2": { live: 3, props: { desired: 2 }, ends: 2 },
    "is switched off": { live: 3, props: { desired: 0 }, ends: 0 },
    "was stopped by hand, and is refreshed": {
      live: 0,
      flags: ["--refresh"],
      ends: 3,
      says: /^[^\n]* runs 0, and this update sets it to the program's desiredCount of 3\.$/,
    },
    "was stopped by hand, and is not refreshed": { live: 0, ends: 0 },
    "is lowered and replaced": { live: 3, props: { desired: 1, launchType: "FARGATE" }, ends: 1 },
  };
  for (const [title, { live, props, flags, ends, says = /^$/ }] of Object.entries(histories)) {
    it(`ends as it does without the transform when it ${title}`, async () => {
      for (const keep of [null, {}]) {
        restore();
        bed.aws.scale("api", live);
        const run = succeeded(await update(bed, programOf({ api: api(props) }, { keep }), flags));
        assert.equal(bed.aws.size("api"), ends);
        assert.match(run.said("api"), keep ? says : /^$/);
      }
    });
  }

  it("is blocked before it falls, and goes through with the fix or with the waiver", async () => {
    const lowered = program({ api: api({ desired: 2 }) });
    const message = (await bed.previewAndUp(lowered)).about("api", SERVICE_POLICY);
    assert.match(message, /from 3 tasks to 2[^]*Fix: set desiredCount to 3\. See/);
    assert.equal(bed.aws.size("api"), 3);
    bed.waive({ ...JSON.parse(message.split("\n").at(-1)), reason: "quiet" });
    succeeded(await bed.previewAndUp(lowered));
    assert.equal(bed.aws.size("api"), 2);
  });

  it("is lowered by the run after one that has failed", async () => {
    bed.aws.failingUpdates.add("api");
    assert.notEqual((await update(bed, programOf({ api: api({ desired: 2 }) }))).code, 0);
    bed.aws.failingUpdates.clear();
    await bed.deploy(program({ api: api({ desired: 2 }) }));
    assert.equal(bed.aws.size("api"), 2);
  });

  it("says so when a later release starts it again", async () => {
    bed.aws.scale("api", 0);
    const release = async (taskDefinition) => (await bed.deploy(program({ api: api({ taskDefinition }) }))).said("api");
    assert.deepEqual([await release("app:2"), bed.aws.size("api")], ["", 0]);
    assert.match(await release("app:3"), /runs 0, and this update sets it to the program's desiredCount of 3/);
    assert.equal(bed.aws.size("api"), 3);
  });

  it("stops an edit that equals a stale count in the state, which the provider would not send", async () => {
    bed.aws.scale("api", 2);
    await bed.deploy(program({ api: api({ taskDefinition: "app:2" }) }));
    bed.aws.scale("api", 3);
    const lowered = program({ api: api({ desired: 2 }) });
    assert.match((await bed.up(lowered, { pack: null })).said("api"), /That stops the run. Fix: run with --refresh/);
    await bed.deploy(lowered, { flags: ["--refresh"] });
    assert.equal(bed.aws.size("api"), 2);
  });

  it("stops an edit of a count that its program did not set, until the count is ignored or the command is run", async () => {
    bed.aws.scale("api", 12);
    assert.match(succeeded(await bed.preview(program({ api: api() }))).said("api"), /runs 12, .* stays as it is/);
    const stopped = await bed.up(program({ api: api({ desired: 2 }) }), { pack: null });
    const said = stopped.said("api");
    assert.match(
      said,
      /runs 12, .* stops the run. Fix: if 2 is meant, run .* add "desiredCount" to the resource's ignoreChanges/,
    );
    assert.deepEqual([stopped.code !== 0, bed.aws.size("api")], [true, 12]);
    const restoreStopped = bed.snapshot();

    const ignoring = program({ api: api({ desired: 2 }, { ignoreChanges: ["desiredCount"] }) });
    succeeded(await bed.previewAndUp(ignoring));
    assert.equal(bed.aws.lowest.get("api"), 12);

    restoreStopped();
    obey(bed.aws, "api", said);
    const converged = succeeded(await bed.previewAndUp(program({ api: api({ desired: 2 }) })));
    assert.deepEqual([converged.warnings, bed.aws.size("api")], [[], 2]);
  });

  it("is treated as a node group is once it has a scalable target", async () => {
    const withTarget = (desired) => program({ api: api({ desired }), bounds: targetOf("api") });
    await bed.deploy(withTarget(3));
    assert.match(succeeded(await bed.previewAndUp(withTarget(2))).said("api"), /runs 3, and stays as it is/);
    bed.aws.scale("api", 1);
    succeeded(await bed.previewAndUp(withTarget(2), { flags: ["--refresh"] }));
    assert.equal(bed.aws.size("api"), 1);
  });
});

describe("a service that has grown before the call is added", () => {
  const bed = useBed();
  const program = (isKept, opts) => () => [isKept && keepLiveSize(), declareService("api", { count: 3 }, opts)];

  it("gets a warning, or a stop once a refresh has stored its count, and neither if it ignores that", async () => {
    await bed.deploy(program(false));
    bed.aws.scale("api", 9);
    assert.match(succeeded(await bed.preview(program(true))).said("api"), /stays as it is/);
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    assert.match((await bed.up(program(true))).said("api"), /stops the run/);
    const run = succeeded(await bed.up(program(true, { ignoreChanges: ["desiredCount"] })));
    assert.deepEqual([run.said("api"), bed.aws.lowest.get("api")], ["", 9]);
  });
});
