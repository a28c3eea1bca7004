// Each `transforms` option in the manual, pasted as it stands, in a folder and inline. The component has an explicit provider,
// a dependency, a secret and a resource as an input, and its state must be as it was, apart from what the option is for.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import ts from "typescript";
import { IN_FOLDER, succeeded, useBed } from "../support/bed";
import { HOLDERS, LANGUAGES, sourceOf } from "../support/holders";
import { inlinePython, makeNodeProject, makePythonProject } from "../support/languages";
import { blockIn, sectionsOf } from "../support/pages";
import { decryptedResources, partOf } from "../support/states";

/** `becomes` is the name that a snippet gives its component. */
const SNIPPETS = [
  { page: "guide.md", section: "rename-a-component", name: "workers", becomes: "pool", holder: "managed" },
  { page: "nodegroup-ignores-desired-size.md", section: "in-a-component", name: "old-eks", holder: "managed" },
  { page: "no-service-shrink-below-live.md", section: "in-awsx", name: "api", holder: "fargate" },
];

/** Runs a snippet on stand-ins for the two packages, which keep the `transforms` that it passes under this name. */
const PASTE = {
  TypeScript: (code, name) => `
    { const args = {};
      const Component = function (_name, _args, { transforms }) { pasted["${name}"] = transforms; };
      const eks = { ManagedNodeGroup: Component }, awsx = { ecs: { FargateService: Component } };
      ${ts.transpile(code, { target: "es2022" })} }`,
  Python: (code, name) =>
    [
      "import types",
      "args = {}",
      `eks = types.SimpleNamespace(ManagedNodeGroup=lambda _, opts: pasted.update({"${name}": opts.transforms}))`,
      code,
    ].join("\n"),
};

for (const [title, language] of Object.entries(LANGUAGES)) {
  describe(`the manual's transforms in ${title}`, () => {
    const bed = useBed();
    const isPython = title === "Python";
    const snippets = SNIPPETS.filter(({ becomes }) => becomes || !isPython);

    function save(isPasted) {
      const pastes = snippets.map(({ page, section, name }) =>
        PASTE[title](blockIn(sectionsOf(page).get(section), isPython ? "python" : "ts"), name),
      );
      const declarations = snippets.map(({ name, becomes = name, holder }) => ({
        type: HOLDERS[holder].type,
        name: isPasted ? becomes : name,
        props: HOLDERS[holder].props(2, 20),
        options: isPasted ? [language.option("transforms", `pasted["${name}"]`)] : [],
        isSurrounded: true,
      }));
      const head = [language.head, isPython ? "pasted = {}" : "const pasted = {};", ...pastes].join("\n");
      const source = sourceOf({ ...language, head }, declarations);
      bed.write(language.file, source);
      return source;
    }

    it("change nothing else in the state", async () => {
      (isPython ? makePythonProject : makeNodeProject)(bed);
      save(false);
      await bed.deploy(IN_FOLDER);
      const before = await decryptedResources(bed);
      const ids = before.filter(({ type }) => /NodeGroup$|Service$/.test(type)).flatMap(({ id }) => id ?? []);
      assert.equal(ids.length, snippets.length);
      const restore = bed.snapshot();

      const source = save(true);
      const inline = isPython ? inlinePython : () => new Function("require", "aws", source)(require, aws.iam);
      for (const program of [IN_FOLDER, inline]) {
        restore();
        succeeded(await bed.up(program, { pack: null }));
        const after = await decryptedResources(bed);
        for (const id of ids) assert.deepEqual(partOf(after, id), partOf(before, id));
        const ignoring = after.filter(({ ignoreChanges }) => ignoreChanges?.length);
        assert.equal(ignoring.length, snippets.length - 1);
      }
    });
  });
}
