import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json";
import { policies } from "../../policies";
import { POLICY_NAMES } from "../../core/model/policy-names";
import { root } from "../support/tools";

const read = (path) => readFileSync(join(root, path), "utf8");
const anchorsOf = (path) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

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

  it("link only to files and headings that exist", () => {
    for (const page of [
      "README.md",
      "CONTRIBUTING.md",
      "INTERNALS.md",
      "CHANGELOG.md",
      "tests/README.md",
      ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
    ]) {
      for (const [, link, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
        const path = link ? join(dirname(page), link) : page;
        assert.ok(existsSync(join(root, path)), `${page}: ${link}`);
        if (anchor) assert.ok(anchorsOf(path).includes(anchor), `${page}: ${link}#${anchor}`);
      }
    }
  });

  it("name only files and tests that exist in the page on internals", () => {
    const paths = [...read("INTERNALS.md").matchAll(/`([\w/.-]+\.ts)`/g)].map(([, path]) => path);
    assert.ok(paths.length > 0);
    for (const path of paths) assert.ok(existsSync(join(root, path.endsWith(".test.ts") ? "tests" : "", path)), path);
  });

  it("pin every dependency to an exact version", () => {
    for (const version of Object.values(manifest.dependencies)) assert.match(version, /^\d+\.\d+\.\d+$/);
  });
});
