import assert from "node:assert/strict";
import { join } from "node:path";
import { useBed } from "../support/bed";
import { nodeGroup, service, SERVICE_POLICY } from "../support/programs";
import { root } from "../support/tools";

const expected = {
  "1-advisory": ["advisory no-shrink-below-live", "advisory nodegroup-ignores-desired-size"],
  "2-block-shrinks": ["advisory nodegroup-ignores-desired-size", "mandatory no-shrink-below-live"],
  "3-mandatory": ["mandatory no-shrink-below-live", "mandatory nodegroup-ignores-desired-size"],
  "4-block-services": ["mandatory no-shrink-below-live", "mandatory nodegroup-ignores-desired-size"],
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

describe("the shrink of a service", () => {
  const bed = useBed();

  it("is a warning at stage 3, and is blocked at stage 4", async () => {
    await bed.deploy(() => service("api"));
    bed.aws.scale("api", 10);
    const isBlockedBy = async (name) => {
      const run = await bed.preview(() => service("api", { count: 3 }), {
        config: join(root, `examples/${name}.json`),
      });
      assert.deepEqual(run.flagged(SERVICE_POLICY), ["api"]);
      return run.code !== 0;
    };
    assert.deepEqual([await isBlockedBy("3-mandatory"), await isBlockedBy("4-block-services")], [false, true]);
  });
});
