import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { useBed } from "../support/bed";
import { STACK, template } from "../support/eks-fixtures";
import { asg, ignoreSize, nodeGroup, resource } from "../support/programs";
import { cliIsAtLeast, root } from "../support/tools";

if (cliIsAtLeast(229)) {
  describe("pulumi policy analyze", () => {
    const bed = useBed();

    it("says only what is true of a stack that nothing is updating", async () => {
      const program = (labels) => () => {
        const first = nodeGroup("read-back", { labels });
        nodeGroup("ignored", {}, ignoreSize);
        asg("prefixed", { namePrefix: "p-" });
        resource(STACK, "stack", { templateBody: template() });
        aws.eks.NodeGroup.get("looked-up", first.id);
      };
      await bed.deploy(program({}));
      [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 10));
      await bed.deploy(program({ a: "b" }));

      const env = { ...bed.interceptCli(`touch "${bed.dir}/exported"`), CAPACITY_GUARD_REPORT: "report.json" };
      const { code, output } = await bed.pulumi(["policy", "analyze", "--policy-pack", root], env);
      assert.notEqual(code, 0);
      assert.doesNotMatch(output, /looked-up|about to be updated|would shrink|another backend/);
      const { operation, groups } = JSON.parse(bed.read("report.json"));
      assert.deepEqual([operation, bed.has("exported")], ["analyze", false]);
      assert.deepEqual(Object.fromEntries(groups.map(({ name, outcome }) => [name, outcome])), {
        "read-back": "armed",
        ignored: "safe",
        prefixed: "armed",
        stack: "safe",
      });
    });
  });
}
