import assert from "node:assert/strict";
import { ASG, entry, fakeRun, found, shown, verdictOf } from "../support/core";

const ignoreChanges = ["desiredCapacity"];
function group(weights) {
  const overrides = Object.entries(weights).map(([instanceType, weight]) => ({
    instanceType,
    weightedCapacity: weight && String(weight),
  }));
  return {
    name: "a",
    minSize: 1,
    maxSize: 40,
    desiredCapacity: 2,
    mixedInstancesPolicy: { launchTemplate: { overrides } },
  };
}

describe("a group of 16 units whose instance weights", () => {
  const table = {
    "stay the same": [{ large: 4 }, { large: 4 }, "keeps"],
    "are lowered": [{ large: 4 }, { large: 2 }, "keeps"],
    "gain a type": [{ large: 4 }, { large: 4, huge: 8 }, "keeps"],
    "are raised": [{ large: 4 }, { large: 8 }, "unit-changes"],
    "are set for the first time": [undefined, { large: 4 }, "unit-changes"],
  };
  for (const [title, [before, after, code]] of Object.entries(table)) {
    it(`${title} is judged as ${code}`, async () => {
      const stored = entry(ASG, group(before ?? { large: undefined }), { ignoreChanges });
      const run = fakeRun({ state: [stored], live: { a: { ...found(16), weights: before } } });
      assert.equal((await verdictOf(run, shown(ASG, group(after), { ignoreChanges }))).code, code);
    });
  }
});
