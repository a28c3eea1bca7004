// Pulumi Cloud journals an update, so an export in its middle can show the state from before it. Under
// PULUMI_SKIP_CHECKPOINTS a local backend does the same.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { cluster, ignoreSize, nodeGroup, only, POLICY } from "../../support/programs";

describe("an update whose exports show none of its steps", () => {
  const bed = useBed();
  const env = ONE_CHECKPOINT;
  const inCluster = (roleArn, { name = undefined, settings = {}, groupProps = {} } = {}) => {
    const provider = new aws.Provider("own", { region: "us-east-1", ...settings });
    const main = cluster("main", { name, roleArn }, { provider });
    nodeGroup("pool", { max: 50, clusterName: main.name, ...groupProps }, { ...ignoreSize, provider });
  };
  afterEach(() => bed.deploy(() => undefined));

  it("brings back at its live size a group that it has deleted ahead of its cluster", async () => {
    const program = (roleArn) => () => {
      keepLiveSize();
      inCluster(roleArn, { name: "main" });
    };
    await bed.deploy(program("a"));
    bed.aws.scale("pool", 23);
    succeeded(await bed.previewAndUp(program("b"), { pack: null, env, flags: ["--refresh"] }));
    assert.deepEqual([bed.aws.lowest.get("pool"), bed.aws.size("pool")], [0, 23]);
  });

  it("lets that group come back in an account that cannot be confirmed", async () => {
    const program = (roleArn) => () =>
      inCluster(roleArn, { name: "main", settings: { skipRequestingAccountId: true } });
    await bed.deploy(program("a"));
    const { output } = succeeded(await bed.up(program("b"), { config: only(POLICY), env }));
    assert.match(output, /pool deleted original/);
    assert.equal(bed.aws.size("pool"), 2);
  });

  it("says that it cannot tell whether a group's cluster is replaced", async () => {
    const program = (roleArn) => () => inCluster(roleArn);
    await bed.deploy(program("a"));
    const run = succeeded(await bed.up(program("b"), { config: only("no-capacity-dip"), env }));
    assert.match(run.warnings.join(), /another cluster, .* no-capacity-dip could not check it/);
  });
});
