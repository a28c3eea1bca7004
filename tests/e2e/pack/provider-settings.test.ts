// Verdicts that hang on the provider's version, its environment, or the unit in which it counts.
import { ProviderResource } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import {
  asg,
  ignoreCapacity,
  only,
  POLICY,
  PROVIDER_VERSION,
  resource,
  SERVICE,
  SERVICE_POLICY,
} from "../../support/programs";
import { cliIsAtLeast, describeIf, isStandInProvider } from "../../support/tools";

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
