// The rows of the schedule policy's test, held to what the released provider sends.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import measured from "../data/service-behaviour.json";
import { succeeded, useBed } from "../support/bed";
import { asg } from "../support/programs";

const POLICY = "schedule-states-every-size";
const NAMES = { MinSize: "min", MaxSize: "max", DesiredCapacity: "desired" };

for (const refresh of [false, true]) {
  describe(`every measured schedule, ${refresh ? "with" : "without"} --refresh`, () => {
    const bed = useBed();
    const rows = measured.filter((row) => row.type === "aws:autoscaling/schedule:Schedule" && row.refresh === refresh);
    const program = (when) => () => {
      const { name } = asg("group-a");
      for (const { id, [when]: props } of rows) {
        if (props) new aws.autoscaling.Schedule(id, { autoscalingGroupName: name, scheduledActionName: id, ...props });
      }
    };
    const flags = refresh ? ["--refresh"] : [];
    let preview;

    before(async () => {
      await bed.deploy(program("before"));
      bed.aws.sent.clear();
      preview = await bed.preview(program("after"), { flags });
      succeeded(await bed.up(program("after"), { flags, pack: null }));
    });

    for (const { id, after, sent } of rows) {
      it(`${id} sends what was measured, and is blocked if a size that it leaves out empties the group`, () => {
        const seen = bed.aws.sent.get(id) ?? {};
        const expected = Object.entries(sent ?? {}).map(([key, value]) => [NAMES[key], value]);
        assert.deepEqual(seen, Object.fromEntries(expected));

        const isMeant = after?.maxSize === 0;
        const omittedAsZero = (key, name) => after && !(key in after) && seen[name] === 0;
        const empties = !isMeant && (omittedAsZero("maxSize", "max") || omittedAsZero("desiredCapacity", "desired"));
        assert.equal(preview.about(id, POLICY) !== "", Boolean(empties));
      });
    }
  });
}
