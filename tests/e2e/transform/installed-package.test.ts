// keepLiveSize() as users run it: compiled, in a process of its own, beside a second copy of the Pulumi SDK.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { exec, NO_COMMAND_LINE, NO_PROC, succeeded, useBed } from "../../support/bed";
import { nodeGroupDefaults, PROVIDER_VERSION } from "../../support/programs";
import { startTunnel } from "../../support/proxy";
import { pulumiCli, root } from "../../support/tools";

const PROGRAM = `
  const pulumi = require("@pulumi/pulumi");
  const { keepLiveSize } = require("pulumi-capacity-guard/transform");
  module.exports = async () => {
    if (process.env.BEFORE) eval(process.env.BEFORE);
    keepLiveSize();
    const version = "${PROVIDER_VERSION}";
    if (process.env.AFTER) eval(process.env.AFTER);
    if (process.env.NO_GROUP) return;
    const scalingConfig = { minSize: 1, maxSize: Number(process.env.MAX), desiredSize: Number(process.env.SIZE ?? 2) };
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
    .then((stack) => stack.up({ policyPacks: process.argv.slice(3), onOutput: console.log }))
    .catch(() => process.exit(1));`;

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

  const automation = (env, packs = [root]) =>
    exec(process.execPath, ["automation.js", bed.env.PULUMI_BACKEND_URL, ...packs], {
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

  const hasNodeHost = existsSync(join(dirname(realpathSync(pulumiCli())), "pulumi-language-nodejs"));
  const inFolder = (env, packs = [root]) =>
    bed.pulumi(["up", "--yes", ...packs.flatMap((pack) => ["--policy-pack", pack])], env);
  const hosts = {
    "in an inline program of the Automation API": automation,
    "there without /proc": (env, packs) => automation({ ...env, ...NO_PROC }, packs),
    "there without /proc or ps": (env, packs) =>
      automation({ ...env, ...NO_COMMAND_LINE, PULUMI_BACKEND_URL: bed.env.PULUMI_BACKEND_URL }, packs),
    ...(hasNodeHost && { "in a project folder": inFolder }),
  };
  const groups = () => ["own", "managed"].map((name) => [bed.aws.of(name)?.max, bed.aws.lowest.get(name)]);
  const grow = (size) => ["own", "managed"].forEach((name) => bed.aws.scale(name, size));

  it("does nothing and starts nothing in a unit test under setMocks", async () => {
    bed.write("unit.js", UNIT_TEST);
    const { output } = succeeded(
      await exec(process.execPath, ["unit.js"], { cwd: bed.dir, env: { ...bed.env, MAX: 9 } }),
    );
    assert.equal(output, '{"desiredSize":2,"maxSize":9,"minSize":1}\n'.repeat(2));
  });

  it("throws its errors without the frames that Pulumi is so slow to print", async () => {
    const calls = {
      "keepLiveSize()": /finds no Pulumi run/,
      'keepLiveSize({ except: "batch" })': /except must be a list/,
      'Object.defineProperty(process.versions, "node", { value: "18.20.0" }); keepLiveSize()': /Node.js 18.20.0/,
    };
    for (const [call, says] of Object.entries(calls)) {
      const script = `
        const { keepLiveSize } = require("pulumi-capacity-guard/transform");
        try { ${call}; } catch (error) { console.log(error.stack); }`;
      const { output } = succeeded(await exec(process.execPath, ["-e", script], { cwd: bed.dir, env: bed.env }));
      assert.match(output, says);
      assert.doesNotMatch(output, /^ +at /m);
    }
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

  for (const [title, up] of Object.entries(hosts).filter(([title]) => !title.includes("/proc"))) {
    it(`keeps it behind an https_proxy, ${title}`, async () => {
      const proxy = await startTunnel();
      grow(23);
      const run = await up({ MAX: ++max, https_proxy: proxy.url }, []).finally(proxy.stop);
      succeeded(run);
      assert.ok(proxy.asked.length > 0);
      assert.deepEqual(groups(), Array(2).fill([max, 23]));
    });

    const obstacles = {
      "its server cannot listen": [
        'require("node:net").Server.prototype.listen = () => { throw new Error("EMFILE"); };',
        /error: capacity-guard: keepLiveSize\(\) could not be registered/,
      ],
      "the SDK that it finds knows no run": [
        'const state = require("@pulumi/pulumi/runtime/state"), { getStore } = state; state.getStore = () => ((state.getStore = getStore), { settings: { options: {} } });',
        /finds no Pulumi run/,
      ],
      "Node.js is too old": [
        'Object.defineProperty(process.versions, "node", { value: "18.20.0" });',
        /this is Node.js 18.20.0/,
      ],
    };
    for (const [obstacle, [BEFORE, says]] of Object.entries(obstacles)) {
      it(`touches nothing if ${obstacle}, ${title}`, async () => {
        grow(23);
        const run = await up({ MAX: max + 1, BEFORE, PULUMI_OPTION_SKIP_PREVIEW: "true" }, []);
        assert.match(run.output, says);
        assert.deepEqual([run.code !== 0, groups()], [true, Array(2).fill([max, 23])], run.output);
      });
    }
  }

  it("finds a backend with a name outside ASCII, which ps garbles", async () => {
    symlinkSync(bed.dir, join(bed.dir, "café"));
    grow(23);
    const url = `file://${bed.dir}/café`;
    const env = { ...bed.env, ...NO_PROC, PULUMI_BACKEND_URL: url, MAX: ++max };
    succeeded(await exec(process.execPath, ["automation.js", url], { cwd: bed.dir, env }));
    assert.deepEqual(groups(), Array(2).fill([max, 23]));
  });

  for (const [title, up] of Object.entries(hosts).filter(([title]) => !title.includes("/proc"))) {
    it(`does not wait for the export in a program with no group, ${title}`, async () => {
      const restore = bed.snapshot();
      const neverEnding = bed.interceptCli('case "$*" in *export*) exec sleep 600;; esac');
      const BEFORE = `new pulumi.CustomResource("aws:s3/bucket:Bucket", "logs", {}, { version: "${PROVIDER_VERSION}" })`;
      succeeded(await up({ ...neverEnding, BEFORE, NO_GROUP: "true" }, []).finally(restore));
      grow(23);
    });
  }

  it("stops an inline program whose backend it cannot find without the command line", async () => {
    const run = await automation({ MAX: max + 1, ...NO_COMMAND_LINE }, []);
    assert.match(run.output, /could not read the stack's state.*set PULUMI_BACKEND_URL/);
    assert.deepEqual(groups(), Array(2).fill([max, 23]));
  });

  it("applies a raise after a build that blocks the program for over 20 s", async () => {
    const AFTER = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 21000)";
    succeeded(await automation({ MAX: max, SIZE: 24, AFTER }, []));
    assert.equal(bed.aws.size("own"), 24);
  });

  for (const [title, env] of Object.entries({ "with /proc": {}, "without /proc": NO_PROC })) {
    it(`applies a raise beside a Group.get(), in a project folder, ${title}`, async function () {
      if (!hasNodeHost) this.skip();
      const name = `foreign-${bed.aws.size("own")}`;
      const sizes = { min: 1, max: 5, desired: 1 };
      bed.aws.create({ ...bed.aws.of("own"), service: "autoscaling", name, owner: name, sizes, props: { name } });
      const AFTER = `new pulumi.CustomResource("aws:autoscaling/group:Group", "foreign", {}, { version, id: "${name}" })`;
      const SIZE = bed.aws.size("own");
      succeeded(await inFolder({ ...env, MAX: max, SIZE, AFTER }, []));
      succeeded(await inFolder({ ...env, MAX: max, SIZE: SIZE + 1, AFTER }, []));
      assert.equal(bed.aws.size("own"), SIZE + 1);
    });
  }

  it("keeps a raise for the update when refresh --run-program sees it first, even without /proc", async function () {
    if (!hasNodeHost) this.skip();
    const env = { ...NO_PROC, MAX: max, SIZE: 33 };
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview", "--run-program"], env));
    succeeded(await inFolder(env, []));
    assert.equal(bed.aws.size("own"), 33);
  });
});
