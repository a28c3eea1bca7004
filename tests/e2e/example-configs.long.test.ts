import assert from "node:assert/strict";
import { join } from "node:path";
import { useBed } from "../support/bed";
import { nodeGroup } from "../support/programs";
import { root } from "../support/tools";

const expected = {
  "1-advisory": ["advisory no-shrink-below-live", "advisory nodegroup-ignores-desired-size"],
  "2-block-shrinks": ["advisory nodegroup-ignores-desired-size", "mandatory no-shrink-below-live"],
  "3-mandatory": ["mandatory no-shrink-below-live", "mandatory nodegroup-ignores-desired-size"],
  remediate: [],
};

describe("the example configs", () => {
  const bed = useBed();

  before(async () => {
    await bed.deploy(() => nodeGroup("workers"));
    bed.aws.scale("workers", 10);
  });

  for (const [name, findings] of Object.entries(expected)) {
    it(name, async () => {
      const run = await bed.preview(() => nodeGroup("workers", { max: 30 }), {
        config: join(root, `examples/${name}.json`),
      });
      assert.deepEqual(run.findings.map(({ level, policy }) => `${level} ${policy}`).sort(), findings);
      assert.equal(run.code !== 0, findings.join().includes("mandatory"));
    });
  }
});
