// Each kind of message stands whole in tests/messages/*.txt, so that a reviewer reads what a user will read.
// `npm run messages` writes those files anew.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AUDIT_CASES } from "../messages/of-audit";
import { PACK_CASES, printedByPack } from "../messages/of-pack";
import { TRANSFORM_CASES } from "../messages/of-transform";

const HOSTS = {
  pack: [PACK_CASES, async (entry) => (await printedByPack(entry)).join("\n\n")],
  transform: [TRANSFORM_CASES, (print) => print()],
  audit: [AUDIT_CASES, (print) => print()],
};

describe("the whole messages", () => {
  for (const [host, [cases, print]] of Object.entries(HOSTS)) {
    it(`of the ${host} are those in tests/messages/${host}.txt`, async () => {
      const sections = [];
      for (const [title, entry] of Object.entries(cases)) {
        const text = await print(entry);
        assert.ok(text, `nothing is printed for ${title}`);
        assert.doesNotMatch(text, /undefined(?!\]|;)|NaN|Infinity|a fault in the pack/, title);
        sections.push(`=== ${title}\n\n${text.trim()}\n`);
      }
      const path = join(__dirname, `../messages/${host}.txt`);
      if (process.env.REWRITE_MESSAGES) writeFileSync(path, sections.join("\n"));
      assert.equal(sections.join("\n"), readFileSync(path, "utf8"));
    });
  }
});
