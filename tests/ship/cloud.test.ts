import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json";
import lock from "../../package-lock.json";
import { Bed, exec, succeeded } from "../support/bed";
import { nodeGroup } from "../support/programs";
import { PulumiCloud } from "../support/pulumi-cloud";
import { startRegistry } from "../support/registry";
import { root } from "../support/tools";

describe("through Pulumi Cloud", () => {
  const bed = new Bed();
  const cloud = new PulumiCloud();
  const installed = join(bed.dir, ".pulumi-home/policies/acme", `pulumi-analyzer-capacity-guard-v${manifest.version}`);
  let registry, run;

  before(async () => {
    registry = await startRegistry();
    await cloud.start();
    const env = { ...registry.env, PULUMI_BACKEND_URL: cloud.url, PULUMI_ACCESS_TOKEN: "dummy" };
    await bed.start({ stack: "acme/dev", env });
    await bed.deploy(() => [nodeGroup("workers"), nodeGroup("fixed", { min: 2, max: 2 })]);
    bed.aws.scale("workers", 10);

    succeeded(await exec("npm", ["run", "publish:cloud", "--", "acme"], { cwd: root, env: bed.env }));
    const config = join(root, "examples/3-mandatory.json");
    succeeded(await bed.pulumi(["policy", "enable", "acme/capacity-guard", "latest", "--config", config]));
    run = await bed.preview(() => [nodeGroup("workers", { max: 30 }), nodeGroup("fixed", { min: 2, max: 2 })], {
      pack: null,
    });
  });
  after(() => [bed, cloud, registry].forEach((part) => part.stop()));

  it("a preview with no flag downloads the pack, installs it, and is blocked under the enabled config", () => {
    assert.notEqual(run.code, 0);
    assert.match(run.output, /Installing policy pack capacity-guard/);
    assert.match(run.about("workers"), /from 10 nodes to 2/);
    assert.deepEqual([run.flagged("nodegroup-ignores-desired-size"), run.warnings], [["workers"], []]);
  });

  it("the published policies have their forms, which accept each example config", async () => {
    assert.deepEqual([cloud.published.displayName, cloud.published.policies.length], ["Capacity Guard", 7]);
    for (const { displayName, configSchema } of cloud.published.policies)
      assert.ok(displayName && configSchema.properties.waivers);
    for (const name of ["1-advisory", "2-block-shrinks", "3-mandatory", "remediate"]) {
      const config = join(root, `examples/${name}.json`);
      succeeded(
        await bed.pulumi(["policy", "validate-config", "acme/capacity-guard", manifest.version, "--config", config]),
      );
    }
  });

  it("what members install is compiled, locked, free of tests and devDependencies, and under 120 MB", async () => {
    for (const path of [
      "tests",
      "policies",
      "node_modules/@pulumi/aws",
      "node_modules/typescript",
      "node_modules/mocha",
    ]) {
      assert.ok(!existsSync(join(installed, path)), path);
    }
    const { packages } = JSON.parse(readFileSync(join(installed, "npm-shrinkwrap.json"), "utf8"));
    for (const [path, { version }] of Object.entries(packages)) assert.equal(version, lock.packages[path].version);
    const megabytes = parseInt(succeeded(await exec("du", ["-sk", installed], {})).stdout) / 1024;
    console.log(`      installed size: ${megabytes.toFixed(0)} MB`);
    assert.ok(megabytes < 120);
  });
});
