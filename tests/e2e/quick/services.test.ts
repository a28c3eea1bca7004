import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { awsError } from "../../support/aws";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { asg, only, service, SERVICE, SERVICE_POLICY, target, under } from "../../support/programs";

const mandatory = { all: "mandatory" };
const about = (run, name) => run.about(name, SERVICE_POLICY);
const sizes = (bed, ...names) => names.map((name) => bed.aws.lowest.get(name));

describe(SERVICE_POLICY, () => {
  const bed = useBed();
  const many = Array.from({ length: 23 }, (_, i) => `many-${i}`);
  const program =
    ({ fixed = false, max = 20 } = {}) =>
    () => {
      many.forEach((name) => service(name, {}, { ignoreChanges: ["desiredCount"] }));
      // As in the policy's page.
      const transforms = [
        ({ type, props, opts }) =>
          type === SERVICE
            ? { props, opts: pulumi.mergeOptions(opts, { ignoreChanges: ["desiredCount"] }) }
            : undefined,
      ];
      service(
        "awsx",
        { count: 1 },
        under("awsx:ecs:FargateService", "awsx", fixed ? { transforms } : { ignoreChanges: ["desiredCount"] }),
      );
      target("foreign", { resourceId: "service/main/elsewhere", maxCapacity: max });
      new aws.appautoscaling.Target("table", {
        resourceId: "table/t",
        serviceNamespace: "dynamodb",
        scalableDimension: "dynamodb:table:ReadCapacityUnits",
        minCapacity: 1,
        maxCapacity: max,
      });
    };
  let run;

  before(async () => {
    bed.aws.create({
      service: "ecs",
      account: "111111111111",
      region: "us-east-1",
      cluster: "main",
      name: "elsewhere",
      owner: "elsewhere",
    });
    await bed.deploy(program());
    [...many, "awsx", "elsewhere"].forEach((name) => bed.aws.scale(name, 10));
    bed.aws.targets.set(bed.aws.of("awsx").key, { min: 1, max: 20 });
    run = await bed.preview(program({ max: 5 }), { config: mandatory, flags: ["--refresh"] });
  });

  it("reads ten services to a call, and leaves other namespaces alone", () => {
    assert.deepEqual(bed.aws.calls.map(({ action }) => action).sort(), [
      // The second is for the service that gets advice.
      ...Array(2).fill("DescribeScalableTargets"),
      ...Array(3).fill("DescribeServices"),
    ]);
    assert.deepEqual(run.findings.map(({ name }) => name).sort(), ["awsx", "foreign"]);
    assert.match(run.output, /checked 25 ECS resources: 2 shrinks, 23 safe/);
  });

  it("gives fixes that work, for awsx and for a service in another stack", async () => {
    assert.match(
      about(run, "awsx"),
      /from 10 tasks to 1\.[^]*Fix: ignore "desiredCount", by giving the awsx.ecs.FargateService the option `transforms/,
    );
    assert.match(about(run, "foreign"), /from 10 tasks to 5\.[^]*Fix: raise maxCapacity to at least 10/);
    succeeded(
      await bed.previewAndUp(program({ fixed: true, max: 10 }), {
        config: mandatory,
        flags: ["--refresh"],
        env: ONE_CHECKPOINT,
      }),
    );
    assert.deepEqual(sizes(bed, "awsx", "elsewhere"), [10, 10]);
  });

  it("takes its own waiver", async () => {
    const waiver = { ...JSON.parse(about(run, "foreign").split("\n").at(-1)), reason: "quiet", policy: undefined };
    assert.deepEqual([waiver.from, waiver.allowDownTo], [13, 5]);
    const waived = succeeded(
      await bed.preview(program({ fixed: true, max: 5 }), { config: only(SERVICE_POLICY, { waivers: [waiver] }) }),
    );
    assert.match(waived.warnings[0], /no-service-shrink-below-live is waived/);
  });

  it("blocks an edit that could shrink a service which may not be read, unless it is told to warn", async () => {
    bed.aws.fault = () => awsError(400, "AccessDeniedException");
    const blocked = await bed.preview(program({ fixed: true, max: 5 }));
    const config = only(SERVICE_POLICY, { onUnverified: "warn" });
    const warned = await bed.preview(program({ fixed: true, max: 5 }), { config });
    const unedited = await bed.preview(program({ fixed: true, max: 10 }));
    bed.aws.fault = undefined;

    assert.deepEqual([blocked.flagged(SERVICE_POLICY), blocked.code !== 0], [["foreign"], true]);
    for (const run of [warned, unedited]) {
      assert.match(
        succeeded(run).warnings.join(),
        /"foreign": could not verify.*access was denied to (ecs|application-autoscaling):/,
      );
    }
  });

  it("reads nothing of ECS when it is disabled, and no other policy speaks of a service", async () => {
    const quiet = await bed.preview(() => asg("new"), { config: { ...mandatory, [SERVICE_POLICY]: "disabled" } });
    assert.deepEqual(
      [quiet.findings, bed.aws.calls.filter(({ action }) => action !== "DescribeAutoScalingGroups")],
      [[], []],
    );
  });
});

describe("services under keepLiveSize() and in the audit", () => {
  const bed = useBed();
  const program =
    ({ kept = true, ...props } = {}) =>
    () => {
      if (kept) keepLiveSize();
      const own = { waitForSteadyState: true, ...props };
      service("stated", own);
      service("omitted", { count: null, ...own });
      service("daemon", { count: null, schedulingStrategy: "DAEMON", ...own });
      const bounded = service("bounded", {}, { ignoreChanges: ["desiredCount"] });
      target(
        "bounds",
        { resourceId: pulumi.interpolate`service/main/${bounded.name}` },
        { ignoreChanges: ["maxCapacity"] },
      );
    };
  const risks = async () =>
    JSON.parse((await bed.audit(["--json"])).stdout).groups.map(
      (it) => `${it.name} ${it.risk} ${it.atRisk} ${it.unit}`,
    );

  before(async () => {
    await bed.deploy(program({ kept: false }));
    ["stated", "omitted", "daemon", "bounded"].forEach((name) => bed.aws.scale(name, 23));
    bed.aws.targets.get(bed.aws.of("bounded").key).max = 50;
  });

  it("the audit finds them, in tasks", async () => {
    assert.deepEqual(await risks(), [
      "omitted armed 23 tasks",
      "stated armed 21 tasks",
      "bounds stale 3 tasks",
      "bounded none 0 tasks",
    ]);
  });

  it("they keep their count through a deploy, a refresh and a replacement", async () => {
    succeeded(await bed.up(program({ taskDefinition: "app:2" }), { config: mandatory, flags: ["--refresh"] }));
    const { name } = bed.aws.of("omitted");
    succeeded(await bed.previewAndUp(program({ launchType: "FARGATE" }), { config: mandatory }));
    assert.notEqual(bed.aws.of("omitted").name, name);
    assert.deepEqual(sizes(bed, "stated", "omitted"), [23, 23]);
    assert.deepEqual(
      (await risks()).filter((line) => !/ none 0/.test(line)),
      [],
    );
  });

  it("a replacement is held, with nothing deleted, when the count cannot be read", async () => {
    const before = [...bed.aws.groups.keys()];
    bed.aws.describeFails = true;
    succeeded(await bed.up(program({ launchType: "FARGATE", taskDefinition: "app:3" }), { pack: null }));
    const held = await bed.up(program({ launchType: "EC2" }), { pack: null });
    assert.notEqual(held.code, 0);
    assert.match(held.output, /ECS service "(stated|omitted)" is left as it is.*ecs:DescribeServices/);
    const own = (keys) => keys.filter((key) => !key.includes("daemon"));
    assert.deepEqual([own([...bed.aws.groups.keys()]), sizes(bed, "stated", "omitted")], [own(before), [23, 23]]);
  });
});
