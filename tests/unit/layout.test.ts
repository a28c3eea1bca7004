// What the linters cannot see of the repository's layout.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import ts from "typescript";
import { parse } from "yaml";
import { root } from "../support/tools";

const files = ["core", "policies", "transform", "audit"].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => join(root, folder, name)),
);

function importsOf(file) {
  const { importedFiles } = ts.preProcessFile(readFileSync(file, "utf8"));
  const paths = importedFiles
    .filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => join(dirname(file), fileName));
  return paths.map((path) => (existsSync(`${path}.ts`) ? `${path}.ts` : join(path, "index.ts")));
}

describe("the source", () => {
  it("has no two files of one name", () => {
    const names = files.map((file) => basename(file)).filter((name) => name !== "index.ts");
    assert.deepEqual(
      names.filter((name, index) => names.indexOf(name) !== index),
      [],
    );
  });

  it("has no two types of one name", () => {
    const declared = (file) => [
      ...readFileSync(file, "utf8").matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm),
    ];
    const names = files.flatMap(declared).map(([, name]) => name);
    assert.deepEqual(
      names.filter((name, index) => names.indexOf(name) !== index),
      [],
    );
  });

  it("has no cycle of imports, not even of types", () => {
    const done = new Set();
    function visit(file, trail) {
      assert.ok(!trail.includes(file), [...trail, file].join("\n"));
      if (done.has(file)) return;
      for (const imported of importsOf(file)) visit(imported, [...trail, file]);
      done.add(file);
    }
    for (const file of files) visit(file, []);
  });
});

describe("the GitHub workflow", () => {
  it("has a job for each part of .ci/run", () => {
    const [, parts] = /^PARTS=\((.*)\)$/m.exec(readFileSync(join(root, ".ci/run"), "utf8"));
    const { jobs } = parse(readFileSync(join(root, ".github/workflows/ci.yml"), "utf8"));
    assert.deepEqual(jobs.check.strategy.matrix.part, parts.split(" "));
  });
});
