// An update that has had no preview is shown no removal. It can stop a rename, and tell of what it has deleted.
import { runtime, secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { AUTOMATED, succeeded, useBed } from "../../support/bed";
import { aliasIn } from "../../support/commands";
import { asg, ignoreCapacity, ignoreSize, NODE_GROUP, nodeGroup, service, under, urnOf } from "../../support/programs";

const DECLARERS = {
  "a node group": (name, props, opts) => nodeGroup(name, { max: 50, ...props }, { ...ignoreSize, ...opts }),
  "an Auto Scaling group": (name, props, opts) => asg(name, { max: 50, ...props }, { ...ignoreCapacity, ...opts }),
  "a service": (name, { desired = 2, max, ...props } = {}, opts) =>
    service(
      name,
      { count: desired, waitForSteadyState: true, ...(max && { taskDefinition: `app:${max}` }), ...props },
      { ignoreChanges: ["desiredCount"], ...opts },
    ),
};

const closingLineOf = ({ output }) => output.match(/capacity-guard: checked.*/g)?.join("\n") ?? "";
const messagesOf = ({ findings }) => findings.map(({ message }) => message).join("\n");

for (const [title, declare] of Object.entries(DECLARERS)) {
  describe(`${title} that runs 40, in an update without a preview`, () => {
    const bed = useBed();
    /** The old group comes only once the new one is there, which is the order in which it looks removed. */
    const oldOneLast = (props) => () => declare("old", {}, { dependsOn: declare("new", props) });
    let restore;

    before(async () => {
      await bed.deploy(() => declare("old"));
      bed.aws.scale("old", 40);
      // The stored inputs then have a size that the program has never said.
      succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
      restore = bed.snapshot();
    });
    beforeEach(() => restore());

    it("is lost to a rename without the pack, and kept with it, by the alias that it prints", async () => {
      await bed.deploy(() => declare("new"));
      assert.deepEqual([bed.aws.size("old"), bed.aws.size("new")], [undefined, 2]);
      restore();

      const run = await bed.up(() => declare("new"), { flags: ["--continue-on-error"] });
      assert.match(
        messagesOf(run),
        /"old" may be gone.* 40 (nodes|tasks)\.\nThis looks like a rename: "new" is new, and starts at 2/,
      );
      assert.deepEqual([run.code !== 0, bed.aws.size("old"), bed.aws.size("new")], [true, 40, undefined]);
      const aliases = aliasIn(messagesOf(run));
      succeeded(await bed.up(() => declare("new", {}, { aliases })));
      assert.equal(bed.aws.size("old"), 40);
    });

    it("is kept when it moves into a component with other inputs", async () => {
      const run = await bed.up(() => declare("old", { max: 60 }, under("team:index:Pool", "pool")));
      assert.match(messagesOf(run), /This looks like a move/);
      assert.deepEqual([run.code !== 0, bed.aws.size("old")], [true, 40]);
    });

    it("lets a new one pass that differs, or that starts as large", async () => {
      succeeded(await bed.up(oldOneLast({ max: 60 })));
      restore();
      succeeded(await bed.up(oldOneLast({ desired: 40 })));
    });

    it("lets a twin join it in each way that the fix gives", async () => {
      assert.match(messagesOf(await bed.up(oldOneLast())), /If both stay/);
      for (const deploy of [
        () => bed.previewAndUp(oldOneLast()),
        () => bed.previewThenUp(oldOneLast()),
        () => bed.up(() => declare("new", {}, { dependsOn: declare("old") })),
      ]) {
        restore();
        succeeded(await deploy());
        assert.deepEqual([bed.aws.size("old"), bed.aws.size("new")], [40, 2]);
      }
    });
  });
}

describe("an update without a preview", () => {
  const bed = useBed();
  const pools = (names) => () => {
    keepLiveSize();
    for (const name of names) nodeGroup(name, { max: 50, instanceTypes: [`${name.replace(/\d/, "")}.large`] });
  };
  let restore;

  before(async () => {
    await bed.deploy(pools(["busy", "drained", "staying"]));
    bed.aws.scale("busy", 40);
    bed.aws.scale("drained", 0, { min: 0 });
    restore = bed.snapshot();
  });
  beforeEach(() => restore());
  afterEach(() => bed.waive());

  it("says that removals went unchecked, and names the running group that it has deleted", async () => {
    const run = succeeded(await bed.up(pools(["staying"])));
    assert.match(closingLineOf(run), /1 removed, 1 safe\. Removals went unchecked.*has deleted: Node group "busy"$/);
    assert.match(run.warnings.join(), /"busy" was gone from the program, and has been deleted with its 40 nodes/);
    assert.equal(bed.aws.size("busy"), undefined);
  });

  it("names a group that the update of a plain up deletes, though its preview has declared it", async () => {
    const program = () => pools(runtime.isDryRun() ? ["busy", "staying"] : ["staying"])();
    const run = succeeded(await bed.previewAndUp(program));
    assert.match(closingLineOf(run), /1 safe\. The update has deleted: Node group "busy"$/);
  });

  it("names the groups of a program that declares nothing", async () => {
    assert.match(closingLineOf(succeeded(await bed.up(() => undefined))), /Removals went unchecked.*"busy"/);
  });

  it("stops a rename under the transform, also after a preview that has failed", async () => {
    const renamed = pools(["busy2", "drained", "staying"]);
    assert.notEqual((await bed.preview(renamed, { flags: AUTOMATED })).code, 0);
    assert.notEqual((await bed.up(renamed, { flags: AUTOMATED })).code, 0);
    assert.equal(bed.aws.size("busy"), 40);
  });

  it("lets a new pool pass that differs only in the size that its program says", async () => {
    const program = () => {
      keepLiveSize();
      const props = { max: 50, instanceTypes: ["busy.large"] };
      nodeGroup("busy", props, { dependsOn: nodeGroup("second", { ...props, desired: 4 }) });
    };
    succeeded(await bed.up(program));
    assert.deepEqual([bed.aws.size("busy"), bed.aws.size("second")], [40, 4]);
  });

  it("lets a drained group be renamed, and one whose removal is waived", async () => {
    bed.waive({ policy: "no-live-group-removal", resource: urnOf(NODE_GROUP, "busy"), reason: "It is idle" });
    succeeded(await bed.up(pools(["busy2", "drained2", "staying"])));
    assert.deepEqual([bed.aws.size("busy"), bed.aws.size("busy2")], [undefined, 2]);
  });
});

describe("a group with a secret input, in an update without a preview", () => {
  const bed = useBed();
  const labelled = (name, team, opts) =>
    nodeGroup(name, { max: 50, labels: { team: secret(team) } }, { ...ignoreSize, ...opts });

  it("is the twin only of a group with the same secret", async () => {
    await bed.deploy(() => labelled("old", "SECRET-one"));
    bed.aws.scale("old", 40);
    const renamed = await bed.up(() => labelled("new", "SECRET-one"));
    assert.deepEqual([renamed.code !== 0, bed.aws.size("old"), renamed.output.includes("SECRET")], [true, 40, false]);
    succeeded(await bed.up(() => labelled("old", "SECRET-one", { dependsOn: labelled("new", "SECRET-two") })));
  });
});
