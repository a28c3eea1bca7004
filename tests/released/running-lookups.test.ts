// After a failed replacement the transform asks the provider how much of each group runs.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { runningLookupFor } from "../../transform/lookups";
import { useBed } from "../support/bed";
import { asg, nodeGroup, PROVIDER_VERSION, service } from "../support/programs";

async function follow({ token, args, read, next }) {
  const reply = await pulumi.runtime.invoke(token, args, { version: PROVIDER_VERSION });
  const further = next?.(reply);
  return further ? follow(further) : read(reply).running;
}

describe("the look-up of what runs", () => {
  const bed = useBed();
  const program = () => {
    asg("three", { name: "three", desired: 3 });
    asg("one", { name: "one", desired: 1 });
    nodeGroup("workers", { nodeGroupName: "workers" });
    service("api", { name: "api", count: 6 });
  };

  it("counts the instances of an Auto Scaling group and of a node group, and a service's running tasks", async () => {
    bed.aws.launchesInstances = true;
    await bed.deploy(program);
    bed.aws.of("api").runsAtMost = 2;
    // moto launches no instances for a node group, so EKS names an Auto Scaling group that has some.
    bed.aws.of("workers").name = "three";
    const locators = [
      ...["three", "one", "none"].map((name) => ({ service: "autoscaling", name })),
      { service: "eks", clusterName: "main", nodegroupName: "workers" },
      { service: "ecs", clusterName: "main", serviceName: "api" },
    ];
    const counts = [];
    await bed.deploy(async () => {
      program();
      for (const locator of locators) counts.push(await follow(runningLookupFor(locator)));
    });
    assert.deepEqual(counts, [3, 1, 0, 3, 2]);
  });
});
