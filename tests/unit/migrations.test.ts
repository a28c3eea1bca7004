// The transform's search for a group that stateMigrations may have moved. tests/languages/go.test.ts has a real one.
import assert from "node:assert/strict";
import { migrationFinder } from "../../transform/migrations";
import { fakeRun } from "../support/core";

describe("new groups in a chain of components, beside a stored group that the program has not shown yet", () => {
  it("wait for that group once, and each still gets an export of its own", async () => {
    const run = fakeRun();
    const first = await run.state.get();
    const looks = { one: 0, two: 0 };
    const stateFor = migrationFinder(run, { mayBeMigrated: ({ parent }) => ++looks[parent] > 0 });
    const states = [await stateFor({ parent: "one" }, first), await stateFor({ parent: "two" }, first)];
    // One look finds that the wait is over, and one decides on the export.
    assert.equal(looks.two, 2);
    assert.ok(looks.one > looks.two);
    assert.equal(new Set([first, ...states]).size, 3);
  });
});
