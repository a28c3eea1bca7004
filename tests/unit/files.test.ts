import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { adapt } from "../../policies/adapter";
import { createSession } from "../../policies/session";
import { ASG, shown } from "../support/core";

describe("the report of an update that ends without notice", () => {
  const folder = mkdtempSync(join(tmpdir(), "capacity-guard-"));
  after(() => rmSync(folder, { recursive: true }));

  /** Gives a function that makes one finding and then reads the report. */
  function updateWithReport(name) {
    const path = join(folder, name);
    const session = createSession({
      mode: "update",
      env: { CAPACITY_GUARD_REPORT: path },
      config: {},
      now: Date.now,
      secretPathsOf: () => [],
      isMandatory: () => undefined,
    });
    const checkResource = (_, about) => [{ about, status: "violation", message: "too small" }];
    return async (policyName, group) => {
      const policy = adapt({ name: policyName, covers: () => true, checkResource }, () => session, true);
      await policy.validateResource({ ...shown(ASG, {}, { name: group }), opts: {}, getConfig: () => ({}) }, () => {});
      return readFileSync(path, "utf8");
    };
  }

  it("has each of the first findings at once", async () => {
    const find = updateWithReport("first.json");
    for (let count = 1; count <= 50; count++) {
      const { complete, groups } = JSON.parse(await find("no-live-group-removal", `g${count}`));
      assert.deepEqual([complete, groups.length], [false, count]);
    }
  });

  it("costs a few times its own size after 2,000 advisory findings, and has them all when another policy blocks", async () => {
    const find = updateWithReport("many.json");
    const sizes = new Set();
    for (let count = 1; count <= 2000; count++) sizes.add((await find("no-live-group-removal", `g${count}`)).length);
    const last = await find("no-shrink-below-live", "blocked");
    assert.equal(JSON.parse(last).groups.length, 2001);
    assert.ok([...sizes].reduce((sum, size) => sum + size) < 7 * last.length);
  });
});
