// Verdicts that hang on the provider's version, its environment, or the file that a preview hands over.
import { ProviderResource, secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { AUTOMATED, succeeded, useBed } from "../support/bed";
import {
  asg,
  ignoreCapacity,
  only,
  POLICY,
  PROVIDER_VERSION,
  resource,
  SERVICE,
  SERVICE_POLICY,
} from "../support/programs";
import { cliIsAtLeast, describeIf, isStandInProvider } from "../support/tools";

const config = only(POLICY);

describeIf(!isStandInProvider)("a service under aws v6, in up --skip-preview", () => {
  const bed = useBed();
  const edits = {
    strategy: { capacityProviderStrategies: [{ capacityProvider: "SPOT", weight: 1 }] },
    controller: { deploymentController: { type: "CODE_DEPLOY" } },
    forced: { capacityProviderStrategies: [{ capacityProvider: "SPOT", weight: 1 }], forceNewDeployment: true },
    untouched: {},
  };
  const before = {
    cluster: "main",
    desiredCount: 2,
    waitForSteadyState: true,
    capacityProviderStrategies: [{ capacityProvider: "ON", weight: 1 }],
  };
  const program = (isEdited) => () => {
    for (const [name, edit] of Object.entries(edits)) {
      resource(
        SERVICE,
        name,
        { ...before, ...(isEdited && edit) },
        { version: "6.83.0", ignoreChanges: ["desiredCount"] },
      );
    }
  };

  it("is blocked, with a fix that works, for a capacity provider that only a refresh has stored", async () => {
    const launcher = `#!/bin/sh\nPLAYS_AWS_V6=true exec "${process.env.BRIDGED_PROVIDER}" "$@"\n`;
    bed.installPlugin("resource-aws", "6.83.0", bed.write("v6.sh", launcher, 0o755));
    const plain = (ignored) => () =>
      resource(
        SERVICE,
        "api",
        { cluster: "main", desiredCount: 2 },
        { version: "6.83.0", ignoreChanges: ["desiredCount", ...ignored] },
      );
    await bed.deploy(plain([]));
    bed.aws.scale("api", 10);
    const { props } = [...bed.aws.resources.values()].find(({ owner }) => owner === "api");
    props.capacity_provider_strategy = [{ capacity_provider: "DEFAULT", weight: 1 }];
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    const restore = bed.snapshot();

    for (const run of [await bed.preview(plain([])), await bed.up(plain([]))]) {
      assert.notEqual(run.code, 0);
      assert.match(
        run.about("api", SERVICE_POLICY),
        /capacityProviderStrategies, which a refresh has stored[^]*Fix: add "capacityProviderStrategies" to the resource's ignoreChanges option\./,
      );
    }
    succeeded(await bed.up(plain(["capacityProviderStrategies"])));
    assert.equal(bed.aws.size("api"), 10);
    restore();
    await bed.deploy(plain([]));
    assert.equal(bed.aws.size("api"), 2);
  });

  it("is flagged for just the edits that replace it there", async () => {
    await bed.deploy(program(false));
    for (const name of Object.keys(edits)) bed.aws.scale(name, 10);
    const run = await bed.up(program(true), {
      config: only(SERVICE_POLICY, { enforcementLevel: "advisory", onUnverified: "block" }),
    });
    const shrunk = Object.keys(edits).filter((name) => bed.aws.size(name) < 10);
    assert.deepEqual(
      [run.flagged(SERVICE_POLICY), shrunk.sort(), run.warnings],
      [["controller", "strategy"], ["controller", "strategy"], []],
    );
  });
});

describeIf(cliIsAtLeast(220))("a provider that maps AWS_REGION", () => {
  const bed = useBed();

  it("lets an untouched group through up --skip-preview", async () => {
    const env = { TEAM_REGION: "eu-west-1" };
    const program = () => {
      const provider = new ProviderResource(
        "aws",
        "team",
        {},
        { version: PROVIDER_VERSION, envVarMappings: { TEAM_REGION: "AWS_REGION" } },
      );
      asg("web", {}, { ...ignoreCapacity, provider });
    };
    await bed.deploy(program, { env });
    bed.aws.scale("web", 10);
    assert.equal(bed.aws.of("web").region, "eu-west-1");
    assert.match(succeeded(await bed.up(program, { config, env })).output, /1 safe/);
    assert.equal(bed.aws.lowest.get("web"), 10);
  });
});

describe("an Auto Scaling group with instance weights", () => {
  const bed = useBed();

  it("counts units, in the pack and in the audit", async () => {
    await bed.deploy(() => asg("web"));
    bed.aws.scale("web", 16, { weights: { "c5.xlarge": 4 } });
    assert.match((await bed.preview(() => asg("web"), { config })).about("web"), /runs 16 units/);
    assert.equal(JSON.parse((await bed.audit(["--json"])).stdout).groups[0].unit, "units");
  });
});

describe("the file that a preview hands over", () => {
  const bed = useBed();
  const folder = join(bed.dir, ".pulumi-home/capacity-guard");
  let generation = 0;
  const replaced = (desired) => {
    const namePrefix = `web-${++generation}-`;
    return () => asg("web", { namePrefix, max: secret(9000), desired }, ignoreCapacity);
  };

  before(() => bed.deploy(replaced(2)));
  beforeEach(() => bed.aws.scale("web", 30));

  it("holds no secret size, and still gets a safe replacement through", async () => {
    const program = replaced(4242);
    succeeded(await bed.preview(program, { config, flags: AUTOMATED }));
    const handedOver = bed.handedOver();
    succeeded(await bed.up(program, { config, flags: AUTOMATED }));
    assert.match(handedOver, /create-first/);
    assert.doesNotMatch(handedOver, /":(30|9000)\b/);
    assert.equal(bed.aws.size("web"), 4242);
  });

  it("is one for each backend", async () => {
    const env = { PULUMI_BACKEND_URL: `file://${bed.dir}/other` };
    bed.write("other/file", "");
    succeeded(await bed.pulumi(["stack", "init", "dev"], env));
    succeeded(await bed.preview(replaced(40), { config, flags: AUTOMATED }));
    const [left] = readdirSync(folder);
    succeeded(await bed.previewAndUp(() => asg("elsewhere"), { config, env }));
    assert.deepEqual(readdirSync(folder), [left]);
  });

  it("is one for each checkout, whose Pulumi.yaml may name a backend of its own", async () => {
    const options = { config, env: { PULUMI_BACKEND_URL: "" } };
    const count = readdirSync(folder).length;
    for (const checkout of ["one", "two"]) {
      bed.write(
        `${checkout}/Pulumi.yaml`,
        `name: shop\nruntime: nodejs\nbackend: { url: "file://${bed.dir}/${checkout}" }\n`,
      );
      const inCheckout = ["--cwd", join(bed.dir, checkout)];
      succeeded(await bed.pulumi(["stack", "init", "dev", ...inCheckout], options.env));
      succeeded(await bed.preview(() => asg(checkout), { ...options, flags: [...AUTOMATED, ...inCheckout] }));
    }
    assert.equal(readdirSync(folder).length, count + 2);
  });

  it("stops the preview if it cannot be written, where the update would be blocked halfway", async () => {
    rmSync(folder, { recursive: true });
    bed.write(".pulumi-home/capacity-guard", "a file in the folder's place");
    const program = replaced(40);
    const run = await bed.previewAndUp(() => [asg("first"), program()], { config });
    assert.match(run.about("web"), /could not write its file under \$PULUMI_HOME[^]*Fix: make that folder writable/);
    assert.deepEqual([bed.aws.size("first"), bed.aws.size("web")], [undefined, 30]);
  });
});
