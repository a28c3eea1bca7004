import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { succeeded, useBed } from "../../support/bed";
import { asg, ignoreSize, nodeGroup, only, POLICY, resource } from "../../support/programs";

describe("the stored state", () => {
  const bed = useBed();
  const program = (max) => () => {
    nodeGroup("stale", { max }, ignoreSize);
    nodeGroup("safe", {}, ignoreSize);
    asg("armed");
    resource("aws:ec2/subnet:Subnet", "subnet", { vpcId: "vpc" });
  };
  const printing = (state) => bed.interceptCli(`exec cat "${bed.write("other.json", state)}"`);
  let state;

  function assertFellBack(run, reason) {
    assert.deepEqual(run.flagged(), ["armed", "stale"]);
    assert.match(run.about("shop-dev", "no-live-group-removal"), /could not verify that no group is removed/);
    const notices = run.events.filter((event) => event.diagnosticEvent?.message.includes("state could not be used"));
    assert.equal(notices.length, 1);
    assert.match(notices[0].diagnosticEvent.message, reason);
  }

  before(async () => {
    await bed.deploy(program(20));
    ["stale", "safe", "armed"].forEach((name) => bed.aws.scale(name, 10));
    state = await bed.state();
  });

  it("is exported once for all policies, without prompts or secrets, from a backend that only Pulumi.yaml names", async () => {
    bed.write("Pulumi.yaml", `name: shop\nruntime: nodejs\nbackend:\n  url: file://${bed.dir}\n`);
    const env = { ...bed.interceptCli(`echo "$@" >> "${bed.dir}/calls"`), PULUMI_BACKEND_URL: "" };
    const run = await bed.preview(program(30), { env });
    assert.equal(bed.read("calls"), "stack export --stack organization/shop/dev --non-interactive\n");
    assert.deepEqual([run.flagged(), run.warnings], [["armed", "stale"], []]);
  });

  it("is left alone by every policy under readState: false", async () => {
    const env = bed.interceptCli(`touch "${bed.dir}/exported"`);
    const run = await bed.preview(program(30), { env, config: { [POLICY]: { readState: false } } });
    assert.deepEqual([run.flagged(), run.warnings, bed.has("exported")], [["armed", "stale"], [], false]);
  });

  it("gives way to the fallback when the export fails, without repeating the CLI's words", async () => {
    const run = await bed.preview(program(30), { env: bed.interceptCli("echo postgres://me:SECRET@db >&2; exit 1") });
    assertFellBack(run, /export` failed/);
    assert.doesNotMatch(run.output, /SECRET/);
  });

  it("is exported again after a failure with no known cause, as of a file that is being written", async () => {
    const env = bed.interceptCli(`mkdir "${bed.dir}/tried" 2> /dev/null && { echo "error: EOF" >&2; exit 255; }`);
    const run = await bed.preview(program(30), { env });
    assert.deepEqual([run.flagged(), run.warnings, bed.has("tried")], [["armed", "stale"], [], true]);
  });

  it("gives way when the export hangs", async () => {
    const config = { [POLICY]: { timeoutSeconds: 2 } };
    assertFellBack(await bed.preview(program(30), { env: bed.interceptCli("exec sleep 600"), config }), /over 2 s/);
  });

  it("gives way when it is over the limit", async () => {
    const env = bed.interceptCli("exec head -c 300000000 /dev/zero");
    assertFellBack(await bed.preview(program(30), { env }), /limit of 256 MB/);
  });

  it("is discarded when its ids are not the engine's, in a preview and in up", async () => {
    const foreign = JSON.stringify(state).replace(/(stale|safe|armed)-[0-9a-f]{7}/g, "$1-0000000");
    assertFellBack(await bed.preview(program(30), { env: printing(foreign) }), /does not match/);
    const config = only(POLICY, { enforcementLevel: "advisory" });
    const update = await bed.up(program(20), { env: printing(foreign), config });
    assert.deepEqual(update.flagged(), ["armed"]);
    assert.match(update.warnings[0], /does not match/);
  });

  it("is discarded when it is empty and the stack is not", async () => {
    assertFellBack(await bed.preview(program(30), { env: printing({ version: 3, deployment: {} }) }), /does not match/);
  });

  it("is exported by the running CLI and not by an older one on PATH, and without the run's own flags", async () => {
    bed.write("only-node/pulumi", '#!/bin/sh\necho "error: unsupported checkpoint version 4" >&2; exit 255\n', 0o755);
    const node = bed.write("only-node/node", `#!/bin/sh\nexec "${process.execPath}" "$@"\n`, 0o755);
    const env = { PATH: `${dirname(node)}:/bin`, PULUMI_OPTION_CWD: "only-node/..", PULUMI_OPTION_VERSION: "7" };
    const run = await bed.preview(program(30), { env });
    assert.deepEqual([run.flagged(), run.warnings], [["armed", "stale"], []]);
  });
});

describe("a preview whose export fails", () => {
  const bed = useBed();
  const program = (type) => () => nodeGroup("pool", { nodeGroupNamePrefix: "p", instanceTypes: [type] }, ignoreSize);
  let env;

  before(async () => {
    await bed.deploy(program("t3.medium"));
    bed.aws.scale("pool", 12);
    env = bed.interceptCli("exit 1");
  });

  it("does not take a replaced group for a new one", async () => {
    const run = await bed.preview(program("m5.large"), { env, config: only(POLICY) });
    assert.match(run.about("pool"), /could not verify.* looks new.*\nCause: the stored state could not be used/);
    assert.notEqual(run.code, 0);
  });

  it("passes with the waivers that it offers, which end the next day", async () => {
    const { findings } = await bed.preview(program("m5.large"), { env });
    const waivers = findings.map(({ message }) => ({ ...JSON.parse(message.split("\n").at(-1)), reason: "checked" }));
    const tomorrow = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
    assert.ok(waivers.every(({ expires }) => expires <= tomorrow));
    const config = Object.fromEntries(waivers.map(({ policy, ...waiver }) => [policy, { waivers: [waiver] }]));
    succeeded(await bed.preview(program("m5.large"), { env, config }));
  });

  it("is left to the fallback under readState: false", async () => {
    succeeded(await bed.preview(program("m5.large"), { env, config: { [POLICY]: { readState: false } } }));
  });

  it("only warns where the program has no group", async () => {
    const run = succeeded(await bed.preview(() => resource("aws:s3/bucket:Bucket", "bucket", {}), { env }));
    assert.match(run.warnings.join(), /state could not be used/);
  });
});

describe("a secret max in a state that cannot be decrypted", () => {
  const bed = useBed();

  it("is unverified, until a refresh makes its old value irrelevant", async () => {
    const program = (max) => () => nodeGroup("workers", { max: pulumi.secret(max) }, ignoreSize);
    await bed.deploy(program(40));
    bed.aws.scale("workers", 30, { max: 50 });
    const env = bed.interceptCli('case "$*" in *--show-secrets*) exit 1;; esac');
    assert.match(
      (await bed.preview(program(50), { env })).about("workers"),
      /could not verify[^]*Fix: run with --refresh/,
    );
    succeeded(await bed.up(program(50), { env, flags: ["--refresh"] }));
    assert.equal(bed.aws.lowest.get("workers"), 30);
  });
});

describe("with no stored state, in up", () => {
  const bed = useBed();

  it("a group that only has a name prefix is unverified", async () => {
    const program = () => asg("prefixed", { namePrefix: "p-" });
    await bed.deploy(program);
    const update = await bed.up(program, { config: only(POLICY, { readState: false }) });
    assert.match(update.about("prefixed"), /could not verify[^]*readState/);
  });
});
