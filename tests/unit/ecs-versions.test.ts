// tests/released/ecs-versions.test.ts holds these rules to what the released provider plans.
import assert from "node:assert/strict";
import { entry, fakeRun, found, messageOf, shown, urnOf, verdictOf } from "../support/core";

const SERVICE = "aws:ecs/service:Service";
const ignoreChanges = ["desiredCount"];
const on = (capacityProvider) => ({ capacityProviderStrategies: [{ capacityProvider, weight: 1 }] });
const base = { name: "web-0000000", cluster: "main", desiredCount: 2, ...on("FARGATE") };

async function judge(version, edit) {
  const run = fakeRun({
    state: [entry(SERVICE, base, { ignoreChanges })],
    live: { "*": { ...found(10), unit: "tasks" } },
  });
  const provider = { urn: urnOf("pulumi:providers:aws", "team"), props: { region: "us-east-1", version } };
  const verdict = await verdictOf(run, shown(SERVICE, { ...base, ...edit }, { ignoreChanges, provider }));
  return { action: verdict.plan.action, message: await messageOf(run, verdict) };
}

describe("a service in up --skip-preview", () => {
  const forced = { forceNewDeployment: true };
  const controller = { deploymentController: { type: "CODE_DEPLOY" } };
  const table = [
    ["a new strategy", "6.83.0", on("SPOT"), "replace"],
    ["a new strategy", "7.7.0", on("SPOT"), "replace"],
    ["a new strategy", "7.8.0", on("SPOT"), "update"],
    ["a new strategy", undefined, on("SPOT"), "update-or-replace"],
    ["a new strategy", "7.48.0", on("SPOT"), "update"],
    ["a new strategy that is forced", "5.42.0", { ...on("SPOT"), ...forced }, "update"],
    ["no strategy, forced", "5.42.0", { capacityProviderStrategies: [], ...forced }, "replace"],
    ["a new controller", "7.0.0", controller, "replace"],
    ["a new controller", "7.1.0", controller, "update"],
    ["no edit", undefined, {}, "update"],
  ];
  for (const [title, version, edit, action] of table) {
    it(`with ${title} under aws ${version} is planned as ${action}`, async () => {
      assert.equal((await judge(version, edit)).action, action);
    });
  }

  it("gets a warning where the provider's version is not known", async () => {
    assert.match((await judge(undefined, on("SPOT"))).message, /capacityProviderStrategies.* may be replaced/);
  });
});
