// What makes keep_live_size() safe to depend on: its server's life, and what passes through it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { attempt } from "../../core/model/values";
import { exec, IN_FOLDER, NO_PROC, succeeded, useBed } from "../support/bed";
import {
  assertDaemonsEnd,
  daemonsOf,
  eventually,
  makePythonProject,
  PYTHON,
  withDaemonKilled,
} from "../support/languages";
import { startTunnel } from "../support/proxy";
import { pulumiCli, root } from "../support/tools";

/** With PAUSE, it waits after the call for as long as the file `paused` exists. */
const PROGRAM = `
import gc
import os
import time
from pathlib import Path

import pulumi
from pulumi_aws.eks import NodeGroup, get_node_group
from pulumi_capacity_guard import keep_live_size


def program(max_size=None, exclude=()):
    if "EARLIER" in os.environ:
        declare(max_size)
        # A look-up lets the SDK send what it has so far.
        get_node_group(cluster_name="main", node_group_name=os.environ["EARLIER"])
        get_node_group(cluster_name="main", node_group_name=os.environ["EARLIER"])
        gc.collect()
        return keep_live_size()
    keep_live_size(exclude=[*exclude, *os.environ.get("EXCLUDE", "").split()])
    if "PAUSE" in os.environ:
        Path("paused").touch()
        while Path("paused").exists():
            time.sleep(0.05)
    if "NO_GROUP" in os.environ:
        return None
    if "RAISE" in os.environ:
        raise Exception("the program is broken")
    return declare(max_size)


def declare(max_size):
    if "COMPONENT" in os.environ:
        scaling = {"minSize": 1, "maxSize": int(os.environ["MAX"]), "desiredSize": 2}
        props = {"clusterName": "main", "nodeRoleArn": "role", "subnetIds": ["subnet-a"], "scalingConfig": scaling}
        options = pulumi.ResourceOptions(version="1.0.0")
        return pulumi.ComponentResource("eks:index:Pool", "pool", {**props, "version": "6.83.4"}, options, True)
    return NodeGroup(
        "pool" if pulumi.get_stack() == "dev" else "other",
        cluster_name="main",
        node_role_arn="role",
        subnet_ids=["subnet-a"],
        scaling_config={
            "min_size": 1,
            "max_size": max_size or int(os.environ["MAX"]),
            "desired_size": int(os.environ.get("SIZE", 2)),
        },
    )
`;

/** Updates each stack that it is given, all at once. It then lives on for as long as the file `finished` exists. */
const AUTOMATION = `
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pulumi import automation
from shop import program

if "TRACE" in os.environ:
    from opentelemetry.instrumentation.grpc import GrpcInstrumentorClient

    GrpcInstrumentorClient().instrument()


def update(name):
    options = automation.LocalWorkspaceOptions(env_vars={"PULUMI_BACKEND_URL": os.environ["BACKEND"]})
    declare = lambda: program(exclude=["pool"] if name == "other" else []) and None
    stack = automation.create_or_select_stack(name, project_name="shop", program=declare, opts=options)
    print(stack.up(policy_packs=[os.environ["PACK"]]).stdout)


try:
    with ThreadPoolExecutor() as pool:
        list(pool.map(update, sys.argv[1:]))
finally:
    Path("finished").touch()
    while Path("finished").exists():
        time.sleep(0.05)
`;

/** A transform that runs after ours prints what it is given, and takes out the asset, which the provider would reject. */
const PASSING_THROUGH = `
import pulumi
import pulumi_aws as aws
from pulumi_capacity_guard import keep_live_size


def observe(args):
    if args.name != "pool":
        return None
    props = dict(args.props)
    print("asset:", props.pop("tags")["file"].text)
    return pulumi.ResourceTransformResult(props, None)


keep_live_size()
pulumi.runtime.register_resource_transform(observe)
aws.eks.NodeGroup(
    "pool",
    cluster_name="main",
    node_role_arn="role",
    subnet_ids=["subnet-a"],
    scaling_config={"min_size": 1, "max_size": 50, "desired_size": 2},
    labels={"key": pulumi.Output.secret("SECRET-label"), "text": "größer ✓"},
    tags={"file": pulumi.StringAsset("whole")},
    opts=pulumi.ResourceOptions(hide_diffs=["labels"], retain_on_delete=True, custom_timeouts={"update": "7m"}),
)
`;

const UNIT_TEST = `
import os
import subprocess

import pulumi
from shop import program


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return args.name, args.inputs

    def call(self, args):
        raise AssertionError("it called the provider")


subprocess.Popen = None
pulumi.runtime.set_mocks(Mocks(), stack="dev")
pulumi.runtime.test(lambda: program(9).scaling_config.desired_size.apply(print))()
`;

/** The local address of each socket on which a process listens, as /proc/net writes it. */
function listeningAddresses(pid) {
  const open = readdirSync(`/proc/${pid}/fd`).map((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));
  const table = ["tcp", "tcp6"].flatMap((name) =>
    attempt(() => readFileSync(`/proc/net/${name}`, "utf8"), "").split("\n"),
  );
  const rows = table.map((line) => line.trim().split(/\s+/));
  return rows.filter((row) => row[3] === "0A" && open.includes(`socket:[${row[9]}]`)).map((row) => row[1]);
}

const listeningPorts = (pid) => listeningAddresses(pid).map((address) => parseInt(address.split(":")[1], 16));

function childrenOf(pid) {
  const parentOf = (other) => attempt(() => /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${other}/status`, "utf8"))[1]);
  return readdirSync("/proc")
    .map(Number)
    .filter((other) => Number(parentOf(other)) === pid);
}

describe("keep_live_size()", () => {
  const bed = useBed();
  const up = (env, options = {}) => bed.up(IN_FOLDER, { pack: null, env: { MAX: 50, ...env }, ...options });
  const pool = () => [bed.aws.of("pool")?.max, bed.aws.lowest.get("pool")];
  const paused = () => eventually(() => bed.has("paused"), "the program never paused");
  const resume = () => rmSync(join(bed.dir, "paused"));
  let restore;

  async function inline(stacks, env = {}) {
    const variables = { ...bed.env, PULUMI_BACKEND_URL: "", BACKEND: bed.env.PULUMI_BACKEND_URL, PACK: root, MAX: 50 };
    const finished = exec(PYTHON, ["automation.py", ...stacks], { cwd: bed.dir, env: { ...variables, ...env } });
    await eventually(() => bed.has("finished"), "the inline run never finished");
    await assertDaemonsEnd(bed).finally(() => rmSync(join(bed.dir, "finished")));
    return finished;
  }

  before(async () => {
    makePythonProject(bed);
    bed.installPlugin("resource-eks", "1.0.0", join(root, "tests/support/plugins/component.cjs"));
    bed.write("shop.py", PROGRAM);
    bed.write("automation.py", AUTOMATION);
    bed.write("__main__.py", "from shop import program\n\nprogram()\n");
    succeeded(await up({ MAX: 30 }));
    restore = bed.snapshot();
  });
  beforeEach(() => {
    restore();
    bed.aws.scale("pool", 23);
  });
  afterEach(() => assertDaemonsEnd(bed));

  it("listens on loopback only, and prints its warnings in Pulumi's output", async () => {
    const running = up({ PAUSE: "", SIZE: 1, EXCLUDE: "batch-* --help" });
    await paused();
    const addresses = daemonsOf(bed).map((pid) => listeningAddresses(pid).map((address) => address.split(":")[0]));
    resume();
    const { output } = succeeded(await running);
    assert.deepEqual(addresses, [["0100007F", "0100007F"]]);
    assert.match(output, /warning: capacity-guard: Node group "pool" runs 23, and stays as it is/);
    assert.match(output, /"batch-\*", which matches no group[^]*"--help", which matches no group/);
    assert.deepEqual(pool(), [50, 23]);
  });

  it("ends with a program that fails", async () => {
    assert.match((await up({ RAISE: "" })).output, /the program is broken/);
    assert.deepEqual(pool(), [30, 23]);
  });

  for (const signal of ["SIGINT", "SIGKILL"]) {
    it(`ends with a CLI that gets ${signal}`, async () => {
      let cli;
      const running = up({ PAUSE: "" }, { onStart: (child) => (cli = child) });
      await paused();
      assert.equal(daemonsOf(bed).length, 1);
      // A CLI that is killed cannot end the language host that it started.
      const plugins = childrenOf(cli.pid);
      cli.kill(signal);
      await assertDaemonsEnd(bed).finally(resume);
      if (signal === "SIGKILL") plugins.forEach((pid) => attempt(() => process.kill(pid)));
      assert.notEqual((await running).code, 0);
      rmSync(join(bed.dir, ".pulumi/locks"), { recursive: true, force: true });
      assert.deepEqual(pool(), [30, 23]);
    });
  }

  const deaths = {
    "in the middle of a call": () => withDaemonKilled(bed, () => up()),
    "under --continue-on-error": () => withDaemonKilled(bed, () => up({}, { flags: ["--continue-on-error"] })),
    "under an inline program": () => withDaemonKilled(bed, () => inline(["dev"])),
    "inside a component that does not wait for its group": async () => {
      succeeded(await up({ COMPONENT: "", MAX: 30 }));
      bed.aws.scale("pool", 23);
      const run = await withDaemonKilled(bed, () => up({ COMPONENT: "" }, { flags: ["--continue-on-error"] }));
      assert.match(run.output, /The process that serves keepLiveSize\(\) has died/);
      return run;
    },
    async "together with its watchdog, inside such a component"() {
      succeeded(await up({ COMPONENT: "", MAX: 30 }));
      bed.aws.scale("pool", 23);
      const run = await withDaemonKilled(bed, () => up({ COMPONENT: "" }), ["watchdog", "daemon"]);
      assert.match(run.output, /The process that serves keep_live_size\(\) has died/);
      return run;
    },
    async "together with its watchdog, inside such a component of an inline program"() {
      succeeded(await up({ COMPONENT: "", MAX: 30 }));
      bed.aws.scale("pool", 23);
      return withDaemonKilled(bed, () => inline(["dev"], { COMPONENT: "" }), ["watchdog", "daemon"]);
    },
    async "before the first group"() {
      const running = up({ PAUSE: "" });
      await paused();
      process.kill(daemonsOf(bed)[0], "SIGKILL");
      resume();
      return running;
    },
  };
  for (const [when, die] of Object.entries(deaths)) {
    it(`fails the run and deletes nothing if its server dies ${when}`, async () => {
      const run = await die();
      assert.notEqual(run.code, 0, run.output);
      assert.deepEqual(pool(), [30, 23]);
    });
  }

  it("serves two inline runs at once, each with its own state and patterns, and ends in a process that lives on", async () => {
    succeeded(await inline(["other"], { MAX: 30, SIZE: 5 }));
    bed.aws.scale("other", 7);
    const { output } = succeeded(await inline(["dev", "other"], { SIZE: 9 }));
    assert.deepEqual([pool(), bed.aws.size("other")], [[50, 23], 9]);
    assert.match(output, /"pool", which matches no group/);
  });

  it("keeps the size without /proc, in a folder and inline", async () => {
    succeeded(await up({ ...NO_PROC, SIZE: 25 }));
    assert.equal(bed.aws.size("pool"), 25);
    bed.aws.scale("pool", 27);
    succeeded(await inline(["dev"], { ...NO_PROC, SIZE: 25, MAX: 60 }));
    assert.deepEqual(pool(), [60, 27]);
  });

  it("does not wait for the export in a program with no group", async () => {
    succeeded(await up({ ...bed.interceptCli("exec sleep 600"), NO_GROUP: "" }));
  });

  it("works behind an https_proxy", async () => {
    const proxy = await startTunnel();
    succeeded(await up({ https_proxy: proxy.url }).finally(proxy.stop));
    assert.ok(proxy.asked.length > 0);
    assert.deepEqual(pool(), [50, 23]);
  });

  it("stops a refreshing preview in which a group comes before the call, and names the group", async () => {
    const env = { MAX: 50, EARLIER: bed.aws.of("pool").tags["eks:nodegroup-name"] };
    const run = await bed.previewAndUp(IN_FOLDER, { pack: null, env, flags: ["--refresh"] });
    assert.match(run.output, /error: capacity-guard: .* after the program has declared "pool"/);
    assert.deepEqual([run.code !== 0, pool()], [true, [30, 23]]);
  });

  it("starts only a few watchdogs, however many connect", async () => {
    const running = up({ PAUSE: "" });
    await paused();
    const sockets = listeningPorts(daemonsOf(bed)[0]).flatMap((port) =>
      Array.from({ length: 20 }, () => connect(port, "127.0.0.1")),
    );
    await Promise.all(
      sockets.map((socket) =>
        once(
          socket.on("error", () => undefined),
          "connect",
        ),
      ),
    );
    await eventually(() => daemonsOf(bed, "watchdog").length >= 3, "no watchdog was started");
    const count = daemonsOf(bed, "watchdog").length;
    sockets.forEach((socket) => socket.destroy());
    resume();
    succeeded(await running);
    assert.equal(count, 3);
  });

  it("names a Node.js that is too old", async () => {
    const older = bed.write("older.js", 'Object.defineProperty(process.versions, "node", { value: "16.20.2" });');
    const run = await up({ NODE_OPTIONS: `--require ${older}` });
    assert.match(run.output, /error: capacity-guard: Node.js 20 or later is needed, and this is Node.js 16.20.2/);
    assert.deepEqual([run.code !== 0, pool()], [true, [30, 23]]);
  });

  it("works while the SDK's calls are traced", async () => {
    succeeded(await inline(["dev"], { TRACE: "" }));
    assert.deepEqual(pool(), [50, 23]);
  });

  it("passes on options, secrets and assets", async () => {
    const main = bed.read("__main__.py");
    bed.write("__main__.py", PASSING_THROUGH);
    const run = await up().finally(() => bed.write("__main__.py", main));
    assert.match(succeeded(run).output, /asset: whole/);
    const stored = (await bed.state()).deployment.resources.find(({ urn }) => urn.endsWith("::pool"));
    const { hideDiff, retainOnDelete, customTimeouts, inputs } = stored;
    assert.deepEqual([hideDiff, retainOnDelete, customTimeouts], [["labels"], true, { update: 420 }]);
    assert.equal(inputs.labels.text, "größer ✓");
    assert.doesNotMatch(JSON.stringify(stored) + run.output, /SECRET-label/);
    assert.deepEqual(pool(), [50, 23]);
  });

  it("says in one line that Node is missing, before any resource is registered", async () => {
    const run = await up({ PATH: [dirname(pulumiCli()), dirname(PYTHON)].join(delimiter) });
    assert.notEqual(run.code, 0);
    assert.match(
      run.output,
      /error: capacity-guard: keep_live_size\(\) needs Node.js 20 or later, and `node` is not on PATH.\n/,
    );
    assert.doesNotMatch(run.output, /Traceback|aws:eks/);
    assert.deepEqual(pool(), [30, 23]);
  });

  it("does nothing and starts nothing under set_mocks", async () => {
    const { stdout } = succeeded(await exec(PYTHON, [bed.write("unit.py", UNIT_TEST)], { cwd: bed.dir, env: bed.env }));
    assert.equal(Number(stdout), 2);
  });

  it("rejects one pattern in the place of a list", async () => {
    const call = "from pulumi_capacity_guard import keep_live_size; keep_live_size(exclude='batch-*')";
    assert.match((await exec(PYTHON, ["-c", call], { env: bed.env })).output, /TypeError: .* must be a list/);
  });
});
