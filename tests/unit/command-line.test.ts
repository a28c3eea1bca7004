import assert from "node:assert/strict";
import { parseCommandLine } from "../../policies/command-line";

const URN = "urn:pulumi:dev::shop::eks:index:Cluster$aws:autoscaling/group:Group::web";
const parse = (line, mayRefresh = false) => parseCommandLine(line.split(" "), "/project", mayRefresh);

describe("the engine's command line", () => {
  it("says whether the run refreshes, unless the project could", () => {
    for (const line of ["up --refresh", "up -r", "up -yr", "up --refresh=true"])
      assert.equal(parse(line).refresh, true, line);
    for (const line of ["up", "up --replace x", "up -sprod", "up --refresh=false"])
      assert.equal(parse(line).refresh, false, line);
    assert.deepEqual([parse("up", true).refresh, parse("up --refresh=false", true).refresh], [undefined, false]);
  });

  it("names what is replaced", () => {
    for (const line of [`up --replace ${URN}`, `up --replace=${URN}`, "up --target-replace **::w*"])
      assert.ok(parse(line).replaces(URN));
    for (const line of [`up --target ${URN}`, "up --replace *web", `up --replace ${URN}2`])
      assert.ok(!parse(line).replaces(URN));
  });

  it("names what is left out", () => {
    const lines = ["up", "up -t **web", "up -t other", "up -t other --target-dependents"];
    assert.deepEqual(
      lines.map((line) => parse(line).leavesOut(URN)),
      [false, false, true, false],
    );
  });
});
