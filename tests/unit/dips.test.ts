// The figures are those of AWS's documentation: its normalisation factors, and how a refresh and an upgrade take nodes.
import assert from "node:assert/strict";
import { instanceRefresh, smallerSize, upgrade } from "../../core/model/dips";
import { UNKNOWN } from "../../core/model/values";

describe("a smaller instance size for 40 nodes", () => {
  const table = [
    ["m5.4xlarge", "m5.large", 320],
    ["m5.4xlarge", "t3.micro", 2560],
    ["m5.xlarge m5.4xlarge", "m5.4xlarge m5.large", 80],
    ["m7i-flex.8xlarge", "m7i-flex.4xlarge", 80],
    ["m5.large", "m7g.large"],
    ["m5.large", "m5.xlarge"],
    ["m5.12xlarge", "m5.8xlarge"],
    ["m5.metal", "m5.large"],
    ["m5.4xlarge", "m7i.metal-24xl"],
    ["m5.4xlarge", "m5.constructor"],
  ];
  for (const [before, after, matchingCount] of table) {
    it(`from ${before} to ${after} ${matchingCount ? `is matched by ${matchingCount}` : "is no dip"}`, () => {
      assert.equal(smallerSize(40, before.split(" "), 40, after.split(" "))?.matchingCount, matchingCount);
    });
  }

  it("is no dip at a count that makes up for it, or beside a type that is not known", () => {
    assert.equal(smallerSize(40, ["m5.xlarge"], 54, ["m5.large"]), undefined);
    assert.equal(smallerSize(40, ["m5.xlarge"], 53, ["m5.large"]).left, 26.5);
    assert.equal(smallerSize(40, ["m5.xlarge", UNKNOWN], 40, ["m5.large"]), undefined);
  });
});

describe("a roll", () => {
  const minimal = { updateStrategy: "MINIMAL" };
  const table = [
    [instanceRefresh, 40, { minHealthyPercentage: 50 }, 20],
    [instanceRefresh, 40, { minHealthyPercentage: 0 }, 0],
    [instanceRefresh, 5, { minHealthyPercentage: 50 }, 3],
    [instanceRefresh, 1, undefined, 0],
    [instanceRefresh, 2, undefined, 1],
    [instanceRefresh, 3, undefined],
    [instanceRefresh, 1, { minHealthyPercentage: 100 }],
    [instanceRefresh, 1, { maxHealthyPercentage: 110 }],
    [instanceRefresh, 40, { minHealthyPercentage: UNKNOWN }],
    [upgrade, 40, { ...minimal, maxUnavailablePercentage: 50 }, 20],
    [upgrade, 3, { ...minimal, maxUnavailable: 5 }, 0],
    [upgrade, 2, minimal, 1],
    [upgrade, 40, { ...minimal, maxUnavailable: 13 }],
    [upgrade, 400, { ...minimal, maxUnavailablePercentage: 100 }],
    [upgrade, 40, { maxUnavailablePercentage: 100 }],
  ];
  for (const [rule, live, settings, left] of table) {
    it(`${rule.name} of ${live} with ${JSON.stringify(settings)} ${left === undefined ? "is no dip" : `leaves ${left}`}`, () => {
      assert.equal(rule(live, settings)?.left, left);
    });
  }
});
