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

  it("has every finding so far", async () => {
    const path = join(folder, "report.json");
    const session = createSession({
      mode: "update",
      env: { CAPACITY_GUARD_REPORT: path },
      config: {},
      now: Date.now,
      secretPathsOf: () => [],
    });
    const checkResource = (_, about) => [{ about, status: "violation", message: "too small" }];
    const policy = adapt({ name: "no-live-group-removal", covers: () => true, checkResource }, () => session, true);

    for (let count = 1; count <= 50; count++) {
      await policy.validateResource(
        { ...shown(ASG, {}, { name: `g${count}` }), opts: {}, getConfig: () => ({}) },
        () => {},
      );
      const { complete, groups } = JSON.parse(readFileSync(path, "utf8"));
      assert.deepEqual([complete, groups.length], [false, count]);
    }
  });
});
