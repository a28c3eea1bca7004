// The fix for a service hangs on who scales it: a target of the program, one of another stack, or nothing.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { service, SERVICE_POLICY, target } from "../../support/programs";

const IGNORE = `add "desiredCount" to the resource's ignoreChanges option`;
const ignoring = { ignoreChanges: ["desiredCount"] };
const asksForTargets = ({ action }) => action === "DescribeScalableTargets";
const targetOf = (name, { name: inAws }) =>
  target(`${name}-bounds`, { resourceId: pulumi.interpolate`service/main/${inAws}`, minCapacity: 2, maxCapacity: 60 });

describe("the fix for a service of 40 tasks", () => {
  const bed = useBed();
  const about = (run, name) => run.about(name, SERVICE_POLICY);
  const replaced = { name: "named", launchType: "FARGATE", waitForSteadyState: true };

  function before40() {
    for (const name of ["reverted", "gains-target", "fixed"]) service(name, { count: 40 });
    service("named", { name: "named", count: 40 }, ignoring);
    service("by-hand", { count: 3 });
    targetOf("loses-target", service("loses-target", { count: 4 }, ignoring));
  }
  function edited() {
    service("reverted", { count: 4 });
    targetOf("gains-target", service("gains-target", { count: 2 }));
    service("fixed", { count: 4 });
    service("named", { ...replaced, count: 40 }, ignoring);
    service("by-hand", { count: 3 });
    service("loses-target", { count: 4 });
  }

  let run, restore;
  before(async () => {
    await bed.deploy(before40);
    for (const name of ["reverted", "named"]) bed.aws.targets.set(bed.aws.of(name).key, { min: 4, max: 60 });
    for (const name of ["reverted", "gains-target", "by-hand", "loses-target"]) bed.aws.scale(name, 40);
    restore = bed.snapshot();
    run = await bed.preview(edited);
  });
  beforeEach(() => restore());

  it("is to ignore the count where a target scales it, and names the target", () => {
    assert.ok(
      about(run, "reverted").includes(
        `Fix: ${IGNORE}. Its count is set by the scalable target "service/main/reverted-`,
      ),
    );
    assert.ok(
      about(run, "gains-target").includes(
        `Fix: ${IGNORE}. Its count is set by the scalable target "gains-target-bounds".`,
      ),
    );
    assert.doesNotMatch(about(run, "reverted") + about(run, "gains-target"), /keepLiveSize/);
  });

  it("is to state the count where none does, or will", () => {
    assert.match(about(run, "fixed"), /Fix: set desiredCount to 40\. See/);
    for (const name of ["by-hand", "loses-target"]) {
      assert.ok(
        about(run, name).includes(
          `Fix: set desiredCount to 40. It has no scalable target, but if something else scales it, ${IGNORE}`,
        ),
      );
    }
  });

  it("says that a target in another stack must follow a new name", () => {
    assert.match(
      about(run, "named"),
      /Fix: remove the explicit name.* another name in AWS, .*"service\/main\/named" outside this stack must follow/,
    );
  });

  it("is both fixes if AWS cannot be asked", async () => {
    bed.aws.fault = (call) => asksForTargets(call) && awsError(400, "AccessDeniedException");
    const message = about(await bed.preview(edited).finally(() => (bed.aws.fault = undefined)), "reverted");
    assert.ok(
      message.includes(`Fix: if an autoscaler scales it, ${IGNORE}. If nothing does, set desiredCount to 40.`),
      message,
    );
    assert.match(message, /access was denied to application-autoscaling:DescribeScalableTargets/);
  });

  it("holds when the autoscaler descends, and a green run asks for no target", async () => {
    const fixed = (taskDefinition) => () => {
      service("reverted", { count: 4, taskDefinition }, ignoring);
      for (const name of ["gains-target", "fixed", "by-hand", "loses-target"]) service(name, { count: 40 });
      service("named", { name: "named", count: 40 }, ignoring);
    };
    succeeded(await bed.previewAndUp(fixed("app:2")));
    assert.equal(bed.aws.lowest.get("reverted"), 40);
    bed.aws.scale("reverted", 8);
    succeeded(await bed.previewAndUp(fixed("app:3"), { flags: ["--refresh"] }));
    assert.deepEqual([bed.aws.size("reverted"), bed.aws.calls.filter(asksForTargets)], [8, []]);
  });
});

describe("a service of 40 that gets a target and a count of 2, under the transform alone", () => {
  const bed = useBed();
  const programs = {
    "comes after it": (props, opts) => targetOf("api", service("api", { name: "api", count: 2, ...props }, opts)),
    "comes before it"(props, opts) {
      const dependsOn = targetOf("api", { name: "api" });
      service("api", { name: "api", count: 2, ...props }, { ...opts, dependsOn });
    },
  };
  const kept =
    (declare, ...args) =>
    () =>
      void [keepLiveSize(), declare(...args)];
  let restore;

  before(async () => {
    await bed.deploy(kept(service, "api", { name: "api", count: 40 }));
    restore = bed.snapshot();
  });
  beforeEach(() => restore());

  for (const [order, declare] of Object.entries(programs)) {
    it(`fails the preview if the target ${order}`, async () => {
      const run = await bed.previewAndUp(kept(declare), { pack: null });
      assert.ok(
        run
          .said("api")
          .includes(
            `from 40 to 2, in the same change that gives it the scalable target "api-bounds". That stops the run. Fix: ${IGNORE}.`,
          ),
        run.output,
      );
      assert.deepEqual([run.code !== 0, bed.aws.size("api")], [true, 40]);
    });
  }

  it("fails the preview of a replacement, in which the target's service is not known yet", async () => {
    const run = await bed.preview(kept(programs["comes after it"], { name: undefined, launchType: "FARGATE" }), {
      pack: null,
    });
    assert.match(run.said("api"), /That stops the run/);
  });

  it("keeps its tasks with the fix", async () => {
    succeeded(await bed.previewAndUp(kept(programs["comes after it"], {}, ignoring), { pack: null }));
    assert.deepEqual([bed.aws.size("api"), bed.aws.targets.size], [40, 1]);
  });

  it("still gets the target in an update without a preview, which says what it has done", async () => {
    const run = succeeded(await bed.up(kept(programs["comes after it"]), { pack: null }));
    assert.match(run.said("api"), /is lowered from 40 to 2 by this update/);
    assert.equal(bed.aws.targets.size, 1);
  });
});
