import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mock } from "node:test";
import { createFiles } from "../../policies/report/files";
import { createReport } from "../../policies/report";
import { ASG, shown } from "../support/core";

describe("the report of an update with 1,000 findings", () => {
  it("costs a few times its own size to write", () => {
    const folder = fs.mkdtempSync(join(tmpdir(), "capacity-guard-"));
    const [path, report] = [join(folder, "report.json"), createReport()];
    const write = createFiles({ mode: "update", env: { CAPACITY_GUARD_REPORT: path } }, report);
    const spy = mock.method(fs, "writeFileSync");
    try {
      for (let i = 0; i < 1000; i++) {
        report.addFinding(shown(ASG, {}, { name: `g${i}` }), { status: "violation", message: "x".repeat(300) });
        write("in-time");
      }
      write("complete");
      const written = spy.mock.calls.reduce((sum, call) => sum + call.arguments[1].length, 0);
      assert.equal(JSON.parse(fs.readFileSync(path, "utf8")).groups.length, 1000);
      assert.ok(written > fs.statSync(path).size && written < 4 * fs.statSync(path).size);
    } finally {
      spy.mock.restore();
      fs.rmSync(folder, { recursive: true });
    }
  });
});
