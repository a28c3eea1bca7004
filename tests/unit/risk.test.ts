import assert from "node:assert/strict";
import { groupsToAudit } from "../../audit/stored-groups";
import { riskOf } from "../../audit/risk";
import { ASG, CIPHERTEXT, entry, fakeRun, found, STACK, UNREADABLE, urnOf } from "../support/core";
import { capacity, managed } from "../support/templates";

const provider = { urn: urnOf("pulumi:providers:aws", "default"), type: "pulumi:providers:aws", inputs: {} };
const group = entry(ASG, { name: "a", minSize: 1, maxSize: 40, desiredCapacity: 2 });
const stack = (template) =>
  entry(STACK, { name: "a", templateBody: template.Resources ? JSON.stringify(template) : template });
const MISSING = { status: "missing" };

describe("the risk of a stored group", () => {
  const table = {
    "that AWS no longer has": [group, MISSING, "none"],
    "that an unconfirmed account lacks": [group, { ...UNREADABLE, status: "unconfirmed" }, "unverified"],
    "that cannot be read": [group, UNREADABLE, "unverified"],
    "at its stored size": [group, found(2), "none"],
    "of aws-native that ignores its size": [
      entry(
        "aws-native:autoscaling:AutoScalingGroup",
        { autoScalingGroupName: "a", desiredCapacity: "2" },
        { ignoreChanges: ["desiredCapacity"] },
      ),
      found(9),
      "stale",
    ],
    "in a template without a desired size": [stack(capacity()), found(9, 1, 30), "none"],
    "that is a node group in a template": [stack(managed({ pool: { NodegroupName: "a" } })), found(9, 1, 30), "armed"],
    "in a template that cannot be decrypted": [stack(CIPHERTEXT), found(9), "unverified"],
    "there, when AWS shows no Auto Scaling group": [stack(CIPHERTEXT), MISSING, "unverified"],
  };
  for (const [title, [resource, live, risk]] of Object.entries(table)) {
    it(`${title} is ${risk}`, async () => {
      const [toAudit] = await groupsToAudit(fakeRun({ mode: "analyze", state: [provider, resource] }));
      assert.equal(riskOf({ ...toAudit, live }).status, risk);
    });
  }
});
