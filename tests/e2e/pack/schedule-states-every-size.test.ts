// The expected sizes are those that the real provider sent for each measured row.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import measured from "../../data/service-behaviour.json";
import { succeeded, useBed } from "../../support/bed";

const POLICY = "schedule-states-every-size";
const SIZES = ["minSize", "maxSize", "desiredCapacity"];
const rows = measured.filter(({ type, refresh }) => type === "aws:autoscaling/schedule:Schedule" && !refresh);
const program = (when) => () => {
  for (const { id, [when]: props } of rows) {
    if (props) new aws.autoscaling.Schedule(id, { autoscalingGroupName: "group-a", scheduledActionName: id, ...props });
  }
};

describe(POLICY, () => {
  const bed = useBed();
  let run;

  before(async () => {
    await bed.deploy(program("before"));
    run = await bed.preview(program("after"));
  });

  it("reads nothing from AWS", () => assert.deepEqual(bed.aws.calls, []));

  it("blocks the preview, but only warns of schedules that are deployed and unedited", async () => {
    assert.notEqual(run.code, 0);
    const unedited = succeeded(await bed.preview(program("before")));
    assert.match(unedited.warnings.join(), /"sched-omitrec-plain-norefresh" leaves out minSize and desiredCapacity/);
  });

  for (const { id, after, sent, outcome } of rows) {
    // AWS takes no size above the max, and no min above the desired size.
    const isForcedToZero = (key) => after.maxSize === 0 || (key === "minSize" && after.desiredCapacity === 0);
    const omitted = after ? SIZES.filter((key) => !(key in after) && !isForcedToZero(key)) : [];
    it(`${id} is ${omitted.length > 0 ? "flagged, with what is sent" : "left alone"}`, () => {
      const violation = run.about(id, POLICY);
      const message = violation || (run.warnings.find((line) => line.includes(`"${id}"`)) ?? "");
      if (omitted.length === 0) return assert.equal(message, "");
      const sentKeys = { maxSize: "MaxSize", desiredCapacity: "DesiredCapacity" };
      const emptiesGroup = omitted.some((key) => sent?.[sentKeys[key]] === 0);
      assert.equal(violation !== "", emptiesGroup);
      assert.match(
        message,
        new RegExp(`leaves out ${omitted[0]}[^]*Fix: set ${omitted[0]}.* to -1, which leaves a size alone`),
      );
      const said = [...message.split("Fix:")[0].matchAll(/(\w)(\w+) to (\d+)/g)].map(([, first, rest, size]) => [
        first.toUpperCase() + rest,
        Number(size),
      ]);
      if (sent) assert.deepEqual(Object.fromEntries(said), sent);
      if (/AWS refuses/.test(message)) assert.equal(outcome, "refused");
    });
  }
});
