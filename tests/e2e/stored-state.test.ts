import assert from "node:assert/strict";
import { succeeded, useBed } from "../support/bed";
import { asg, ignoreSize, nodeGroup, only, POLICY, resource } from "../support/programs";

describe("the stored state", () => {
  const bed = useBed();
  const program = (max) => () => {
    nodeGroup("stale", { max }, ignoreSize);
    nodeGroup("safe", {}, ignoreSize);
    asg("armed");
    resource("aws:ec2/subnet:Subnet", "subnet", {});
  };
  const printing = (state) => bed.interceptCli(`exec cat "${bed.write("other.json", state)}"`);
  let state;

  function assertFellBack(run, reason) {
    assert.deepEqual(run.flagged(), ["armed", "stale"]);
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

  it("is not needed where no stack is named, as under `pulumi policy analyze`", async () => {
    // This CLI may predate that command, so the launcher withholds the same variables that it does.
    const launcher = `#!/bin/sh
      unset PULUMI_NODEJS_ORGANIZATION PULUMI_NODEJS_PROJECT PULUMI_NODEJS_STACK PULUMI_NODEJS_DRY_RUN PULUMI_CONFIG
      exec "${process.execPath}" "$@"`;
    bed.write("intercept/node", launcher, 0o755);
    const env = bed.interceptCli(`touch "${bed.dir}/exported"`);
    const withPrefix = () => {
      program(20)();
      asg("prefixed", { namePrefix: "p-" });
    };
    await bed.deploy(withPrefix);
    bed.aws.scale("prefixed", 7);
    const run = succeeded(await bed.preview(withPrefix, { env, config: { all: "advisory" } }));
    assert.deepEqual([run.flagged(), bed.has("exported")], [["armed", "prefixed"], false]);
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
