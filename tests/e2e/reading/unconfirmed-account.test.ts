// Under skipRequestingAccountId, a group that AWS does not show may be gone, or may be in another account.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { asg, cluster, ignoreSize, nodeGroup, only, POLICY } from "../../support/programs";

describe("a stored group that AWS does not show, in an account that cannot be confirmed", () => {
  const bed = useBed();
  const config = only(POLICY);
  const program = (roleArn) => () => {
    const provider = new aws.Provider("own", { region: "us-east-1", skipRequestingAccountId: true });
    const main = cluster("main", { name: "main", roleArn }, { provider });
    // The pack first reads AWS when it meets a group, which is then after the cluster's replacement.
    asg("web", {}, { provider, dependsOn: main });
    nodeGroup("pool", { nodeGroupName: "pool", clusterName: main.name }, { ...ignoreSize, provider });
  };

  before(async () => {
    bed.aws.keys.set("AKIDTWO", "222222222222");
    await bed.deploy(program("a"));
  });

  it("is unverified in the pack and in the audit", async () => {
    const env = { AWS_ACCESS_KEY_ID: "AKIDTWO" };
    const preview = await bed.preview(program("a"), { config, env });
    assert.match(preview.about("web"), /could not verify[^]*skipRequestingAccountId/);
    const { groups } = JSON.parse((await bed.audit(["--json"], env)).stdout);
    assert.deepEqual(
      groups.map(({ risk }) => risk),
      ["unverified", "unverified"],
    );
  });

  it("comes back when this very update has deleted it ahead of its cluster", async () => {
    const { output } = succeeded(await bed.up(program("b"), { config }));
    assert.match(output, /pool deleted original[^]*checked 2 groups: 1 new, 1 safe/);
    assert.equal(bed.aws.size("pool"), 2);
  });

  it("comes back through the refresh that the message advises, if it was deleted", async () => {
    bed.aws.remove(bed.aws.of("web"));
    assert.match((await bed.preview(program("b"), { config })).about("web"), /run `pulumi refresh` if it was deleted/);
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    succeeded(await bed.up(program("b"), { config }));
    assert.equal(bed.aws.size("web"), 2);
  });
});
