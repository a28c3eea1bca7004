import * as aws from "@pulumi/aws";
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { join } from "node:path";
import { keepLiveSize } from "../../../transform";
import { awsError } from "../../support/aws";
import { AUTOMATED, succeeded, useBed } from "../../support/bed";
import { STACK, template } from "../../support/eks-fixtures";
import {
  ASG,
  asg,
  ignoreCapacity,
  ignoreSize,
  nodeGroup,
  POLICY,
  resource,
  service,
  SERVICE_POLICY,
  target,
  urnOf,
} from "../../support/programs";

const ROLE = "arn:aws:iam::987654321098:role/SECRET-role";

describe("values that the state marks as secret", () => {
  const bed = useBed({ shortcuts: false });
  const program = (edited) => () => {
    nodeGroup("cluster", { clusterName: secret("SECRET-cluster"), max: edited ? 5 : 9000 }, ignoreSize);
    nodeGroup("size", { max: secret(9000), desired: secret(edited ? 4343 : 4242) });
    nodeGroup("stale", { max: edited ? 9001 : 9000, desired: secret(4242) }, ignoreSize);
    asg("name", { name: secret("SECRET-name"), desired: edited ? 3 : 2, max: 9000 });
    resource(STACK, "template", { templateBody: secret(template({ desired: edited ? 4343 : 4242, max: 9000 })) });
    asg(
      "role",
      {},
      { provider: new aws.Provider("role", { region: "us-east-1", assumeRoles: [{ roleArn: secret(ROLE) }] }) },
    );
    if (!edited) asg("removed", { desired: secret(4242), max: 9000 });
  };

  it("reach neither the terminal, the report nor the job summary", async () => {
    await bed.deploy(program(false));
    ["cluster", "size", "stale", "name", "template"].forEach((name) => bed.aws.scale(name, 5000));
    bed.aws.fault = ({ action }) => action === "AssumeRole" && awsError(403, "AccessDenied");
    const env = { CAPACITY_GUARD_REPORT: "report.json", GITHUB_STEP_SUMMARY: join(bed.dir, "summary.md") };
    const run = await bed.preview(program(true), { env: { ...env, PULUMI_OPTION_SHOW_SECRETS: "false" } });

    assert.deepEqual(run.flagged(), ["cluster", "name", "role", "size", "stale", "template"]);
    assert.match(
      run.about("size"),
      /from \[secret\] nodes to \[secret\][^]*a reason and the secret sizes[^]*"allowDownTo":null/,
    );
    assert.match(run.about("cluster"), /--cluster-name '\[secret\]'/);
    assert.match(run.output, /"removed" is gone/);
    assert.doesNotMatch(
      run.output + bed.read("report.json") + bed.read("summary.md"),
      /SECRET|987654321098|\b4[23]4[23]\b/,
    );
    const { live, stored } = JSON.parse(bed.read("report.json")).groups.find(({ name }) => name === "size");
    assert.deepEqual(
      [live, stored],
      [
        { min: null, max: null, desired: null },
        { min: null, max: null, desired: null },
      ],
    );
  });
});

describe("values that this run is the first to make secret", () => {
  const bed = useBed();
  const env = { CAPACITY_GUARD_REPORT: "report.json", GITHUB_STEP_SUMMARY: join(bed.dir, "summary.md") };
  const said = (run) =>
    [
      ...run.findings.map(({ message }) => message),
      ...run.warnings,
      bed.read("report.json"),
      bed.read("summary.md"),
    ].join("\n");
  const LEAK = /SECRET|987654321098|(?<![\w-])4[234]4[234](?![\w-])/;
  const max = 9000;

  it("reach neither a message, the report nor the job summary", async () => {
    const program = (hide) => () => {
      nodeGroup("size", { max, desired: hide ? secret(4343) : 2 });
      nodeGroup(
        "cluster",
        { clusterName: hide ? secret("SECRET-cluster") : "SECRET-cluster", max: hide ? 5 : max },
        ignoreSize,
      );
      asg("start", { max, desired: hide ? secret(4242) : 2, namePrefix: `${hide}-` }, ignoreCapacity);
      asg(hide ? "renamed" : "former", { max, desired: hide ? secret(4444) : 2 }, ignoreCapacity);
      resource(STACK, "template", {
        templateBody: hide ? secret(template({ desired: 4343, max })) : template({ max }),
      });
      const assumeRoles = [{ roleArn: hide ? secret(ROLE) : ROLE }];
      asg("role", {}, { provider: new aws.Provider("role", { region: "us-east-1", assumeRoles }) });
      if (!hide) return;
      nodeGroup("new", { max, desired: secret(4242) });
      new aws.autoscaling.Schedule("night", {
        autoscalingGroupName: "a",
        scheduledActionName: "a",
        maxSize: secret(4242),
      });
    };
    await bed.deploy(program(false));
    ["size", "cluster", "start", "former", "template"].forEach((name) => bed.aws.scale(name, 5000));
    bed.aws.fault = ({ action }) => action === "AssumeRole" && awsError(403, "AccessDenied");
    const run = await bed.preview(program(true), { env });
    bed.aws.fault = undefined;

    assert.deepEqual(run.flagged(), ["cluster", "role", "size", "start", "template"]);
    assert.match(said(run), /"renamed" is new, and starts at \[secret\]/);
    assert.match(said(run), /maxSize to \[secret\]/);
    assert.match(run.about("new", "nodegroup-ignores-desired-size"), /back to \[secret\]/);
    assert.doesNotMatch(said(run), LEAK);
  });

  it("leave alone a name that happens to hold the same number", async () => {
    const run = await bed.preview(() => nodeGroup("pool 2", { desired: secret(2) }));
    assert.match(run.about("pool 2", "nodegroup-ignores-desired-size"), /"pool 2" does not[^]*back to \[secret\]/);
  });

  it("do not reach the file that a preview hands over", async () => {
    const program = (name, desired) => () =>
      asg("web", { name, max, desired }, { ...ignoreCapacity, deleteBeforeReplace: false });
    await bed.deploy(program("SECRET-old", 2));
    bed.aws.scale("web", 30);
    const hidden = program(secret("SECRET-new"), secret(4242));
    succeeded(await bed.preview(hidden, { flags: AUTOMATED }));
    const handedOver = bed.handedOver();
    assert.match(handedOver, /create-first/);
    assert.doesNotMatch(handedOver, LEAK);

    // So the update could not tell where the new group starts, and a plain `pulumi up` says so before it begins.
    const blocked = await bed.previewAndUp(hidden);
    assert.match(blocked.about("web"), /is a secret[^]*Fix: pass its URN to --replace/);
    assert.doesNotMatch(blocked.output, /Updating/);
    succeeded(await bed.previewAndUp(hidden, { flags: ["--replace", urnOf(ASG, "web")] }));
    assert.equal(bed.aws.lowest.get("web"), 30);
    assert.equal(bed.aws.size("web"), 4242);
  });

  it("do not hold up a replacement that keepLiveSize() sizes", async () => {
    const program = (diskSize) => () => {
      keepLiveSize();
      nodeGroup("kept", { max: secret(max), desired: secret(2), diskSize });
    };
    await bed.deploy(program(20));
    bed.aws.scale("kept", 4242);
    succeeded(await bed.previewThenUp(program(30)));
    assert.equal(bed.aws.lowest.get("kept"), 4242);
  });

  it("are not given away by a waiver, and nor is its secret reason", async () => {
    await bed.deploy(() => asg("web", { name: "plain", max, desired: 5000 }));
    const fields = { policy: POLICY, resource: "web", expires: "2999-01-01", allowDownTo: 4242 };
    const plain = Object.entries(fields).flatMap(([key, value]) => [
      "--plaintext",
      `capacity-guard:waivers[0].${key}=${value}`,
    ]);
    const reason = ["--secret", "capacity-guard:waivers[0].reason=SECRET-reason"];
    succeeded(await bed.pulumi(["config", "set-all", "--path", ...plain, ...reason]));
    const shrunk = (desired) => () => asg("web", { name: "plain", max, desired: secret(desired) });

    const waived = succeeded(await bed.preview(shrunk(4242), { env }));
    assert.match(waived.warnings.join(), /is waived .*reason "\[secret\]"/);
    assert.doesNotMatch(said(waived), LEAK);
    const blocked = await bed.preview(shrunk(3), { env });
    assert.match(blocked.about("web"), /The waiver "\[secret\]" allows no size below/);
    assert.doesNotMatch(said(blocked), /SECRET/);
  });
});

describe("a service whose count is a secret", () => {
  const bed = useBed();
  const program = (maxCapacity) => () => {
    const api = service("api", { name: "api", count: secret(2) }, { ignoreChanges: ["desiredCount"] });
    target("bounds", { resourceId: "service/main/api", maxCapacity }, { dependsOn: api });
  };

  it("is not given away by its scalable target", async () => {
    await bed.deploy(program(20));
    bed.aws.scale("api", 4242, { max: 5000 });
    const finding = (await bed.preview(program(30))).about("bounds", SERVICE_POLICY);
    assert.match(finding, /would shrink from \[secret\] tasks/);
    const { stdout } = await bed.audit(["--json"]);
    assert.equal(JSON.parse(stdout).groups.length, 2);
    assert.doesNotMatch(finding + stdout, /42\d\d/);
  });
});

describe("sizes that have just become secrets, and that the engine does not mark where they would be printed", () => {
  const bed = useBed();
  const LEAK = /(?<![\w-])4[23]4[23](?![\w-])|987654321098/;
  const printed = (run) => [...run.findings.map(({ message }) => message), run.said("kept")].join("\n");
  const program =
    (hide, { keeps = false, roleArn = undefined } = {}) =>
    () => {
      if (keeps) keepLiveSize({ except: ["ignored"] });
      const marked = (value) => (hide ? secret(value) : value);
      nodeGroup("ignored", { max: hide ? 9001 : 9000, desired: marked(4242) }, ignoreSize);
      const provider = new aws.Provider("own", { region: "us-east-1", assumeRoles: roleArn && [{ roleArn }] });
      asg("kept", { max: hide ? 4500 : 9000, desired: marked(4343) }, { provider });
      const dependsOn = service("api", { name: "api", count: marked(4343) });
      target("bounds", { resourceId: "service/main/api", maxCapacity: hide ? 30 : 5000 }, { dependsOn });
    };

  before(async () => {
    await bed.deploy(program(false, { keeps: true }));
    for (const name of ["ignored", "kept"]) bed.aws.scale(name, 5000);
  });

  it("are concealed if they are in the secret config, are kept by the transform, or are a target's service's", async () => {
    succeeded(await bed.pulumi(["config", "set", "--secret", "size", "4242"]));
    for (const keeps of [true, false]) {
      const run = await bed.preview(program(true, { keeps }), { env: { CAPACITY_GUARD_REPORT: "report.json" } });
      assert.match(run.about("ignored"), /is still \[secret\]/);
      assert.match(run.about("bounds", SERVICE_POLICY), /from \[secret\] tasks/);
      assert.doesNotMatch(printed(run) + bed.read("report.json"), LEAK);
    }
  });

  it("do not include an account that the transform reaches through a secret role", async () => {
    bed.aws.add({ ...bed.aws.of("kept"), key: undefined, account: "987654321098", owner: "stranger" });
    const run = await bed.preview(program(false, { keeps: true, roleArn: secret(ROLE) }), { pack: null });
    assert.match(run.said("kept"), /another account/);
    assert.doesNotMatch(run.said("kept"), LEAK);
  });
});
