// An update that is blocked or stopped while a group is deleted ahead of its replacement.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { eventually } from "../../support/languages";
import { asg, cluster, ignoreSize, nodeGroup, POLICY, resource } from "../../support/programs";
import { describeIf, isStandInProvider } from "../../support/tools";

const WAIVER = { policy: POLICY, resource: "named", reason: "meant", expires: "2999-01-01", allowDownTo: 0 };

// Only the bridged provider's calls can be held back.
describeIf(!isStandInProvider)("a named group of 20 nodes, while another group ends the update", () => {
  const bed = useBed();

  /** The other group is shown to the engine once the bucket has been updated. */
  function program({ keeps, diskSize = 20, roleArn = "a", desired = 2, otherMax = 30, isEdited = true }) {
    return () => {
      if (keeps) keepLiveSize();
      const clusterName = cluster("main", { name: "main", roleArn }).name;
      nodeGroup("named", { nodeGroupName: "named", clusterName, max: 40, diskSize, desired }, ignoreSize);
      const dependsOn = resource("aws:s3/bucket:Bucket", "gate", { tags: { isEdited: `${isEdited}` } });
      asg("other", { max: otherMax, desired: null }, { dependsOn });
    };
  }

  /** Holds the bucket back until the group's deletion has begun, and that until the run has been told to end. */
  async function interrupted(edit, options) {
    let isDeleting = false;
    const isEnding = () => /mandatory|has stopped this run/.test(bed.read("events.jsonl"));
    bed.aws.stall = (action, { owner }) => {
      if (action === "update" && owner === "gate") return eventually(() => isDeleting, "no deletion began");
      if (action !== "delete" || isDeleting) return undefined;
      isDeleting = true;
      return eventually(isEnding, "the run went on");
    };
    const run = await bed.up(program({ ...edit, otherMax: 35 }), options).finally(() => (bed.aws.stall = undefined));
    assert.deepEqual([run.code !== 0, bed.aws.size("named")], [true, undefined], run.output);
    return run;
  }

  /** Sets the size that the text gives, takes the other group's fix, and runs a whole update. */
  async function bringBack(text, edit, options) {
    assert.match(text, /get a whole `pulumi up` through at once. A deleted group may come back smaller/);
    assert.doesNotMatch(text, /--target/);
    const [, size = 2] = /It ran (\d+)/.exec(text) ?? [];
    succeeded(await bed.previewAndUp(program({ ...edit, otherMax: 60, desired: Number(size) }), options));
    assert.deepEqual([bed.aws.size("named"), bed.aws.lowest.get("other")], [Number(size), 45]);
    return Number(size);
  }

  let restore;
  before(async () => {
    await bed.deploy(program({ keeps: true, isEdited: false }));
    bed.aws.scale("named", 20);
    bed.aws.scale("other", 45, { max: 60 });
    bed.waive(WAIVER);
    restore = bed.snapshot();
  });
  beforeEach(() => restore());

  it("is named by the pack's block, and comes back by its advice", async () => {
    const edit = { diskSize: 50 };
    const run = await interrupted(edit);
    assert.match(run.about("other"), /^.*\nNode group "named" may have been deleted[^]*would shrink from 45/);
    assert.equal(await bringBack(run.about("other"), edit), 20);
  });

  it("is named by the transform's stop, and comes back by its advice", async () => {
    const edit = { keeps: true, diskSize: 50 };
    const run = await interrupted(edit, { pack: null });
    assert.equal(await bringBack(run.said("named"), edit, { pack: null }), 20);
  });

  it("is named when it goes ahead of its cluster, which comes back with it", async () => {
    const edit = { keeps: true, roleArn: "b" };
    const run = await interrupted(edit, { pack: null });
    await bringBack(run.said("named"), edit, { pack: null });
  });

  it("is not named at the advisory level, which ends no update", async () => {
    const run = succeeded(await bed.up(program({ diskSize: 50, otherMax: 35 }), { config: { all: "advisory" } }));
    assert.doesNotMatch(run.output, /deleted ahead/);
  });
});

describe("groups that an update without a preview deletes ahead of their clusters", () => {
  const bed = useBed();
  afterEach(async () => {
    bed.aws.fault = undefined;
    await bed.deploy(() => undefined);
  });

  it("come back one after the other in an account that cannot be confirmed, even one that does not ignore its size", async () => {
    const program = (roleArn) => () => {
      const provider = new aws.Provider("own", { region: "us-east-1", skipRequestingAccountId: true });
      let dependsOn = [];
      for (const [name, opts] of Object.entries({ first: ignoreSize, second: ignoreSize, third: {} })) {
        const clusterName = cluster(name, { name, roleArn }, { provider, dependsOn }).name;
        dependsOn = nodeGroup(name, { nodeGroupName: name, clusterName }, { ...opts, provider });
      }
    };
    await bed.deploy(program("a"));
    succeeded(await bed.up(program("b")));
    assert.deepEqual(
      ["first", "second", "third"].map((name) => bed.aws.size(name)),
      [2, 2, 2],
    );
  });

  it("do not include one that only has the name of a deleted one, while AWS cannot be read", async () => {
    await bed.deploy(() => asg("web", { max: 50 }));
    bed.aws.scale("web", 40);
    bed.aws.fault = () => awsError(403, "AccessDenied");
    const run = await bed.up(() => asg("web", { max: 50, name: "web-1a2b3c4" }));
    assert.match(run.about("web"), /could not verify/);
    assert.equal(bed.aws.lowest.get("web"), 40);
  });
});
