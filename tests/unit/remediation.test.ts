import assert from "node:assert/strict";
import { remedyFor } from "../../policies/remediation";
import { ASG, entry, fakeRun, found, shown, STACK, UNREADABLE, verdictOf } from "../support/core";
import { template } from "../support/eks-fixtures";

const base = { name: "a", minSize: 1, maxSize: 40, desiredCapacity: 2 };

describe("a remedy, for a group of 30", () => {
  const table = {
    "is the live size": { is: 30 },
    "is the min, if that is higher": { props: { minSize: 35 }, is: 35 },
    "fits the live max, if the program's is ignored": {
      props: { maxSize: 5 },
      as: { ignoreChanges: ["maxSize"] },
      is: 30,
    },
    "is none for a size that is high enough": { props: { desiredCapacity: 30 } },
    "is none for a size that is left out": { props: { desiredCapacity: undefined } },
    "is none for a size that is ignored": { as: { ignoreChanges: ["desiredCapacity"] } },
    "is none over the max": { props: { maxSize: 29 } },
    "is none for a change of unit": { props: { desiredCapacityType: "vcpu" } },
    "is none for a replacement": { args: "up --replace **" },
    "is none for what may be one": { state: [entry(ASG, base, { replacementTrigger: 1 })] },
    "is none for what --target leaves out": { args: "up -t other" },
    "is none without the state": { state: null },
    "is none without a reading": { live: { a: UNREADABLE } },
    "is none inside a template": {
      type: STACK,
      state: [entry(STACK, { name: "a", templateBody: template() })],
      props: { templateBody: template({ image: "two" }) },
    },
  };
  for (const [title, { type = ASG, props, as, is, ...given }] of Object.entries(table)) {
    it(title, async () => {
      const run = fakeRun({ state: [entry(ASG, base)], live: { a: found(30) }, ...given });
      assert.equal(remedyFor(run, await verdictOf(run, shown(type, { ...base, ...props }, as))), is);
    });
  }
});
