// Whether a run refreshes by its project's file. The truth is what the update then does to a stale node group.
import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { useBed } from "../../support/bed";
import { ignoreSize, nodeGroup } from "../../support/programs";

const PROJECT = "name: shop\nruntime: nodejs\n";
const ALWAYS = `${PROJECT}options:\n  refresh: always\n`;

const projects = {
  "that only has the word": { text: `${PROJECT}description: token-refresh\n# options: { refresh: always }\n`, ends: 2 },
  "that always refreshes": { text: ALWAYS, ends: 10 },
  "saved on Windows": { text: `\uFEFF${ALWAYS.replaceAll("\n", "\r\n")}`, ends: 10 },
  "in Pulumi.yml, from a folder below it": {
    file: "Pulumi.yml",
    text: ALWAYS,
    flags: ["--cwd", "below", "--stack", "dev"],
    ends: 10,
  },
};

describe("the edit of a stale node group's max, in a project", () => {
  const bed = useBed();
  const program = (max) => () => nodeGroup("workers", { max }, ignoreSize);
  let restore;

  before(async () => {
    await bed.deploy(program(20));
    mkdirSync(join(bed.dir, "below"));
    restore = bed.snapshot();
  });

  for (const [title, { file = "Pulumi.yaml", text, flags = [], ends }] of Object.entries(projects)) {
    it(`${title}, is ${ends < 10 ? "blocked with a fix that works" : "passed"}`, async () => {
      restore();
      bed.aws.scale("workers", 10);
      rmSync(join(bed.dir, "Pulumi.yaml"), { force: true });
      bed.write(file, text);
      const preview = await bed.preview(program(30), { flags });
      await bed.deploy(program(30), { flags });

      assert.deepEqual([preview.code === 0, bed.aws.size("workers")], [ends === 10, ends], preview.output);
      if (ends < 10) assert.match(preview.about("workers"), /Fix: run with --refresh\./);
    });
  }

  it("that only has the word, does not shrink a group that a refresh would", async () => {
    restore();
    bed.aws.scale("workers", 25, { max: 40 });
    rmSync(join(bed.dir, "Pulumi.yml"), { force: true });
    bed.write("Pulumi.yaml", projects["that only has the word"].text);
    const update = await bed.previewAndUp(program(20));
    assert.deepEqual([update.code, update.findings, bed.aws.size("workers")], [0, [], 25]);
  });
});
