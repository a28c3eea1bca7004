import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../support/bed";
import { STACK, template } from "../support/eks-fixtures";
import { ASG, asg, ignoreSize, nodeGroup, only, resource, urnOf } from "../support/programs";

const POLICY = "no-live-group-removal";

describe(POLICY, () => {
  const bed = useBed();
  const cluster = () => resource("aws:eks/cluster:Cluster", "cluster", {});
  const kept = () => [cluster(), asg("kept", { desired: null })];
  const renamed = (opts) => () => {
    kept();
    nodeGroup("new-name", {}, { ...ignoreSize, ...opts });
    resource(STACK, "edited", { templateBody: template().replaceAll("NodeGroup", "Renamed") });
  };
  let run;

  before(async () => {
    await bed.deploy(() => {
      kept();
      asg("removed");
      asg("abroad", {}, { provider: new aws.Provider("abroad", { region: "eu-west-1" }) });
      asg("drained", { min: 0 });
      asg("retained", {}, { retainOnDelete: true });
      asg("already-gone");
      nodeGroup("old-name", {}, ignoreSize);
      resource(STACK, "stack", { templateBody: template() });
      resource(STACK, "edited", { templateBody: template() });
    });
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, owner === "drained" ? 0 : 10));
    bed.aws.remove(bed.aws.of("already-gone"));
    run = succeeded(await bed.preview(renamed({})));
  });

  const messages = (result) =>
    Object.fromEntries(
      result.findings
        .filter(({ policy }) => policy === POLICY)
        .map(({ message }) => [/"([^"]+)" is gone/.exec(message)[1], message]),
    );

  it("names each removed group that has nodes, as an advisory", () => {
    assert.deepEqual(Object.keys(messages(run)).sort(), ["abroad", "edited", "old-name", "removed", "stack"]);
    for (const message of Object.values(messages(run))) assert.match(message, /its 10 nodes/);
    assert.doesNotMatch(messages(run).removed, /rename/);
  });

  it("points a rename to aliases, which clear it", async () => {
    assert.match(messages(run).edited, /looks like a rename: "Renamed"[^]*keep the logical id "NodeGroup"/);
    const [, aliases] = /looks like a rename: "new-name"[^]*aliases: (\[.*\])/.exec(messages(run)["old-name"]);
    const fixed = await bed.preview(renamed({ aliases: JSON.parse(aliases) }));
    assert.equal(messages(fixed)["old-name"], undefined);
  });

  it("is silent on what --target leaves out", async () => {
    const flags = ["--target", urnOf(ASG, "removed")];
    assert.deepEqual(Object.keys(messages(await bed.preview(kept, { flags }))), ["removed"]);
  });

  it("sees a stack's last group go, can block, and can be waived", async () => {
    const waivers = [{ resource: "*d", reason: "moved to Karpenter" }];
    const result = await bed.preview(cluster, { config: only(POLICY, { waivers }) });
    assert.deepEqual(Object.keys(messages(result)).sort(), ["kept", "old-name", "stack"]);
    assert.notEqual(result.code, 0);
  });
});
