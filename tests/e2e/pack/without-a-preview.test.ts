// Only a preview shows the size at which the replacement of a group that ignores its size starts.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { AUTOMATED, NO_COMMAND_LINE, NO_PROC, succeeded, useBed } from "../../support/bed";
import { ASG, asg, ignoreCapacity, ignoreSize, nodeGroup, resource, urnOf } from "../../support/programs";
import { cliIsAtLeast, describeIf, isStandInProvider, itIf } from "../../support/tools";

describe("the replacement of a group that ignores its size", () => {
  const bed = useBed();
  let generation = 0;
  const replaced = (desired) => {
    const namePrefix = `web-${++generation}-`;
    return () => asg("web", { namePrefix, max: 40, desired }, ignoreCapacity);
  };
  const assertKept = (run, blocked) => {
    assert.equal(run.code !== 0, blocked, run.output);
    assert.equal(bed.aws.lowest.get("web"), 30);
  };

  before(async () => {
    await bed.deploy(replaced(2));
    bed.aws.scale("web", 30);
  });

  for (const [where, env] of Object.entries({ "with /proc": {}, "without /proc": NO_PROC })) {
    it(`goes through a plain up, and is then blocked without a preview, ${where}`, async () => {
      const { name } = bed.aws.of("web");
      const plain = await bed.previewAndUp(replaced(30), { env });
      assertKept(plain, false);
      assert.deepEqual(plain.warnings, []);
      assert.notEqual(bed.aws.of("web").name, name);

      const blind = await bed.up(replaced(2), { env, flags: ["--refresh"] });
      assertKept(blind, true);
      assert.match(blind.about("web"), /could not verify[^]*without --skip-preview[^]*--replace/);
    });
  }

  for (const [where, env] of Object.entries({
    "with /proc": {},
    "without /proc": NO_PROC,
    "with no command line": NO_COMMAND_LINE,
  })) {
    it(`is not vouched for by a separate preview, ${where}`, async () => {
      const namePrefix = `web-${++generation}-`;
      const startingAt = (desired) => () => asg("web", { namePrefix, max: 40, desired }, ignoreCapacity);
      succeeded(await bed.preview(startingAt(30), { env }));
      assertKept(await bed.up(startingAt(2), { env }), true);
    });
  }

  describe("after a preview from the same caller of the Automation API", () => {
    const flags = AUTOMATED;

    for (const [where, env] of Object.entries({ "with /proc": {}, "without /proc": NO_PROC })) {
      it(`goes through, once, ${where}`, async () => {
        const { name } = bed.aws.of("web");
        const run = await bed.previewThenUp(replaced(30), { env });
        assertKept(run, false);
        assert.notEqual(bed.aws.of("web").name, name);
        assert.doesNotMatch(run.output, /unchecked/);
        assertKept(await bed.up(replaced(2), { env, flags }), true);
      });
    }

    it("goes through with other variables and renewed secrets, as ESC gives each command", async () => {
      const program = replaced(30);
      const setToken = async (value) => succeeded(await bed.pulumi(["config", "set", "--secret", "token", value]));
      await setToken("first");
      succeeded(await bed.preview(program, { flags, env: { KUBECONFIG: "/tmp/esc-1" } }));
      await setToken("second");
      assertKept(await bed.up(program, { flags, env: { KUBECONFIG: "/tmp/esc-2" } }), false);
    });

    // Each edit comes with an ignored size of 2, which the update cannot see. Its title is what the message calls it.
    const edits = {
      'the config key "shop:desired"': async () => void succeeded(await bed.pulumi(["config", "set", "desired", "2"])),
      "a flag": () => ({ flags: [...flags, "--refresh"] }),
      "its namePrefix": () => ({ props: { namePrefix: "other-" } }),
      "its deleteBeforeReplace": () => ({ opts: { deleteBeforeReplace: true } }),
      async "its stored state"() {
        const state = await bed.state();
        state.deployment.resources.at(-1).modified = "2020-01-01T00:00:00Z";
        await bed.setState(state);
      },
    };
    for (const [what, edit] of Object.entries(edits)) {
      it(`is blocked after an edit of ${what}`, async () => {
        const namePrefix = `web-${++generation}-`;
        succeeded(await bed.preview(() => asg("web", { namePrefix, max: 40, desired: 30 }, ignoreCapacity), { flags }));
        const { props, opts, ...options } = (await edit()) ?? {};
        const edited = () => asg("web", { namePrefix, max: 40, desired: 2, ...props }, { ...ignoreCapacity, ...opts });
        const run = await bed.up(edited, { flags, ...options });
        assertKept(run, true);
        assert.match(run.about("web"), /could not verify|to 0/);
        assert.ok(run.about("web").includes(`${what} changed between the preview and the update`), run.about("web"));
      });
    }
  });

  it("goes through a plain up whose program writes files, beside a FIFO", async () => {
    execFileSync("mkfifo", [join(bed.dir, "pipe.js")]);
    const declare = replaced(30);
    const program = () => {
      for (const name of ["bundle.js", "outputs.json"]) bed.write(name, { at: performance.now() });
      declare();
    };
    assertKept(await bed.previewAndUp(program), false);
  });

  it("says which input differs between the two halves of a plain up, and gives a fix that works", async () => {
    const program = () => asg("web", { namePrefix: `web-${++generation}-`, max: 40, desired: 30 }, ignoreCapacity);
    const run = await bed.previewAndUp(program);
    assertKept(run, true);
    assert.match(run.about("web"), /its namePrefix changed between .*\nFix: pass its URN to --replace/);
    assertKept(await bed.previewAndUp(program, { flags: ["--replace", urnOf(ASG, "web")] }), false);
  });

  it("is judged again in the update, against the size that the group has by then", async () => {
    const program = replaced(30);
    let runs = 0;
    const run = await bed.previewAndUp(() => [runs++ > 0 && bed.aws.scale("web", 35), program()]);
    assert.match(run.about("web"), /from 35 nodes to 30/);
    assert.equal(bed.aws.size("web"), 35);
    bed.aws.scale("web", 30);
  });

  it("goes through without a preview under --replace, as the message says", async () => {
    assertKept(await bed.up(replaced(30), { flags: ["--replace", urnOf(ASG, "web")] }), false);
  });

  itIf(cliIsAtLeast(208))(
    "goes through with no command line under PULUMI_OPTION_REPLACE, as both runs say",
    async () => {
      const program = replaced(30);
      const plain = await bed.previewAndUp(program, { env: NO_COMMAND_LINE });
      assertKept(plain, true);
      for (const text of [plain.warnings.join(), plain.about("web")])
        assert.match(text, /Fix: set PULUMI_OPTION_REPLACE/);

      const env = { ...NO_COMMAND_LINE, PULUMI_OPTION_REPLACE: urnOf(ASG, "web") };
      assert.match((await bed.up(replaced(2), { env })).about("web"), /from 30 nodes to 2/);
      assertKept(await bed.previewAndUp(program, { env }), false);
    },
  );
});

describe("the replacement of a group with an explicit name", () => {
  const bed = useBed();
  const hooked = (props) => () => {
    const initialLifecycleHooks = [{ name: "hook", lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" }];
    asg("web", { max: 40, desired: 30, initialLifecycleHooks, ...props }, ignoreCapacity);
  };

  it("goes through the Automation API once the name is dropped, and a preview comes first, as the fix says", async () => {
    await bed.deploy(() => asg("web", { name: "web", max: 40 }, ignoreCapacity));
    bed.aws.scale("web", 30);
    assert.match((await bed.preview(hooked({ name: "web" }))).about("web"), /Fix: remove the explicit name/);
    const blocked = await bed.up(hooked({}), { flags: AUTOMATED });
    assert.match(
      blocked.about("web"),
      /Fix: run `pulumi up` without --skip-preview .*call preview\(\) and then up\(\)/,
    );
    assert.doesNotMatch(blocked.about("web"), /remove the explicit|set desiredCapacity/);
    succeeded(await bed.previewThenUp(hooked({})));
    assert.notEqual(bed.aws.of("web").name, "web");
    assert.equal(bed.aws.lowest.get("web"), 30);
  });
});

describeIf(cliIsAtLeast(249) && !isStandInProvider)("a replacement under pulumi:autonaming", () => {
  const bed = useBed();
  const program = (path) => () => {
    const role = resource("aws:iam/role:Role", "nodes", { path }, {}, { name: undefined });
    nodeGroup("pool", { nodeRoleArn: role.name, max: 40, desired: 30 }, ignoreSize);
  };

  it("goes through a plain up, though the input that replaces it is named anew in each run", async () => {
    succeeded(await bed.pulumi(["config", "set", "--path", "pulumi:autonaming.pattern", "${name}_${alphanum(6)}"]));
    await bed.deploy(program("/one/"));
    bed.aws.scale("pool", 30);
    const { key } = bed.aws.of("pool");
    succeeded(await bed.previewAndUp(program("/two/")));
    assert.match(bed.aws.of("pool").tags["eks:nodegroup-name"], /^pool_\w{6}$/);
    assert.deepEqual([bed.aws.groups.has(key), bed.aws.lowest.get("pool")], [false, 30]);
  });
});
