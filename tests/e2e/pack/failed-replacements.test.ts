// A group runs 12, and its replacement has failed. These runs have the pack at its defaults, so a block has to come in time.
// failed-writes.test.ts has the whole table of failures and recoveries.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { obey } from "../../support/commands";
import {
  failingUpdate,
  firstProgramOf,
  LOAD,
  programOf,
  replaced,
  urnOfGroup,
  watchLosses,
} from "../../support/failed-writes";
import { blockIn, sectionsOf } from "../../support/pages";
import { asg, ignoreCapacity, resource, service, under } from "../../support/programs";
import { template } from "../../support/eks-fixtures";
import { cliIsAtLeast, describeIf, itIf } from "../../support/tools";

const messageOn = (run, name) => run.findings.find((finding) => finding.name === name)?.message ?? "";

/** Deploys these groups at 12, and fails their replacements. Each test of the enclosing `describe` starts from there. */
function afterFailure(bed, first, failed = first.map(replaced)) {
  const names = first.map(({ name }) => name);
  const starts = {};
  before(async () => {
    await bed.deploy(programOf(first));
    for (const name of names) bed.aws.scale(name, LOAD);
    starts.healthy = bed.snapshot();
    for (const name of names) bed.aws.failingStarts.set(name, 0);
    await failingUpdate(bed, programOf(failed), names);
    starts.failed = bed.snapshot();
  });
  beforeEach(() => starts.failed());

  /** Asserts that a run ends with that exit status, and loses nothing. */
  async function without(status, run) {
    const losses = watchLosses(bed.aws, first);
    const result = await run();
    assert.deepEqual([result.code === 0 ? "passes" : "fails", losses()], [status, []], result.output);
    return result;
  }
  return {
    first,
    failed,
    names,
    starts,
    passes: (run) => without("passes", run),
    fails: (run) => without("fails", run),
  };
}

describe("after a failed replacement under the transform", () => {
  const bed = useBed();
  const kinds = { workers: "ng", spot: "asg", api: "service" };
  const groups = Object.entries(kinds).map(([name, kind]) => firstProgramOf(name, kind, "transform"));
  const { first, failed, names, starts, passes, fails } = afterFailure(bed, groups);
  const corrected = failed.map(replaced);
  const sizes = () => names.map((name) => bed.aws.allOf(name).map(({ desired }) => desired));
  const each = (size) => names.map(() => [size]);

  it("the job that is run again deletes each old group without the pack, and is blocked before that with it", async () => {
    for (const group of failed) {
      const run = await fails(() => bed.up(programOf(failed), { flags: ["--target", urnOfGroup(group)] }));
      assert.match(messageOn(run, group.name), /would shrink from 12 \w+ to 0/);
    }
    await bed.deploy(programOf(failed));
    assert.deepEqual(
      names.map((name) => bed.aws.runs(name)),
      [0, 0, 0],
    );
  });

  it("a preview says what the new group runs, and offers no drain, also after a refresh", async () => {
    bed.aws.of("api").runsAtMost = 3;
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    const run = await fails(() => bed.previewAndUp(programOf(failed)));
    assert.match(messageOn(run, "workers"), /EKS reports that the new group has failed/);
    assert.match(messageOn(run, "spot"), /The new group runs 0 of its 12 nodes/);
    assert.match(messageOn(run, "api"), /from 12 tasks to 3[^]*The new service runs 3 of its 12 tasks/);
    assert.doesNotMatch(run.output, /drain it|`aws /);
    assert.match(run.output, /checked 2 groups: 2 shrinks/);
  });

  itIf(cliIsAtLeast(249))("the runbook leads to one group of the old size, through one more failure", async () => {
    const blocked = await fails(() => bed.previewAndUp(programOf(failed)));
    const page = blockIn(sectionsOf("runbooks.md").get("a-replacement-has-failed"), "text").trim();
    assert.ok(messageOn(blocked, "workers").includes(`${page} See docs/runbooks.md#a-replacement-has-failed`));

    for (const name of names) bed.aws.failingStarts.set(name, 0);
    const again = await fails(() => failingUpdate(bed, programOf(corrected), names, {}));
    assert.deepEqual(again.findings, []);
    const flags = corrected.flatMap((group) => ["--replace", urnOfGroup(group)]);
    await passes(() => bed.previewAndUp(programOf(corrected), { flags }));
    assert.deepEqual(sizes(), each(LOAD));
  });

  for (const size of [5, 20]) {
    itIf(cliIsAtLeast(249))(
      `a revert starts at the ${size} that the old group now runs, and not at the failed one's size`,
      async () => {
        bed.aws.of("workers").failsToLaunch = true;
        for (const name of names) bed.aws.allOf(name)[0].desired = size;
        await passes(() => bed.up(programOf(first)));
        assert.deepEqual(sizes(), each(size));
      },
    );
  }

  itIf(cliIsAtLeast(249))("a revert keeps the nodes that have joined late, of which EKS says nothing", async () => {
    bed.aws.joinLate("workers");
    bed.aws.allOf("workers")[0].desired = 5;
    await passes(() => bed.up(programOf(first), { pack: null }));
    assert.equal(bed.aws.runs("workers"), LOAD);
  });

  itIf(cliIsAtLeast(249))(
    "a failed node group's instances do not lower the size to which the old one is growing",
    async () => {
      const growing = { desired: 20, runsAtMost: 10, failsToLaunch: true, eksStatus: "ACTIVE" };
      Object.assign(bed.aws.allOf("workers")[0], growing);
      const withoutTransform = corrected.map((group) => ({ ...group, sizing: "ignored", desired: LOAD }));
      assert.match(messageOn(await bed.preview(programOf(withoutTransform)), "workers"), /from 20 nodes to 12/);
      await passes(() => bed.up(programOf(corrected)));
      assert.deepEqual(sizes(), [[20], [LOAD], [LOAD]]);
    },
  );

  it("a larger new group that runs nothing does not take over from an old one whose instances are starting", async () => {
    const [old, newest] = bed.aws.allOf("spot");
    old.instanceState = { LifecycleState: "Pending" };
    newest.desired = LOAD + 1;
    const run = await fails(() => bed.up(programOf(failed), { flags: ["--target", urnOfGroup(failed[1])] }));
    assert.match(messageOn(run, "spot"), /would shrink from 12 nodes to 0/);
  });

  it("a new group that has come up is too small once the old one has grown, and the printed command grows it", async () => {
    for (const name of names) {
      bed.aws.comeUp(name);
      bed.aws.allOf(name)[0].desired = 20;
    }
    const run = await fails(() => bed.preview(programOf(failed)));
    for (const name of names) obey(bed.aws, name, messageOn(run, name));
    await passes(() => bed.up(programOf(failed)));
    assert.deepEqual(sizes(), each(20));
  });

  it("a new group that was deleted in the console takes over nothing, and comes back at the old one's size", async () => {
    for (const name of names) bed.aws.deleteInConsole(name);
    const run = await fails(() => bed.preview(programOf(failed)));
    for (const name of names) assert.match(messageOn(run, name), /to 0[^]*AWS no longer has the new/);

    const deleted = bed.snapshot();
    await passes(() => bed.previewAndUp(programOf(failed), { flags: ["--refresh"] }));
    assert.deepEqual(sizes(), each(LOAD));

    deleted();
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    const withoutTransform = programOf(failed.map((group) => ({ ...group, sizing: "ignored" })));
    const unsized = await fails(() => bed.up(withoutTransform));
    assert.match(unsized.output, /would shrink from 12 \w+ to 2.*\n.*\(an unfinished replacement\)/);
    await passes(() => bed.up(programOf(failed)));
    assert.deepEqual(sizes(), each(LOAD));
  });

  it("a removal or a rename is held against the old group", async () => {
    const run = await fails(() => bed.preview(programOf([])));
    for (const name of names) assert.match(run.output, new RegExp(`"${name}" is gone .* with its 12 `));
    const renamed = { ...failed[0], name: "next", label: "workers" };
    const update = await fails(() =>
      bed.up(programOf([renamed, ...failed.slice(1)]), { flags: ["--target", "**:NodeGroup::*"] }),
    );
    assert.match(update.output, /"workers" may be gone from the program, and would then be deleted with its 12 nodes/);
  });

  it("the retry is blocked while EKS cannot say whether the nodes have joined", async () => {
    for (const name of names) bed.aws.comeUp(name);
    bed.aws.fault = ({ action }) => action === "DescribeNodegroup" && awsError(403, "AccessDeniedException");
    const run = await fails(() => bed.up(programOf(failed))).finally(() => (bed.aws.fault = undefined));
    assert.match(messageOn(run, "workers"), /could not verify[^]*Fix: allow eks:DescribeNodegroup/);
  });

  const replies = {
    "is deleting it": ["DELETING", /from 12 nodes to 0/],
    "has failed to delete it": ["DELETE_FAILED", /from 12 nodes to 0/],
    "gives no status": [undefined, /could not verify[^]*has not said how much of it is running/],
  };
  for (const [what, [status, says]] of Object.entries(replies)) {
    it(`a node group's instances in service take over nothing while EKS ${what}`, async () => {
      for (const name of names) bed.aws.comeUp(name);
      const nodegroup = { status, scalingConfig: { minSize: 1, maxSize: 20, desiredSize: LOAD } };
      const newest = bed.aws.of("workers").tags["eks:nodegroup-name"];
      bed.aws.fault = ({ request }) =>
        request.url.endsWith(`/node-groups/${newest}`) && ((response) => response.end(JSON.stringify({ nodegroup })));
      const run = await fails(() => bed.up(programOf(failed))).finally(() => (bed.aws.fault = undefined));
      assert.match(messageOn(run, "workers"), says);
    });
  }

  const ways = { flag: { flags: ["--continue-on-error"] }, variable: { env: { PULUMI_CONTINUE_ON_ERROR: "true" } } };
  for (const [way, options] of Object.entries(ways)) {
    it(`the first update is blocked under the ${way} to continue on an error, where it would delete the old group`, async () => {
      starts.healthy();
      for (const name of names) bed.aws.failingStarts.set(name, 0);
      const run = await fails(() => bed.previewAndUp(programOf(failed), options));
      for (const name of names)
        assert.match(messageOn(run, name), /from 12 \w+ to 0[^]*Fix: run without --continue-on-error/);
      await fails(() => bed.up(programOf(failed), options));
      assert.deepEqual(sizes(), each(LOAD));
      await bed.up(programOf(failed), { ...options, pack: null });
      bed.aws.failingStarts.clear();
      assert.deepEqual(
        names.map((name) => bed.aws.runs(name)),
        [0, 0, 0],
      );
    });
  }
});

describeIf(cliIsAtLeast(249))("after the failed replacement of a group with an explicit name", () => {
  const bed = useBed();
  const groups = ["ng", "asg", "service"].map((kind) => ({
    ...firstProgramOf(kind, kind, "transform"),
    awsName: `${kind}-a`,
  }));
  const renamed = groups.map((group) => ({ ...replaced(group), awsName: `${group.kind}-b`, createsFirst: true }));
  const { first, failed, names, passes, fails } = afterFailure(bed, groups, renamed);
  const unnamed = (group) => ({ ...group, awsName: undefined });

  it("a revert is blocked, since the old group has that name, and passes without the name", async () => {
    const run = await fails(() => bed.previewAndUp(programOf(first)));
    for (const name of names) assert.match(messageOn(run, name), /would refuse[^]*Fix: remove the explicit/);
    const withoutPack = bed.snapshot();
    assert.match((await bed.up(programOf(first), { pack: null })).output, /AlreadyExists/);
    withoutPack();
    await passes(() => bed.previewAndUp(programOf(first.map(unnamed))));
  });

  it("the fix for a retry takes the name out, and --replace then goes through", async () => {
    const run = await fails(() => bed.preview(programOf(failed)));
    for (const name of names) assert.match(messageOn(run, name), /to --replace. Also remove the explicit/);
    const flags = failed.flatMap((group) => ["--replace", urnOfGroup(group)]);
    await passes(() => bed.up(programOf(failed.map(unnamed)), { flags }));
  });

  it("a correction may delete the failed group first, and is held to the old one's size if its create is refused", async () => {
    const corrected = failed.map((group) => ({ ...replaced(group), createsFirst: undefined }));
    for (const name of names) bed.aws.failingCreates.add(name);
    const refused = await fails(() => failingUpdate(bed, programOf(corrected), names, {}));
    assert.deepEqual(refused.findings, []);

    const withoutTransform = programOf(corrected.map((group) => ({ ...group, sizing: "ignored" })));
    await fails(() => bed.up(withoutTransform));
    await fails(() => bed.previewAndUp(withoutTransform));
    await passes(() => bed.up(programOf(corrected)));
  });
});

describe("a replacement that fails", () => {
  const bed = useBed();

  it("is found under an alias, in awsx and in a CloudFormation stack, and gives no secret size away", async () => {
    const program = (isEdited) => () => {
      const hook = { name: `hook-${isEdited}`, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" };
      const props = { max: 40, desired: 37, initialLifecycleHooks: [hook] };
      asg(isEdited ? "new-name" : "old-name", props, { ...ignoreCapacity, aliases: [{ name: "old-name" }] });
      asg("secret", { ...props, max: isEdited ? 40 : pulumi.secret(40) }, ignoreCapacity);
      const inAwsx = under("awsx:ecs:FargateService", "api");
      service("api", { count: 6, iamRole: `role-${isEdited}`, waitForSteadyState: true }, inAwsx);
      const stack = { name: `stack-${isEdited}`, templateBody: template() };
      resource("aws:cloudformation/stack:Stack", "stack", stack, { deleteBeforeReplace: false });
    };
    await bed.deploy(program(false));
    const owners = ["new-name", "secret", "api", "stack"];
    for (const owner of owners) bed.aws.failingStarts.set(owner, 0);
    await failingUpdate(bed, program(true), owners);

    const run = await bed.preview(program(true));
    assert.match(messageOn(run, "new-name"), /would shrink from 37 nodes to 0/);
    assert.match(messageOn(run, "api"), /would shrink from 6 tasks to 0/);
    assert.match(messageOn(run, "stack"), /would shrink from \d+ nodes? to 0/);
    assert.match(messageOn(run, "secret"), /would shrink from \[secret\] nodes/);
    assert.doesNotMatch(messageOn(run, "secret"), /\b(37|40)\b/);
    await bed.deploy(program(true));
    assert.deepEqual(
      ["old-name", ...owners].map((owner) => bed.aws.runs(owner)),
      [0, 0, 0, 0, 0],
    );
  });
});

describe("a group that seems to run nothing, and has the size that its program gives it", () => {
  const bed = useBed();
  const kinds = {
    joined: "ng",
    unlaunched: "ng",
    unhealthy: "asg",
    pending: "asg",
    restarting: "service",
    idle: "service",
  };
  const groups = Object.entries(kinds).map(([name, kind]) => ({
    ...firstProgramOf(name, kind, "ignored"),
    awsName: name,
  }));
  const mayRun = ["joined", "pending", "restarting", "unhealthy"];
  const blockedIn = (run) =>
    Object.keys(kinds)
      .filter((name) => run.output.includes(`"${name}" `))
      .sort();
  let toStart;

  before(async () => {
    await bed.deploy(programOf(groups.filter(({ kind }) => kind !== "ng")));
    for (const name of ["joined", "unlaunched"]) bed.aws.failingStarts.set(name, 0);
    await failingUpdate(bed, programOf(groups), ["joined", "unlaunched"]);
    bed.aws.joinLate("joined");
    bed.aws.of("unlaunched").failsToLaunch = true;
    // Pulumi takes the failed node groups for done, and their errors leave the state.
    succeeded(await bed.previewAndUp(programOf(groups)));

    bed.aws.of("unhealthy").instanceState = { HealthStatus: "Unhealthy" };
    bed.aws.of("pending").instanceState = { LifecycleState: "Pending" };
    Object.assign(bed.aws.of("restarting"), { runsAtMost: 0, pending: 2 });
    bed.aws.of("idle").runsAtMost = 0;
    toStart = bed.snapshot();
  });

  it("may be removed only if it has no instance or task at all", async () => {
    const run = await bed.preview(programOf([]));
    assert.notEqual(run.code, 0);
    assert.deepEqual(blockedIn(run), mayRun);
    assert.match(run.output, /cannot tell whether these nodes serve.*CREATE_FAILED/);
    assert.doesNotMatch(run.output, /update-nodegroup-config/);
  });

  it("is not deleted ahead of its replacement either, which loses the nodes that have joined late", async () => {
    const program = programOf(groups.map((group) => ({ ...group, model: group.model + 1 })));
    assert.deepEqual(blockedIn(await bed.preview(program)), mayRun);

    const losses = watchLosses(bed.aws, groups);
    const onlyJoined = { flags: ["--target", urnOfGroup(groups[0])] };
    assert.match(messageOn(await bed.up(program, onlyJoined), "joined"), /would shrink from 2 nodes to 0/);
    assert.deepEqual(losses(), []);
    await bed.deploy(program, onlyJoined);
    assert.deepEqual(losses(), ["joined"]);
  });

  it("is removed with the printed waiver, if it is a failed node group, and no other group is touched", async () => {
    toStart();
    const others = groups.filter(({ name }) => name !== "joined");
    const blocked = await bed.preview(programOf(others));
    const waiver = { ...JSON.parse(/\{"policy".*\}/.exec(blocked.output)[0]), reason: "No pod runs on its nodes" };
    const losses = watchLosses(bed.aws, others);
    succeeded(await bed.pulumi(["config", "set", "capacity-guard:waivers", JSON.stringify([waiver])]));
    succeeded(await bed.previewAndUp(programOf(others)));
    assert.deepEqual([bed.aws.allOf("joined"), losses()], [[], []]);

    succeeded(await bed.pulumi(["config", "rm", "capacity-guard:waivers"]));
    succeeded(await bed.previewAndUp(programOf(others)));
  });
});
