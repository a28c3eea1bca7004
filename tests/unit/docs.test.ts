import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import manifest from "../../package.json";
import { policies } from "../../policies";
import { POLICY_NAMES } from "../../core/model/waivers";
import { root } from "../support/tools";

const read = (path) => readFileSync(join(root, path), "utf8");

describe("the docs and the metadata", () => {
  for (const policy of policies) {
    it(`cover ${policy.name} and each of its options`, () => {
      assert.ok(read("README.md").includes(`docs/${policy.name}.md`));
      assert.ok(policy.displayName && policy.severity && policy.remediationSteps && policy.tags.length > 0);
      const page = read(`docs/${policy.name}.md`);
      for (const [option, { description }] of Object.entries(policy.configSchema.properties)) {
        assert.ok(description, option);
        assert.ok(page.includes(`\`${option}\``), option);
        assert.ok(read("docs/configuration.md").includes(`\`${option}\``), option);
      }
    });
  }

  it("know the same policies that stack waivers may name", () => {
    assert.deepEqual(
      policies.map(({ name }) => name),
      [...POLICY_NAMES],
    );
  });

  it("link only to files that exist", () => {
    for (const page of [
      "README.md",
      "CONTRIBUTING.md",
      ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
    ]) {
      for (const [, link] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
        assert.ok(existsSync(join(root, dirname(page), link)), `${page}: ${link}`);
      }
    }
  });

  it("pin every dependency to an exact version", () => {
    for (const version of Object.values(manifest.dependencies)) assert.match(version, /^\d+\.\d+\.\d+$/);
  });

  it("give a GitLab job that runs the pack and keeps its report", () => {
    const { preview } = parse(read("examples/gitlab-ci.yml"));
    assert.match(preview.script.at(-1), /--policy-pack node_modules\/pulumi-capacity-guard$/);
    assert.ok(preview.variables.CAPACITY_GUARD_REPORT.endsWith(preview.artifacts.paths[0]));
  });
});
