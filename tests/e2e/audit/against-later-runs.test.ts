// `pulumi policy analyze` and the audit, on one stack that nothing is updating. Both are held to what later runs then do.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { STACK, template } from "../../support/eks-fixtures";
import { ASG, asg, ignoreCapacity, ignoreSize, nodeGroup, resource, urnOf } from "../../support/programs";
import { cliIsAtLeast, describeIf, root } from "../../support/tools";

describeIf(cliIsAtLeast(229))("a stack that nothing is updating", () => {
  const bed = useBed();
  const program = (isEdited, alsoKept) => () => {
    keepLiveSize({
      except: ["read-back", "ignored", "prefixed", "outgrown", "tainted"].filter((name) => name !== alsoKept),
    });
    const first = nodeGroup("read-back", { labels: isEdited ? { a: "b" } : {} });
    nodeGroup("ignored", {}, ignoreSize);
    asg("prefixed", { namePrefix: "p-" });
    asg("outgrown", { max: 20 }, ignoreCapacity);
    asg("tainted", {}, ignoreCapacity);
    nodeGroup("upgrading", { max: 30 });
    nodeGroup("sent-by-transform", { max: isEdited ? 30 : 20 });
    asg("tainted-under-transform");
    resource(STACK, "stack", { templateBody: template() });
    aws.eks.NodeGroup.get("looked-up", first.id);
  };
  const byName = (groups, valueOf) => Object.fromEntries(groups.map((group) => [group.name, valueOf(group)]));
  let analysis, audited;

  before(async () => {
    await bed.deploy(program(false));
    for (const { owner } of bed.aws.groups.values()) bed.aws.scale(owner, 10);
    await bed.deploy(program(true));
    bed.aws.scale("outgrown", 25, { max: 30 });
    bed.aws.scale("sent-by-transform", 15);
    bed.aws.scale("upgrading", 36, { max: 36, eks: { max: 30, desired: 30 } });
    const tainted = ["tainted", "tainted-under-transform"].map((name) => urnOf(ASG, name));
    succeeded(await bed.pulumi(["state", "taint", "--yes", ...tainted]));

    const env = { ...bed.interceptCli(`touch "${bed.dir}/exported"`), CAPACITY_GUARD_REPORT: "report.json" };
    analysis = await bed.pulumi(["policy", "analyze", "--policy-pack", root], env);
    audited = JSON.parse((await bed.audit(["--json"])).stdout).groups;
  });

  it("policy analyze says only what is true of it", () => {
    assert.notEqual(analysis.code, 0);
    assert.doesNotMatch(analysis.output, /looked-up|about to be updated|would shrink|another backend/);
    assert.match(analysis.output, /sets maxSize to 20 and does not ignore it[^]*?Fix: raise maxSize to at least 30/);
    const { operation, groups } = JSON.parse(bed.read("report.json"));
    assert.deepEqual([operation, bed.has("exported")], ["analyze", false]);
    assert.deepEqual(
      byName(groups, ({ outcome }) => outcome),
      {
        "read-back": "armed",
        ignored: "safe",
        prefixed: "armed",
        outgrown: "armed",
        // A policy is not shown a taint.
        tainted: "safe",
        upgrading: "safe",
        "sent-by-transform": "safe",
        "tainted-under-transform": "safe",
        stack: "safe",
      },
    );
  });

  it("the audit gives the size that a refresh or a pending replacement then leaves", async () => {
    const restore = bed.snapshot();
    await bed.deploy(program(true), { flags: ["--refresh"] });
    // Only an edit would shrink these two.
    const exposed = audited.filter(({ name }) => name !== "ignored" && name !== "stack");
    assert.deepEqual(
      byName(exposed, ({ live, atRisk }) => live - atRisk),
      byName(exposed, ({ name }) => bed.aws.size(name)),
    );
    assert.deepEqual([bed.aws.size("outgrown"), bed.aws.size("tainted")], [20, 2]);
    restore();
  });

  it("the audit's fix for a tainted group saves it", async () => {
    assert.match(audited.find(({ name }) => name === "tainted").fix, /^call keepLiveSize\(\)/);
    await bed.deploy(program(true, "tainted"));
    assert.equal(bed.aws.size("tainted"), 10);
  });
});
