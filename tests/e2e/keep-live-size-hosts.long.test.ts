// keepLiveSize() as users run it: compiled, in a process of its own, beside a second copy of the Pulumi SDK.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { exec, NO_PROC, succeeded, useBed } from "../support/bed";
import { nodeGroupDefaults, PROVIDER_VERSION } from "../support/programs";
import { pulumiCli, root } from "../support/tools";

const PROGRAM = `
  const pulumi = require("@pulumi/pulumi");
  const { keepLiveSize } = require("pulumi-capacity-guard/transform");
  module.exports = async () => {
    keepLiveSize();
    const version = "${PROVIDER_VERSION}";
    const scalingConfig = { minSize: 1, maxSize: Number(process.env.MAX), desiredSize: 2 };
    const props = { ...${JSON.stringify(nodeGroupDefaults)}, scalingConfig };
    new pulumi.CustomResource("aws:eks/nodeGroup:NodeGroup", "own", { ...props, labels: { a: pulumi.secret("SECRET-label") } }, { version });
    new pulumi.ComponentResource("eks:index:ManagedNodeGroup", "managed", { ...props, version }, { version: "1.0.0" }, true);
    const isHeavy = (path) => /node_modules.(@aws-sdk|@smithy|@pulumi.policy)/.test(path);
    process.on("exit", () => Object.keys(require.cache).some(isHeavy) && console.error("LOADED"));
  };`;

const AUTOMATION = `
  const { LocalWorkspace } = require("@pulumi/pulumi/automation");
  const inline = { projectName: "shop", stackName: "dev", program: require("./index") };
  LocalWorkspace.selectStack(inline, { workDir: process.cwd(), envVars: { PULUMI_BACKEND_URL: process.argv[2] } })
    .then((stack) => stack.up({ policyPacks: [process.argv[3]], onOutput: console.log }));`;

const UNIT_TEST = `
  const fail = () => { throw new Error("it started something"); };
  require("node:net").Server.prototype.listen = require("node:net").Socket.prototype.connect = fail;
  require("node:child_process").ChildProcess.prototype.spawn = fail;
  const newResource = ({ name, inputs }) => {
    console.log(JSON.stringify(inputs.scalingConfig, ["desiredSize", "maxSize", "minSize"]));
    return { id: name, state: inputs };
  };
  require("@pulumi/pulumi").runtime.setMocks({ newResource, call: fail }).then(require("./index"));`;

describe("keepLiveSize() from the installed package", () => {
  const bed = useBed();
  let max = 40;

  const automation = (env) =>
    exec(process.execPath, ["automation.js", bed.env.PULUMI_BACKEND_URL, root], {
      cwd: bed.dir,
      env: { ...bed.env, PULUMI_BACKEND_URL: "", ...env },
    });

  before(async () => {
    const modules = join(bed.dir, "node_modules");
    mkdirSync(modules);
    for (const name of readdirSync(join(root, "node_modules")))
      symlinkSync(join(root, "node_modules", name), join(modules, name));
    for (const name of ["dist", "package.json"])
      cpSync(join(root, name), join(modules, "pulumi-capacity-guard", name), { recursive: true });
    bed.write(
      "node_modules/pulumi-capacity-guard/node_modules/@pulumi/pulumi/index.js",
      'throw new Error("the second copy");',
    );
    bed.installPlugin("resource-eks", "1.0.0", join(root, "tests/support/plugins/component.cjs"));
    bed.write("package.json", { name: "shop", main: "index.js" });
    bed.write("index.js", PROGRAM);
    bed.write("automation.js", AUTOMATION);
    succeeded(await automation({ MAX: max }));
  });

  const hosts = {
    "in an inline program of the Automation API": automation,
    "there without /proc": (env) => automation({ ...env, ...NO_PROC }),
    ...(existsSync(join(dirname(realpathSync(pulumiCli())), "pulumi-language-nodejs")) && {
      "in a project folder": (env) => bed.pulumi(["up", "--yes", "--policy-pack", root], env),
    }),
  };
  it("does nothing and starts nothing in a unit test under setMocks", async () => {
    bed.write("unit.js", UNIT_TEST);
    const { output } = succeeded(
      await exec(process.execPath, ["unit.js"], { cwd: bed.dir, env: { ...bed.env, MAX: 9 } }),
    );
    assert.equal(output, '{"desiredSize":2,"maxSize":9,"minSize":1}\n'.repeat(2));
  });

  for (const [title, up] of Object.entries(hosts)) {
    it(`keeps the size of a group, and of one inside a component, ${title}`, async () => {
      const live = ++max - 18;
      ["own", "managed"].forEach((name) => bed.aws.scale(name, live));
      const { output } = succeeded(await up({ MAX: max }));
      for (const name of ["own", "managed"])
        assert.deepEqual([bed.aws.of(name).max, bed.aws.lowest.get(name)], [max, live]);
      assert.doesNotMatch(output + JSON.stringify(await bed.state()), /LOADED|SECRET-label/);
    });
  }
});
