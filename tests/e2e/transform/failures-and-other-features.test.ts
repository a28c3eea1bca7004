// keepLiveSize() when AWS, the state or an update fails, and beside the rest of Pulumi.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { keepLiveSize } from "../../../transform";
import { Bed, succeeded } from "../../support/bed";
import { ASG, ignoreSize, nodeGroup, POLICY, urnOf } from "../../support/programs";
import { cliIsAtLeast, isStandInProvider, itIf } from "../../support/tools";
import { asg, ng, outputOf, programOf, role } from "../../support/transform/declarations";
import { inNode } from "../../support/transform/in-node";
import { written } from "../../support/transform/twins";

const config = { all: "mandatory" };
const noPack = { pack: null };
const large = { instanceTypes: ["m5.large"] };
const onCurrentCli = itIf(cliIsAtLeast(249));
const onBridge = itIf(!isStandInProvider && cliIsAtLeast(249));

describe("keepLiveSize()", () => {
  const base = { pool: ng(), named: ng({ nodeGroupName: "named" }), web: asg({}, { replacementTrigger: 1 }) };
  const program = (edits = {}, options = {}) => inNode(programOf({ ...base, ...edits }, options));
  const groups = () => [...bed.aws.groups.values()].map(({ key, min, max, desired }) => [key, min, max, desired]);
  const bed = new Bed();
  let restore, untouched;

  before(async () => {
    await bed.start();
    await bed.deploy(program());
    for (const name of Object.keys(base)) bed.aws.scale(name, 23);
    restore = bed.snapshot();
    untouched = groups();
  });
  beforeEach(() => {
    restore();
    Object.assign(bed.aws, { describeFails: false, stall: undefined, failingUpdates: new Set() });
    for (const name of Object.keys(base)) bed.aws.scale(name, 23);
  });
  after(() => bed.stop());

  it("leaves the pack to block a max below the live size, and a replacement that deletes first", async () => {
    const edits = { pool: ng({ max: 10 }), web: asg({ max: 10 }), named: ng({ nodeGroupName: "named", ...large }) };
    const run = await bed.preview(program(edits), { config });
    assert.match(
      run.about("pool"),
      /23 nodes to 10.\n.*maxSize to 10.*\nFix: raise scalingConfig.maxSize to at least 23\. See/,
    );
    assert.match(run.about("web"), /from 23 nodes to 10[^]*Fix: raise maxSize to at least 23\. See/);
    assert.match(run.about("named"), /23 nodes to 0[^]*Fix: remove the explicit nodeGroupName so that .* first\. See/);
  });

  describe("when AWS cannot be read", () => {
    beforeEach(() => (bed.aws.describeFails = true));

    const needs = {
      "a bounds edit": [{ pool: ng({ max: 50 }) }, /"pool" is left as it is. The edit to its min or max/],
      "a size edit": [
        { pool: ng({ desired: 9 }) },
        /"pool" is left as it is. The edit to its scalingConfig.desiredSize/,
      ],
      "a replacement that deletes first": [
        { named: ng({ nodeGroupName: "named", ...large }) },
        /"named" is left as it is. Its replacement/,
      ],
      "--replace": [{}, /Auto Scaling group "web" is left as it is/, ["--replace", urnOf(ASG, "web")]],
      "a replacement that it cannot foresee": [{ web: asg({}, { replacementTrigger: 2 }) }, /Group \(web\)/, [], 249],
    };
    for (const [title, [edits, says, flags, since = 0]] of Object.entries(needs)) {
      itIf(cliIsAtLeast(since))(`stops ${title}, and deletes nothing`, async () => {
        const run = await bed.up(program(edits), { ...noPack, flags });
        assert.notEqual(run.code, 0);
        assert.match(run.output, says);
        assert.match(/(error|warning): .*/.exec(run.output.split("Diagnostics:")[1])[0], /capacity-guard: /);
        assert.match(run.output, /While AWS stays unreadable: list "\w+" under except/);
        assert.doesNotMatch(run.output, /SECRET/);
        assert.deepEqual(groups(), untouched);
      });
    }

    it("says why it stops a group that the program has logged against", async () => {
      // A refused group never gets its URN, and the SDK's queue would hold up every later program in this process.
      const { promise: released, resolve: release } = deferred();
      const logging = () => {
        keepLiveSize();
        const { urn } = nodeGroup("pool", { max: 50 });
        void pulumi.log.info("declared", { urn: { promise: () => Promise.race([urn.promise(), released]) } });
      };
      const run = await bed.preview(logging, noPack);
      release("");
      assert.match(run.output, /Node group "pool" is left as it is/);
    });

    it("gets a stopped edit through in the way that its message gives, with the pack on", async () => {
      const way = program({ pool: ng({ max: 50, desired: 23 }) }, { keep: { except: ["pool"] } });
      const blocked = await bed.preview(way, { config });
      const offered = blocked.findings.map(({ message }) => JSON.parse(message.split("\n").at(-1)));
      const waivers = offered.map(({ policy, ...waiver }) => [policy, { waivers: [{ ...waiver, reason: "outage" }] }]);
      succeeded(await bed.previewAndUp(way, { config: { ...config, ...Object.fromEntries(waivers) } }));
      assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [50, 23]);
    });

    it("lets a harmless edit through, and an edit of the bounds under --refresh", async () => {
      const run = succeeded(await bed.up(program({ pool: ng({ labels: { a: "b" } }) }), { config }));
      assert.equal(written(run).length, 1);
      assert.deepEqual(groups(), untouched);
      succeeded(await bed.up(program({ pool: ng({ max: 50 }) }), { config, flags: ["--refresh"] }));
      assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [50, 23]);
    });

    onCurrentCli("prints nothing under destroy --run-program", async () => {
      const destroy = ["destroy", "--run-program", "--yes"];
      const run = succeeded(await bed.run(destroy, program({ pool: ng({ max: 50 }) }), noPack));
      assert.doesNotMatch(run.output, /capacity-guard:|keepLiveSize/);
      assert.deepEqual(groups(), []);
    });

    it("brings back a group that the same update has deleted ahead of its role", async () => {
      const withRole = (name) => program({ own: ng({ nodeRoleArn: outputOf(role({ name }), "arn") }) });
      await bed.deploy(withRole("one"));
      succeeded(await bed.up(withRole("two"), noPack));
      assert.equal(bed.aws.size("own"), 2);
    });
  });

  onBridge("goes on after 60 s when AWS never answers, for any number of groups", async () => {
    const many = (props) => Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`many-${i}`, ng(props)]));
    await bed.deploy(program(many()));
    // The engine does not exit while its provider has a call out, so AWS answers once every update is through.
    const allUpdated = deferred();
    const calls = { describe: 0, update: 0 };
    bed.aws.stall = (action) => {
      calls[action]++;
      if (calls.update === 40) allUpdated.resolve();
      return action === "describe" && allUpdated.promise;
    };
    const run = succeeded(await bed.up(program(many({ labels: { a: "b" } })), noPack));
    assert.match(run.output, /"many-0": .* got no answer in 60 s/);
    assert.equal(written(run).length, 40);
    // Those that waited behind the first calls gave up with them.
    assert.ok(calls.describe <= 16, `${calls.describe} calls`);
  });

  onBridge("waits for a provider that takes 25 s over its first answer, as one that starts slowly does", async () => {
    let start;
    bed.aws.stall = (action) => action === "describe" && (start ??= sleep(25_000));
    succeeded(await bed.up(program({ pool: ng({ max: 50 }) }), noPack));
    assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [50, 23]);
  });

  onBridge("gives up on one slow read alone, though others wait their turn", async () => {
    const names = Array.from({ length: 150 }, (_, i) => `many-${i}`);
    const many = (props) => Object.fromEntries(names.map((name) => [name, asg({ name, ...props })]));
    await bed.deploy(program(many()));
    const asked = [];
    bed.aws.stall = (action, { name }) => {
      if (action !== "describe") return undefined;
      asked.push(name);
      // The 20th call goes out once the provider has answered, so its limit is 20 s and not 60 s.
      return sleep(name === asked[19] ? 25_000 : 3000);
    };
    const run = succeeded(await bed.preview(program(many({ defaultCooldown: 1 })), noPack));
    assert.equal(new Set(run.output.match(/"[\w-]+"(?=: .* got no answer)/g)).size, 1);
  });

  it("applies an edit after the program has blocked its event loop for over 20 s", async () => {
    const edited = program({ pool: ng({ desired: 30 }) });
    let isBuilt = false;
    // The build comes while AWS is asked. In keep-live-size-hosts, it comes while the state is exported.
    const build = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 21_000);
    bed.aws.stall = (action) => {
      if (action === "describe" && !isBuilt) isBuilt = Boolean(build());
    };
    const run = succeeded(await bed.up(edited, noPack));
    assert.deepEqual([bed.aws.size("pool"), run.warnings], [30, []]);
  });

  it("does not lower a group whose failed raise is reverted and refreshed", async () => {
    bed.aws.failingUpdates.add("pool");
    assert.notEqual((await bed.up(program({ pool: ng({ desired: 30 }) }), noPack)).code, 0);
    bed.aws.failingUpdates.clear();
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    succeeded(await bed.up(program(), noPack));
    assert.equal(bed.aws.lowest.get("pool"), 23);
  });

  it("stops a run in which a deployed group comes before the call, and names the group", async () => {
    const late = (except) => () => {
      nodeGroup("pool", { max: 40 }, ignoreSize);
      nodeGroup("fresh", {}, ignoreSize);
      keepLiveSize({ except });
    };
    const stopped = await bed.preview(late([]), noPack);
    assert.match(stopped.output, /error: capacity-guard: .* after the program has declared "pool"/);
    assert.notEqual(stopped.code, 0);
    assert.match(succeeded(await bed.preview(late(["pool"]), noPack)).warnings.join(), /has declared "fresh"/);
  });

  onBridge("brings back a named group whose create was interrupted", async () => {
    const replacing = program({ named: ng({ nodeGroupName: "named", ...large }) });
    let cli;
    bed.aws.stall = (action) => action === "create" && cli.kill("SIGINT") && secondInterrupt(cli);
    await bed.up(replacing, { ...noPack, onStart: (child) => (cli = child) });
    assert.equal(bed.aws.size("named"), undefined);
    bed.aws.stall = undefined;
    rmSync(join(bed.dir, ".pulumi/locks"), { recursive: true, force: true });
    succeeded(await bed.previewAndUp(replacing, { config }));
    assert.equal(bed.aws.size("named"), 2);
  });

  it("applies a raised size and a cut max again after the update that had them failed", async () => {
    const edited = program({ pool: ng({ desired: 30 }), named: ng({ nodeGroupName: "named", max: 10 }) });
    const { update } = bed.aws;
    bed.aws.update = () => assert.fail("Throttling");
    const failed = await bed
      .up(edited, { ...noPack, flags: ["--continue-on-error"] })
      .finally(() => (bed.aws.update = update));
    assert.notEqual(failed.code, 0);
    succeeded(await bed.up(edited, noPack));
    assert.deepEqual([bed.aws.size("pool"), bed.aws.size("named")], [30, 10]);
  });

  it("keeps an edit for later when --target leaves its group out", async () => {
    const edited = program({ pool: ng({ desired: 30 }) });
    succeeded(await bed.up(edited, { ...noPack, flags: ["--target", urnOf(ASG, "web")] }));
    assert.equal(bed.aws.size("pool"), 23);
    succeeded(await bed.up(edited, noPack));
    assert.equal(bed.aws.size("pool"), 30);
  });

  it("writes nothing to a state that has only the first release's mark", async () => {
    const state = await bed.state();
    for (const resource of state.deployment.resources) {
      resource.ignoreChanges &&= resource.ignoreChanges.filter((entry) => !/_\d+$/.test(entry));
    }
    assert.match(JSON.stringify(state), /"ignoreChanges":\["scalingConfig.desiredSize","capacityGuardKeepsLiveSize"\]/);
    await bed.setState(state);
    const run = succeeded(await bed.up(program(), { config }));
    assert.deepEqual(written(run), []);
    assert.match(JSON.stringify(await bed.state()), /"capacityGuardKeepsLiveSize","capacityGuardDesired_2"/);
  });

  it("stops the run when the export fails, so that its record and the edit outlast that", async () => {
    const edited = program({ pool: ng({ desired: 30 }) });
    const { deployment } = await bed.state();
    const failed = await bed.up(edited, { ...noPack, env: bed.interceptCli("exit 1") });
    assert.match(/error: .*/.exec(failed.output.split("Diagnostics:")[1])[0], /could not read the stack's state/);
    const recordsIn = ({ resources }) => resources.flatMap(({ ignoreChanges = [] }) => ignoreChanges).sort();
    assert.deepEqual([groups(), recordsIn((await bed.state()).deployment)], [untouched, recordsIn(deployment)]);
    succeeded(await bed.up(edited, noPack));
    assert.equal(bed.aws.size("pool"), 30);
  });

  it("scales a group down that is listed under except and waived, and warns of a pattern that matches nothing", async () => {
    const waivers = [{ resource: "pool", reason: "quiet season", expires: "2999-01-01", allowDownTo: 5, from: 23 }];
    const edits = { pool: ng({ max: 50, desired: 5 }), batch: asg() };
    const excepting = program(edits, { keep: { except: ["po*", "batch", "wbe"] } });
    const run = succeeded(await bed.up(excepting, { config: { all: "disabled", [POLICY]: { waivers } } }));
    assert.deepEqual([bed.aws.size("pool"), bed.aws.size("named")], [5, 23]);
    assert.match(run.output, /"wbe", which matches no (deployed )?group/);
    assert.doesNotMatch(run.output, /"po\*", which|"batch", which matches no group/);
  });

  onCurrentCli("fits a saved plan, unless the plan sends a size that has moved since", async () => {
    const env = { PULUMI_EXPERIMENTAL: "true" };
    const planned = async (edits, live) => {
      succeeded(await bed.preview(program(edits), { ...noPack, env, flags: ["--save-plan", "plan.json"] }));
      bed.aws.scale("pool", live);
      return bed.up(program(edits), { ...noPack, env, flags: ["--plan", "plan.json"] });
    };
    succeeded(await planned({ pool: ng({ labels: { a: "b" } }) }, 25));
    assert.match((await planned({ pool: ng({ max: 50 }) }, 27)).output, /violates plan/);
    assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [40, 27]);
    succeeded(await planned({ pool: ng({ max: 50 }) }, 27));
  });

  it("keeps to a saved plan in which a refresh finds the group gone", async () => {
    const options = { ...noPack, env: { PULUMI_EXPERIMENTAL: "true" } };
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    bed.aws.deleteInConsole("pool");
    succeeded(await bed.preview(program(), { ...options, flags: ["--refresh", "--save-plan", "plan.json"] }));
    succeeded(await bed.up(program(), { ...options, flags: ["--refresh", "--plan", "plan.json"] }));
    assert.equal(bed.aws.size("pool"), 2);
  });

  onCurrentCli("keeps to the plan of up --strict, in which a refresh finds the group gone", async () => {
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    bed.aws.deleteInConsole("pool");
    const options = { ...noPack, env: { PULUMI_EXPERIMENTAL: "true" }, flags: ["--refresh", "--strict"] };
    succeeded(await bed.previewAndUp(program(), options));
    assert.equal(bed.aws.size("pool"), 2);
  });

  for (const notFound of ["Your query did not return any results", "service with name web in cluster main not found"]) {
    it(`takes a group for gone when an older provider says: ${notFound}`, async () => {
      bed.aws.deleteInConsole("web");
      bed.aws.notFound = notFound;
      const run = await bed.preview(program(), noPack).finally(() => (bed.aws.notFound = "couldn't find resource"));
      assert.equal(succeeded(run).said("web"), "");
    });
  }

  it("leaves a group armed once the call is removed, which the pack blocks", async () => {
    succeeded(await bed.up(program({ pool: ng({ labels: { a: "b" } }) }), { config }));
    const removed = program({ pool: ng({ labels: { a: "b" } }) }, { keep: null });
    assert.match((await bed.preview(removed, { config })).about("pool"), /from 23 nodes to 2/);
    await bed.deploy(removed);
    assert.equal(bed.aws.size("pool"), 2);
  });
});

function deferred() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}

/** The CLI ends at once on a second Ctrl-C. The call that is held back never goes on. */
function secondInterrupt(cli) {
  cli.stdout.on("data", (text) => /cancelling/.test(text) && cli.kill("SIGINT"));
  return new Promise(() => undefined);
}
