// Advice that once left a user worse off. Each is followed, and held to what then happens.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { obey } from "../../support/commands";
import {
  asg,
  ignoreSize,
  nodeGroup,
  only,
  POLICY,
  service,
  SERVICE_POLICY,
  target,
  under,
  urnOf,
  ASG,
} from "../../support/programs";
import { cliIsAtLeast, describeIf } from "../../support/tools";

const mandatory = { all: "mandatory" };
const ignoreCount = { ignoreChanges: ["desiredCount"] };
const NODE_GROUPS = "nodegroup-ignores-desired-size";
const large = { instanceTypes: ["m5.large"] };

describe("a node group that ignores a stored 2 and runs 20, beside an armed service that runs 12", () => {
  const bed = useBed();
  const program = (props, serviceOptions) => () => {
    nodeGroup("pool", { max: 50, ...props }, ignoreSize);
    service("api", {}, serviceOptions);
  };
  const refresh = { flags: ["--refresh"] };
  let restore;

  before(async () => {
    await bed.deploy(program());
    restore = bed.snapshot();
  });
  beforeEach(() => {
    restore();
    bed.aws.scale("pool", 20);
    bed.aws.scale("api", 12);
  });

  it("is offered no waiver for a max of 10, and its way through ends at 10", async () => {
    const message = (await bed.preview(program({ max: 10 }))).about("pool");
    assert.doesNotMatch(message, /allowDownTo/);
    assert.match(
      message,
      /\nIf 10 is meant, run `aws eks .* desiredSize=10 .*`, and run with --refresh\. First fix the groups/,
    );
    bed.aws.resize(bed.aws.of("pool"), { desired: 10 });
    succeeded(await bed.previewAndUp(program({ max: 10 }, ignoreCount), refresh));
    assert.deepEqual([bed.aws.lowest.get("pool"), bed.aws.lowest.get("api")], [10, 12]);
  });

  it("is not let through by a waiver where AWS would refuse", async () => {
    const waivers = [{ resource: "pool", reason: "smaller", expires: "2999-01-01", allowDownTo: 0 }];
    const run = await bed.preview(program({ max: 10 }), { ...refresh, config: only(POLICY, { waivers }) });
    assert.match(run.about("pool"), /AWS would refuse[^]*"smaller" cannot let through an update that will fail/);
    assert.match((await bed.up(program({ max: 10 }), { ...refresh, pack: null })).output, /ValidationError/);
  });

  for (const command of ["preview", "up"]) {
    it(`is told in ${command} what a refresh would shrink, and what to mend first`, async () => {
      const run = await bed[command](program({ max: 60 }), { config: only(POLICY) });
      assert.match(
        run.about("pool"),
        /Fix: run with --refresh\. .*"api" would shrink from 12 tasks to 2, so first add "desiredCount" to the/,
      );
      succeeded(await bed.previewAndUp(program({ max: 60 }, ignoreCount), refresh));
      assert.deepEqual([bed.aws.lowest.get("pool"), bed.aws.lowest.get("api")], [20, 12]);
    });
  }

  it("is told to leave room for a new instance type, and gets through after it has grown", async () => {
    const advised = (await bed.preview(program(large))).about("pool");
    const [, size] = /Fix: set scalingConfig.desiredSize to (\d+) in the program, which leaves room/.exec(advised);
    bed.aws.scale("pool", 21);
    succeeded(await bed.previewAndUp(program({ ...large, desired: Number(size) }), { config: only(POLICY) }));
    assert.equal(bed.aws.lowest.get("pool"), 21);
  });

  it("is spoken to in the project's language", async () => {
    const project = bed.read("Pulumi.yaml");
    const said = {};
    for (const runtime of ["{ name: python }", "go", "yaml"]) {
      bed.write("Pulumi.yaml", `\ufeffname: shop\r\nruntime: ${runtime}\r\n`);
      const run = await bed.preview(program({ max: 60 }));
      said[runtime] = run.about("pool") + run.about("api", SERVICE_POLICY);
    }
    bed.write("Pulumi.yaml", project);
    assert.match(
      said["{ name: python }"],
      /call keep_live_size\(\)[^]*"desiredCount" to the resource's ignore_changes option/,
    );
    assert.match(said.go, /run `capacity-guard keep`[^]*IgnoreChanges option/);
    assert.doesNotMatch(said.yaml, /keep_?live|capacity-guard keep/i);
  });
});

describeIf(cliIsAtLeast(249))("a stale node group whose size is under replaceOnChanges", () => {
  const bed = useBed();
  const program = (max, isKept) => () => {
    if (isKept) keepLiveSize();
    nodeGroup("watched", { max }, { ...ignoreSize, replaceOnChanges: ["scalingConfig.desiredSize"] });
    nodeGroup("plain", { max }, ignoreSize);
  };

  it("is not told to call the transform, which would stop the run", async () => {
    const names = ["watched", "plain"];
    await bed.deploy(program(50));
    for (const name of names) bed.aws.scale(name, 12);
    const run = await bed.preview(program(60));
    const advised = names.filter((name) => run.about(name).includes("keepLiveSize()"));

    const withTransform = await bed.preview(program(60, true), { pack: null });
    const unstopped = names.filter((name) => !/stops the run/.test(withTransform.said(name)));
    assert.deepEqual([advised, unstopped], [["plain"], ["plain"]]);
  });
});

describe("a node group that says 1 to 20, and runs 35 within 21 to 45", () => {
  const bed = useBed();
  const program = (bounds) => () => nodeGroup("pool", bounds, ignoreSize);
  const refresh = { flags: ["--refresh"] };

  it("is told the same by the audit and the pack, and then keeps its size and its bounds", async () => {
    await bed.deploy(program({}));
    bed.aws.scale("pool", 35, { min: 21, max: 45 });
    const [{ fix }] = JSON.parse((await bed.audit(["--json"])).stdout).groups;
    const message = (await bed.preview(program({}), refresh)).about("pool");
    const [, steps] = /^Fix: (.*?)\. /m.exec(message);
    assert.ok(fix.startsWith(steps), fix);

    const [higherMax, higherMin] = steps.match(/\d+/g).map(Number);
    succeeded(await bed.previewAndUp(program({ min: higherMin, max: higherMax }), refresh));
    const { min, max } = bed.aws.of("pool");
    assert.deepEqual([min, max, bed.aws.lowest.get("pool")], [21, 45, 35]);
  });
});

describe("a stale node group beside a service whose count is a secret", () => {
  const bed = useBed();
  const program = (max) => () => [nodeGroup("pool", { max }, ignoreSize), service("api", { count: pulumi.secret(2) })];

  it("has its own size of 2 printed, and not the service's", async () => {
    await bed.deploy(program(50));
    for (const owner of ["pool", "api"]) bed.aws.scale(owner, 12);
    const message = (await bed.preview(program(60))).about("pool");
    assert.match(message, /from 12 nodes to 2\.[^]*"api" would shrink from \[secret\] tasks to \[secret\]/);
  });
});

describe("a stale node group beside a service that the pack cannot find", () => {
  const bed = useBed();
  const program = (max) => () => {
    const provider = new aws.Provider("own", { region: "us-east-1", skipRequestingAccountId: true });
    nodeGroup("pool", { max }, ignoreSize);
    service("api", {}, { provider });
  };

  it("is told that a refresh may shrink the service", async () => {
    await bed.deploy(program(50));
    for (const owner of ["pool", "api"]) bed.aws.scale(owner, 12);
    // The pack's credentials stand in for another account's, which does not show the service.
    const failures = [{ arn: "service", reason: "MISSING" }];
    const answerMissing = (response) => response.end(JSON.stringify({ services: [], failures }));
    bed.aws.fault = ({ action }) => action === "DescribeServices" && answerMissing;
    const message = (await bed.preview(program(60), { config: only(POLICY) })).about("pool");
    assert.match(message, /Fix: run with --refresh\. .*"api" could not be read, and would go back to 2, so first add/);

    bed.aws.fault = undefined;
    await bed.deploy(program(60), { flags: ["--refresh"] });
    assert.equal(bed.aws.size("api"), 2);
  });
});

describe("a service and its scalable target", () => {
  const bed = useBed();
  const program =
    ({ bounds = {}, sizes = { minCapacity: 2, maxCapacity: 10 }, props = { name: "named" }, follows = false } = {}) =>
    () => {
      const scheduled = service("scheduled", { name: "scheduled" }, ignoreCount);
      target("schedule", { resourceId: "service/main/scheduled", ...sizes }, { ...bounds, dependsOn: scheduled });
      const named = service("named", { count: 8, waitForSteadyState: true, ...props }, ignoreCount);
      const resourceId = follows ? pulumi.interpolate`service/main/${named.name}` : "service/main/named";
      target("plain", { resourceId }, { dependsOn: named });
    };
  const ignoreBounds = { ignoreChanges: ["minCapacity", "maxCapacity"] };
  const boundsOf = (owner) => bed.aws.targets.get(bed.aws.of(owner).key);

  before(async () => {
    await bed.deploy(program());
    bed.aws.register(bed.aws.of("scheduled").key, { min: 20, max: 40 });
    bed.aws.scale("scheduled", 25);
    bed.aws.scale("named", 8);
  });

  it("is told to copy bounds that were raised in AWS, after which a later edit of them is applied", async () => {
    const restore = bed.snapshot();
    const message = (await bed.preview(program())).about("schedule", SERVICE_POLICY);
    const [, max, min] = /Fix: raise maxCapacity to at least (\d+) .*? set minCapacity to (\d+) /.exec(message);
    const sizes = { minCapacity: Number(min), maxCapacity: Number(max) };
    succeeded(await bed.previewAndUp(program({ sizes }), { config: mandatory }));
    assert.deepEqual([boundsOf("scheduled"), bed.aws.lowest.get("scheduled")], [{ min: 20, max: 40 }, 25]);
    succeeded(await bed.previewAndUp(program({ sizes: { ...sizes, minCapacity: 30 } }), { config: mandatory }));
    assert.equal(bed.aws.size("scheduled"), 30);
    restore();
  });

  it("is offered to ignore them only if a schedule moves them, and they then stay", async () => {
    const message = (await bed.preview(program())).about("schedule", SERVICE_POLICY);
    assert.match(
      message,
      /If a schedule moves the bounds, instead add "minCapacity" and "maxCapacity" .* then do nothing/,
    );
    succeeded(await bed.previewAndUp(program({ bounds: ignoreBounds }), { config: mandatory, flags: ["--refresh"] }));
    assert.deepEqual([boundsOf("scheduled"), bed.aws.lowest.get("scheduled")], [{ min: 20, max: 40 }, 25]);
  });

  it("is told of a target that names it in plain text, before and after it drops its name", async () => {
    const replaced = (props, follows) =>
      program({ bounds: ignoreBounds, props: { launchType: "FARGATE", ...props }, follows });
    const blocked = await bed.preview(replaced({ name: "named" }));
    assert.match(
      blocked.about("named", SERVICE_POLICY),
      /remove the explicit name .*, and build the resourceId of scalable target "plain"/,
    );
    assert.match(
      (await bed.preview(replaced({}))).warnings.join(),
      /leaves its scalable target on the deleted one.*"plain"/,
    );

    const run = succeeded(await bed.previewAndUp(replaced({}, true), { config: mandatory }));
    assert.deepEqual([run.warnings, boundsOf("named"), bed.aws.lowest.get("named")], [[], { min: 1, max: 20 }, 8]);
  });
});

describe("a node group with no autoscaler", () => {
  const bed = useBed();

  it("is told to call the transform, or to exempt a fixed size, and can grow after either", async () => {
    const program = (size, isKept) => () => {
      if (isKept) keepLiveSize({ except: ["fixed"] });
      nodeGroup("fixed", { min: size, max: size, desired: size });
      nodeGroup("beside-karpenter", { min: 2, max: size + 1, desired: size });
    };
    await bed.deploy(program(2));
    const run = await bed.preview(program(2));
    assert.match(
      run.about("fixed", NODE_GROUPS),
      /Fix: call keepLiveSize\(\).* Or turn on the policy's option exemptFixedSize/,
    );
    assert.match(run.about("beside-karpenter", NODE_GROUPS), /Fix: call keepLiveSize\(\)(?!.*exemptFixedSize)/);

    const config = { [NODE_GROUPS]: { exemptFixedSize: true } };
    succeeded(await bed.up(program(2, true), { config }));
    succeeded(await bed.up(program(3, true), { config }));
    assert.deepEqual([bed.aws.size("fixed"), bed.aws.size("beside-karpenter")], [3, 3]);
  });
});

describe("a group of the user's own under an eks.Cluster", () => {
  const bed = useBed();

  it("gets a fix that reaches it, also where it has the cluster's name", async () => {
    const program = (opts) => () => {
      const inCluster = under("eks:index:Cluster", "main");
      for (const name of ["spot", "main"]) asg(name, {}, { ...inCluster, ...opts });
    };
    await bed.deploy(program({}));
    for (const name of ["spot", "main"]) bed.aws.scale(name, 9);
    for (const run of [await bed.preview(program({})), await bed.up(program({}), { config: { all: "advisory" } })]) {
      assert.match(run.about("main"), /if you declare this group yourself, add "desiredCapacity"/);
    }
    assert.match((await bed.preview(program({}))).about("spot"), /Fix: add "desiredCapacity" to the resource's/);
    succeeded(await bed.previewAndUp(program({ ignoreChanges: ["desiredCapacity"] }), { flags: ["--refresh"] }));
    assert.deepEqual([bed.aws.lowest.get("spot"), bed.aws.lowest.get("main")], [9, 9]);
  });
});

describe("a service of 9 tasks under CodeDeploy", () => {
  const bed = useBed();
  const props = { deploymentController: { type: "CODE_DEPLOY" } };

  it("is told the count at which its successor has to start", async () => {
    await bed.deploy(() => service("api", props, ignoreCount));
    bed.aws.scale("api", 9);
    const run = await bed.preview(() => service("api", { ...props, launchType: "FARGATE" }, ignoreCount));
    const [, count] = /add the new service beside this one under another name with (\d+) tasks/.exec(
      run.about("api", SERVICE_POLICY),
    );
    const next = { ...props, launchType: "FARGATE", count: Number(count) };
    succeeded(await bed.previewAndUp(() => [service("api", props, ignoreCount), service("next", next, ignoreCount)]));
    assert.deepEqual([bed.aws.runs("api"), bed.aws.runs("next")], [9, 9]);
  });
});

describe("a change that removes a node group and adds an Auto Scaling group in its place", () => {
  const bed = useBed();
  const old = () => nodeGroup("managed", { min: 0, desired: 4 }, ignoreSize);
  const next = () => asg("self-managed", { desired: 4 });

  it("has 4 nodes running throughout, if the message is followed in its order", async () => {
    await bed.deploy(old);
    const [{ message }] = (await bed.previewAndUp(next)).findings;
    assert.equal(bed.aws.of("self-managed"), undefined);
    assert.match(message, /first deploy whatever is to take over, with this group still in the program. Then .* `aws /);
    succeeded(await bed.previewAndUp(() => [old(), next()]));
    obey(bed.aws, "managed", message);
    assert.equal(bed.aws.runs("self-managed"), 4);
    succeeded(await bed.previewAndUp(next));
    assert.deepEqual([bed.aws.of("managed"), bed.aws.runs("self-managed")], [undefined, 4]);
  });
});

describe("a run with --target-dependents", () => {
  const bed = useBed();
  const flags = ["--target", urnOf(ASG, "origin"), "--target-dependents"];
  const program = (max, isKept, follower) => () => {
    if (isKept) keepLiveSize();
    const origin = asg("origin", { desired: null });
    nodeGroup("unrelated", { max: max.unrelated }, ignoreSize);
    asg("armed", {}, { dependsOn: follower === "armed" ? origin : [] });
    nodeGroup("dependent", { max: max.dependent }, { ...ignoreSize, dependsOn: origin });
  };
  const sizes = () => ["unrelated", "armed", "dependent"].map((name) => bed.aws.lowest.get(name));

  for (const isKept of [true, false]) {
    it(`passes what it leaves out and judges what it reaches, ${isKept ? "with" : "without"} the transform`, async () => {
      await bed.deploy(program({}, isKept));
      for (const name of ["unrelated", "armed", "dependent"]) bed.aws.scale(name, 12);
      // Without the transform, the state now has a size for "armed" that its next update takes back.
      succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview", "--target", urnOf(ASG, "armed")]));
      succeeded(await bed.previewAndUp(program({ unrelated: 50 }, isKept), { flags }));
      if (isKept) succeeded(await bed.up(program({ unrelated: 50 }, isKept), { flags }));
      assert.deepEqual(sizes(), [12, 12, 12]);

      const reached = await bed.preview(program({ unrelated: 50, dependent: 5 }, isKept, "armed"), { flags });
      assert.deepEqual(reached.flagged(), isKept ? ["dependent"] : ["armed", "dependent"]);
    });
  }
});

describe("an Auto Scaling group that ignores its size and its unit, of which only the outputs have one", () => {
  const bed = useBed();

  it("passes when nothing is edited, as its update does", async () => {
    const program = () => asg("web", {}, { ignoreChanges: ["desiredCapacity", "desiredCapacityType"] });
    await bed.deploy(program);
    const state = await bed.state();
    state.deployment.resources.at(-1).outputs.desiredCapacityType = "units";
    await bed.setState(state);
    bed.aws.scale("web", 12, { unit: "units" });
    succeeded(await bed.previewAndUp(program));
    assert.equal(bed.aws.lowest.get("web"), 12);
  });
});
