import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { POLICY_NAMES } from "../../core/model/policy-names";
import manifest from "../../package.json";
import lock from "../../package-lock.json";
import { Bed, exec, succeeded } from "../support/bed";
import { nodeGroup } from "../support/programs";
import { PulumiCloud } from "../support/pulumi-cloud";
import { startRegistry } from "../support/registry";
import { cliIsAtLeast, pulumiCli, root } from "../support/tools";

describe("through Pulumi Cloud", () => {
  const bed = new Bed();
  const cloud = new PulumiCloud();
  const installed = join(bed.dir, ".pulumi-home/policies/acme", `pulumi-analyzer-capacity-guard-v${manifest.version}`);
  const inClone = async (command, ...args) => succeeded(await exec(command, args, { cwd: root, env: bed.env }));
  let registry, run;

  before(async () => {
    registry = await startRegistry();
    await cloud.start();
    const env = { ...registry.env, PULUMI_BACKEND_URL: cloud.url, PULUMI_ACCESS_TOKEN: "dummy" };
    await bed.start({ stack: "acme/dev", env, shortcuts: false });
    await bed.deploy(() => [nodeGroup("workers"), nodeGroup("fixed", { min: 2, max: 2 })]);
    bed.aws.scale("workers", 10);

    await inClone(pulumiCli(), "policy", "publish", "acme");
    const config = join(root, "examples/3-mandatory.json");
    succeeded(await bed.pulumi(["policy", "enable", "acme/capacity-guard", "latest", "--config", config]));
    // An old CLI does not read a pack's options when it installs one.
    if (cliIsAtLeast(252)) bed.write("yarn.lock", "");
    // A common setting of a member's, under which npm leaves out peer dependencies.
    bed.write(".npmrc", "legacy-peer-deps=true\n");
    const PATH = dirname(bed.write("bin/yarn", "#!/bin/sh\nexit 1\n", 0o755)) + delimiter + bed.env.PATH;
    const program = () => [nodeGroup("workers", { max: 30 }), nodeGroup("fixed", { min: 2, max: 2 })];
    run = await bed.preview(program, { pack: null, env: { PATH } });
  });
  after(() => Promise.all([bed, cloud, registry].map((part) => part.stop())));

  it("a preview with no flag downloads the pack, installs it with npm, and is blocked under the enabled config", () => {
    assert.notEqual(run.code, 0);
    assert.match(run.about("workers"), /from 10 nodes to 2/, run.output);
    assert.deepEqual([run.flagged("nodegroup-ignores-desired-size"), run.warnings], [["workers"], []]);
  });

  it("npm run publish:cloud ships the same pack, and neither leaves anything in the clone", async () => {
    const [plain, status] = [cloud.tarball, await inClone("git", "status", "--porcelain")];
    cloud.tarball = undefined;
    await inClone("npm", "run", "publish:cloud", "--", "acme");
    assert.ok(plain.equals(cloud.tarball));
    assert.equal((await inClone("git", "status", "--porcelain")).stdout, status.stdout);
  });

  it("the published policies have their forms, which accept each example config", async () => {
    assert.deepEqual(
      [cloud.published.displayName, cloud.published.policies.length],
      ["Capacity Guard", POLICY_NAMES.length],
    );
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
    assert.ok(existsSync(join(installed, "docs/runbooks.md")));
    const { packages } = JSON.parse(readFileSync(join(installed, "npm-shrinkwrap.json"), "utf8"));
    assert.ok(packages["node_modules/@pulumi/pulumi"]);
    for (const [path, { version }] of Object.entries(packages)) assert.equal(version, lock.packages[path].version);
    const megabytes = parseInt(succeeded(await exec("du", ["-sk", installed], {})).stdout) / 1024;
    console.log(`      installed size: ${megabytes.toFixed(0)} MB`);
    assert.ok(megabytes < 120);
  });
});
