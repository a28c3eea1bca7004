// After a failed replacement the transform asks the provider how much of each group runs.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { runningLookupFor } from "../../transform/lookups";
import { useBed } from "../support/bed";
import { asg, PROVIDER_VERSION, service } from "../support/programs";

describe("the look-up of what runs", () => {
  const bed = useBed();
  const program = () => {
    asg("three", { name: "three", desired: 3 });
    asg("one", { name: "one", desired: 1 });
    service("api", { name: "api", count: 6 });
  };

  it("counts an Auto Scaling group's own instances, and a service's running tasks", async () => {
    bed.aws.launchesInstances = true;
    await bed.deploy(program);
    bed.aws.of("api").runsAtMost = 2;
    const locators = [
      ...["three", "one", "none"].map((name) => ({ service: "autoscaling", name })),
      { service: "ecs", clusterName: "main", serviceName: "api" },
    ];
    const counts = [];
    await bed.deploy(async () => {
      program();
      for (const { token, args, count } of locators.map(runningLookupFor)) {
        counts.push(count(await pulumi.runtime.invoke(token, args, { version: PROVIDER_VERSION })));
      }
    });
    assert.deepEqual(counts, [3, 1, 0, 2]);
  });
});
