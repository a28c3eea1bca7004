import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { ASG, asg, ignoreSize, later, nodeGroup, only, POLICY, resource, urnOf } from "../../support/programs";

const config = only(POLICY, { enforcementLevel: "remediate" });

describe("the level remediate", () => {
  const bed = useBed();
  const program = (edited) => () => {
    nodeGroup(
      "bounds",
      edited ? { min: 3, max: 30, labels: { key: pulumi.secret("SECRET-label"), other: later("x") } } : {},
    );
    nodeGroup("high-min", edited ? { min: 12 } : {});
    asg("armed");
    asg("lowered", { desired: edited ? 1 : 2 });
    asg("raised", { desired: edited ? 15 : 2 });
    asg("omitted", { desired: null });
    resource("aws-native:autoscaling:AutoScalingGroup", "native", {
      minSize: "1",
      maxSize: edited ? "30" : "20",
      desiredCapacity: "2",
    });
  };

  it("keeps the nodes through a real update that edits min and max", async () => {
    await bed.deploy(program(false));
    const groups = [...bed.aws.groups.values()];
    groups.forEach(({ owner }) => bed.aws.scale(owner, 10));
    succeeded(await bed.preview(program(true), { config }));
    succeeded(await bed.up(program(true), { config }));

    const sizes = Object.fromEntries(groups.map(({ owner }) => [owner, bed.aws.size(owner)]));
    assert.deepEqual(sizes, {
      bounds: 10,
      "high-min": 12,
      armed: 10,
      lowered: 10,
      raised: 15,
      omitted: 10,
      native: 10,
    });
    assert.deepEqual(bed.aws.sent.get("bounds"), { min: 3, max: 30, desired: 10 });
    const state = JSON.stringify((await bed.state()).deployment.resources.map(({ inputs }) => inputs));
    assert.doesNotMatch(state, /SECRET-label/);
    assert.match(state, /"desiredCapacity":"10"/);
  });
});

describe("the level remediate, where it cannot help", () => {
  const bed = useBed();
  const edits = {
    ignored: (edit) => nodeGroup("ignored", edit ? { max: 30 } : { desired: 2 }, ignoreSize),
    replaced: (edit) => nodeGroup("replaced", edit ? { diskSize: 50 } : { desired: 10 }),
    "low-max": (edit) => asg("low-max", edit ? { max: 5 } : { desired: 10 }),
    forced: (edit) => asg("forced", edit ? {} : { desired: 10 }),
    "replaced-by-option": (edit) =>
      asg("replaced-by-option", { defaultCooldown: edit ? 1 : 0, desired: edit ? 2 : 10 }, { replaceOnChanges: ["*"] }),
  };
  const program =
    (...edited) =>
    () =>
      Object.entries(edits).forEach(([name, make]) => make(edited.includes(name)));
  const replace = ["--replace", urnOf(ASG, "forced")];

  before(async () => {
    await bed.deploy(program());
    Object.keys(edits).forEach((name) => bed.aws.scale(name, 10));
  });

  it("still blocks a preview", async () => {
    const run = await bed.preview(program(...Object.keys(edits)), { config, flags: replace });
    assert.deepEqual(run.flagged(), Object.keys(edits).sort());
    assert.ok(run.findings.every(({ level }) => level === "mandatory"));
  });

  for (const name of ["ignored", "replaced", "low-max"]) {
    it(`still blocks an update: ${name}`, async () => {
      const run = await bed.up(program(name), { config });
      assert.deepEqual([run.flagged(), bed.aws.lowest.get(name)], [[name], 10]);
    });
  }

  it("does not remediate without the state, which alone shows a replacement", async () => {
    const run = await bed.up(program("replaced"), {
      config: only(POLICY, { enforcementLevel: "remediate", readState: false }),
    });
    assert.deepEqual([run.flagged(), bed.aws.lowest.get("replaced")], [["replaced"], 10]);
  });
});
