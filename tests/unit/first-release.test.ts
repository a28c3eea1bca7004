// What the first release offered has to keep working. tests/e2e/report.test.ts and waivers.test.ts pin the two stored
// formats, the stack config key and the environment variables.
import assert from "node:assert/strict";
import manifest from "../../package.json";
import { policies } from "../../policies";
import released from "../data/first-release.json";

const pickLike = (model, value) => Object.fromEntries(Object.keys(model).map((key) => [key, value[key]]));

describe("what the first release offered", () => {
  for (const [name, { enforcementLevel, remediates, options }] of Object.entries(released.policies)) {
    it(`${name} keeps its level and its options`, () => {
      const policy = policies.find((candidate) => candidate.name === name);
      assert.deepEqual([policy.enforcementLevel, "remediateResource" in policy], [enforcementLevel, remediates]);
      for (const [option, schema] of Object.entries(options)) {
        assert.deepEqual(pickLike(schema, policy.configSchema.properties[option]), schema, option);
      }
    });
  }

  it("the package keeps its name, exports and scripts", () => {
    const { scripts, exports, name, main, types } = released;
    assert.deepEqual([manifest.name, manifest.main, manifest.types], [name, main, types]);
    assert.deepEqual(pickLike(exports, manifest.exports), exports);
    for (const script of scripts) assert.ok(manifest.scripts[script], script);
  });
});
