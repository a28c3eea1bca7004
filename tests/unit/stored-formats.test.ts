// What each release offered has to keep working. In tests/e2e, report.test.ts and waivers.long.test.ts pin their stored
// formats, the stack config key and the environment variables, and audit.test.ts the audit's JSON and exit codes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseRequest } from "../../audit/arguments";
import manifest from "../../package.json";
import { policies } from "../../policies";
import { keepLiveSize } from "../../transform";
import first from "../data/first-release.json";
import second from "../data/second-release.json";
import { ASG, entry, fakeRun, found, shown, verdictOf } from "../support/core";
import { root } from "../support/tools";

const pickLike = (model, value) => Object.fromEntries(Object.keys(model).map((key) => [key, value[key]]));

for (const [title, released] of Object.entries({ first, second })) {
  describe(`what the ${title} release offered`, () => {
    for (const [name, { enforcementLevel, remediates, options }] of Object.entries(released.policies)) {
      it(`${name} keeps its level and its options`, () => {
        const policy = policies.find((candidate) => candidate.name === name);
        assert.deepEqual([policy.enforcementLevel, "remediateResource" in policy], [enforcementLevel, remediates]);
        for (const [option, schema] of Object.entries(options)) {
          assert.deepEqual(pickLike(schema, policy.configSchema.properties[option]), schema, option);
        }
      });
    }

    it("the package keeps its name, exports, commands and scripts", () => {
      const { scripts, commands = [], exports, name, main, types } = released;
      assert.deepEqual([manifest.name, manifest.main, manifest.types], [name, main, types]);
      assert.deepEqual(pickLike(exports, manifest.exports), exports);
      for (const command of commands) assert.ok(manifest.bin[command], command);
      for (const script of scripts) assert.ok(manifest.scripts[script], script);
    });
  });
}

describe("what the second release added", () => {
  it("the example configs are as they were", () => {
    for (const [name, config] of Object.entries(second.examples)) {
      assert.deepEqual(JSON.parse(readFileSync(join(root, "examples", name), "utf8")), config, name);
    }
  });

  const defaults = { scope: "current", names: [], format: "table", concurrency: 8, timeoutSeconds: 60 };
  const commandLines = {
    audit: {},
    "audit a.json b.json --markdown": { scope: "files", names: ["a.json", "b.json"], format: "markdown" },
    "audit --stack a b -s c --json": { scope: "stacks", names: ["a", "c", "b"], format: "json" },
    "audit --all --concurrency 2": { scope: "all", concurrency: 2 },
    "audit -a --timeout 5": { scope: "all", timeoutSeconds: 5 },
  };
  for (const [line, meaning] of Object.entries(commandLines)) {
    it(`capacity-guard ${line} means the same`, () => {
      assert.deepEqual(pickLike(defaults, parseRequest(line.split(" "))), { ...defaults, ...meaning });
    });
  }

  it("keepLiveSize() takes except", () =>
    assert.throws(() => keepLiveSize({ except: "web" }), /except must be a list/));

  it("the transform's mark in a state is still read", async () => {
    const props = { name: "a", minSize: 1, maxSize: 40, desiredCapacity: 2 };
    const ignoreChanges = [second.transformMark];
    const run = fakeRun({ mode: "analyze", state: [entry(ASG, props, { ignoreChanges })], live: { a: found(30) } });
    assert.equal((await verdictOf(run, shown(ASG, props, { ignoreChanges }))).code, "keeps");
  });
});
