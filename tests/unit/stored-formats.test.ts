// What users have stored must keep opening. In tests/e2e, quick/report.test.ts pins the report, pack/waivers.test.ts the
// waivers, and quick/audit.test.ts the audit's JSON. keep-decision.test.ts pins the transform's record.
import assert from "node:assert/strict";
import { ASG, entry, fakeRun, found, shown, verdictOf } from "../support/core";

describe("the transform's mark, version 1", () => {
  it("is read from a state that has no record beside it", async () => {
    const props = { name: "a", minSize: 1, maxSize: 40, desiredCapacity: 2 };
    const ignoreChanges = ["capacityGuardKeepsLiveSize"];
    const run = fakeRun({ mode: "analyze", state: [entry(ASG, props, { ignoreChanges })], live: { a: found(30) } });
    assert.equal((await verdictOf(run, shown(ASG, props, { ignoreChanges }))).code, "keeps");
  });
});
