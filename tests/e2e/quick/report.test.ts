import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { succeeded, useBed } from "../../support/bed";
import { ASG, asg, ignoreCapacity, only, POLICY, urnOf } from "../../support/programs";

const ODD = "a|b <img src=x> [x](y) `c` <{%fg 1%}> é";
const REASON = "line one\n::error::two \u001b[31m <{%reset%}> | @team";

describe("reports", () => {
  const bed = useBed();
  const program = (desired) => () => {
    asg("blocked", { desired });
    asg("waived", { desired });
    asg(ODD, { desired });
    asg("safe", {}, ignoreCapacity);
  };
  const waiver = { resource: "waived", reason: REASON, expires: "2999-01-01", allowDownTo: 0 };
  const config = (options = {}) => ({ [POLICY]: { waivers: [waiver], ...options } });
  const env = () => ({ CAPACITY_GUARD_REPORT: "out/report.json", GITHUB_STEP_SUMMARY: join(bed.dir, "summary.md") });
  const report = () => JSON.parse(bed.read("out/report.json"));
  let run;

  before(async () => {
    await bed.deploy(program(2));
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 10));
    bed.write("summary.md", "earlier step\n");
    run = await bed.preview(program(3), { config: config(), env: env() });
  });

  it("hold every group of a blocked preview, in format 1, beside the project", () => {
    const { groups, ...head } = report();
    assert.deepEqual(head, {
      version: 1,
      stack: "organization/shop/dev",
      operation: "preview",
      complete: true,
      stateError: null,
      otherFindings: [],
    });
    const byName = Object.fromEntries(groups.map((group) => [group.name, group]));
    assert.deepEqual(byName.safe, {
      urn: urnOf(ASG, "safe"),
      name: "safe",
      type: ASG,
      logicalId: null,
      outcome: "safe",
      stored: { min: 1, max: 20, desired: 2 },
      live: { min: 1, max: 20, desired: 10 },
      forecast: 10,
      findings: [],
    });
    assert.deepEqual(
      [byName[ODD].outcome, byName[ODD].forecast, byName[ODD].findings[0].status],
      ["shrinks", 3, "violation"],
    );
    const [{ message, ...finding }] = byName.waived.findings;
    assert.deepEqual(finding, { policy: POLICY, status: "waived", waiver: { ...waiver, source: "policy" } });
    assert.match(message, /from 10 nodes to 3/);
    assert.deepEqual(readdirSync(join(bed.dir, "out")), ["report.json"]);
  });

  it("append a table to the job summary, with names and reasons as plain text", () => {
    const summary = bed.read("summary.md");
    assert.match(summary, /^earlier step\n\n### Capacity Guard/);
    const rows = summary.split("\n").filter((line) => line.startsWith("|"));
    assert.deepEqual(
      rows.map((row) => row.split("|").length),
      [6, 6, 6, 6, 6, 6],
    );
    assert.deepEqual(
      rows.slice(2).map((row) => row.split(" | ")[2]),
      ["violation", "violation", "waived", "passed"],
    );
    assert.equal(summary.match(/^###/gm).length, 1);
    assert.doesNotMatch(rows.join("").replaceAll("<br>", ""), /[<>`[\]@]/);
  });

  it("say what was checked in one line that is no warning, and in the summary of a pass too", async () => {
    assert.match(run.output, /capacity-guard: checked 4 groups: 3 shrinks, 1 safe/);
    const files = { ...env(), GITHUB_STEP_SUMMARY: join(bed.dir, "pass.md"), ...bed.interceptCli("exit 1") };
    const config = { "no-shrink-below-live": { onUnverified: "warn" } };
    const pass = succeeded(await bed.preview(program(10), { env: files, config }));
    const [line] = pass.events.filter((event) => event.diagnosticEvent?.message.includes("checked 4 groups: 4 safe"));
    assert.equal(line.diagnosticEvent.severity, "info");
    assert.match(bed.read("pass.md"), /checked 4 groups: 4 safe[^]*"safe" \| +\| passed \| safe, at 10/);
    assert.match(report().stateError, /export` failed/);
  });

  it("keep names and reasons plain in the terminal", () => {
    assert.equal(JSON.parse(run.about(ODD).split("\n").at(-1)).resource, urnOf(ASG, ODD));
    assert.equal(JSON.parse(/reason (".*?"): Auto/.exec(run.warnings[0])[1]), REASON);
    assert.ok(!run.output.includes("\u001b"));
    assert.doesNotMatch(run.output, /^\s*::error/m);
  });

  it("are written for a blocked update, and leave the summary alone when it is turned off", async () => {
    const summary = bed.read("summary.md");
    const update = await bed.up(program(3), { config: config({ jobSummary: false }), env: env() });
    assert.notEqual(update.code, 0);
    assert.deepEqual([report().operation, report().complete, bed.read("summary.md")], ["update", false, summary]);
    assert.ok(report().groups.some(({ findings }) => findings[0]?.status === "violation"));
  });

  it("only warn when they cannot be written", async () => {
    const broken = { CAPACITY_GUARD_REPORT: join(bed.dir, "out"), GITHUB_STEP_SUMMARY: bed.dir };
    const result = succeeded(
      await bed.preview(program(3), { config: only(POLICY, { enforcementLevel: "advisory" }), env: broken }),
    );
    assert.ok(result.flagged().includes("blocked"));
    assert.match(result.warnings.join("\n"), /report could not be written[^]*summary could not be written/);
  });
});
