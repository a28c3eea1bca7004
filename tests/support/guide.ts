// Follows docs/guide.md from top to bottom, in one of its languages, with every policy mandatory.
import assert from "node:assert/strict";
import ts from "typescript";
import { exec, IN_FOLDER, succeeded, useBed } from "./bed";
import { obey } from "./commands";
import { makeNodeProject, makePythonProject, PYTHON } from "./languages";
import { blockIn, sectionsOf } from "./pages";
import { root } from "./tools";

const guide = sectionsOf("guide.md");
const config = { all: "mandatory" };

const transpiled = (source) => ts.transpile(source, { module: "commonjs", target: "es2022" });

const languages = {
  TypeScript: {
    block: "ts",
    column: 1,
    call: "keepLiveSize();",
    setUp: makeNodeProject,
    save: (bed, source) => bed.write("index.js", transpiled(source)),
    script: (bed, source) => [process.execPath, [bed.write("deploy.js", transpiled(source))]],
    withOption: (source, option) => source.replace(/\}\);\n$/, `}, ${option});\n`),
  },
  Python: {
    block: "python",
    column: 2,
    call: "keep_live_size()",
    setUp: makePythonProject,
    save: (bed, source) => bed.write("__main__.py", source),
    script: (bed, source) => [PYTHON, [bed.write("deploy.py", source)]],
    withOption: (source, option) => source.replace(/\)\n$/, `${option})\n`),
  },
};

export function followGuide(title) {
  const language = languages[title];
  describe(`the guide, in ${title}`, () => {
    const bed = useBed();
    let source = blockIn(guide.get("add-the-line"), language.block);

    const cellOf = (section) => /^\| `(.*?)` +\| `(.*?)` +\|$/m.exec(guide.get(section))[language.column];
    const sizes = () => ["min", "max", "desired"].map((size) => bed.aws.of("workers")[size]);

    /** Gives each setting that the section's table names its new value. */
    function edit(section) {
      for (const setting of cellOf(section).split(", ")) {
        const [key] = /^.*?[:=]/.exec(setting);
        assert.ok(source.includes(key), key);
        source = source.replace(new RegExp(`${key} ?(\\d+|\\[.*?\\])`), setting);
      }
    }

    function up(text = source) {
      language.save(bed, text);
      return bed.previewAndUp(IN_FOLDER, { config });
    }

    before(async () => {
      language.setUp(bed);
      language.save(bed, source.replace(language.call, ""));
      await bed.deploy(IN_FOLDER);
      bed.aws.scale("workers", 23);
    });

    it("adds the line, which changes nothing in AWS", async () => {
      succeeded(await up());
      assert.deepEqual([sizes(), bed.aws.sent.has("workers")], [[1, 30, 23], false]);
    });

    it("edits the bounds", async () => {
      edit("edit-the-bounds");
      succeeded(await up());
      assert.deepEqual([sizes(), bed.aws.lowest.get("workers")], [[5, 60, 23], 23]);
    });

    it("scales up", async () => {
      edit("scale-up");
      succeeded(await up());
      assert.deepEqual(sizes(), [5, 60, 40]);
    });

    it("prepares for a peak, and leaves the descent to the autoscaler", async () => {
      const beforePeak = source;
      edit("prepare-for-a-peak");
      succeeded(await up());
      assert.deepEqual(sizes(), [50, 60, 50]);
      source = beforePeak;
      succeeded(await up());
      assert.deepEqual(sizes(), [5, 60, 50]);
    });

    it("comes back from a peak above the max in two steps, since the revert is blocked", async () => {
      const beforePeak = source;
      edit("a-peak-above-the-max");
      succeeded(await up());
      assert.match((await up(beforePeak)).about("workers"), /from 80 nodes to 60/);
      succeeded(await up(beforePeak.replace(": 60", ": 90")));
      assert.deepEqual(sizes(), [5, 90, 80]);
      bed.aws.scale("workers", 50);
      source = beforePeak;
      succeeded(await up());
      assert.deepEqual(sizes(), [5, 60, 50]);
    });

    it("lowers the size, which takes the printed command", async () => {
      edit("to-a-size");
      const run = succeeded(await up());
      assert.deepEqual(sizes(), [5, 60, 50]);
      obey(bed.aws, "workers", run.said("workers"));
      assert.deepEqual(sizes(), [5, 60, 10]);
    });

    it("cuts the max, with the waiver that is offered, though the group grows meanwhile", async () => {
      const uncut = source;
      bed.aws.scale("workers", 44);
      edit("to-a-ceiling");
      const blocked = await up();
      bed.aws.scale("workers", 48);

      const waiver = blocked.about("workers").split("\n").at(-1).replace('"reason":""', '"reason":"The sale is over"');
      const settings = bed.read("Pulumi.dev.yaml");
      bed.write("Pulumi.dev.yaml", settings + blockIn(guide.get("to-a-ceiling"), "yaml").replace(/<.*>/, waiver));
      succeeded(await up());
      bed.write("Pulumi.dev.yaml", settings);
      assert.deepEqual(sizes(), [5, 20, 20]);
      source = uncut;
    });

    it("changes the instance type", async () => {
      const { name } = bed.aws.of("workers");
      bed.aws.scale("workers", 11);
      edit("change-the-instance-type");
      succeeded(await up());
      assert.notEqual(bed.aws.of("workers").name, name);
      assert.deepEqual([sizes(), bed.aws.lowest.get("workers")], [[5, 60, 11], 11]);
    });

    it("runs a group of fixed size", async () => {
      const autoscaled = source;
      edit("run-a-group-of-fixed-size");
      succeeded(await up());
      assert.deepEqual(sizes(), [12, 12, 12]);
      source = autoscaled;
      succeeded(await up());
    });

    it("deploys with the Automation API, whose update knows of its preview", async () => {
      bed.aws.scale("workers", 20);
      language.save(bed, source.replace(": 60", ": 65"));
      const script = blockIn(guide.get("deploy-with-the-automation-api"), language.block).replace(
        "/opt/capacity-guard",
        root,
      );
      const { output } = succeeded(await exec(...language.script(bed, script), { cwd: bed.dir, env: bed.env }));
      assert.match(output, /Updating \(dev\)[^]*checked 1 group: 1 safe/);
      assert.doesNotMatch(output, /unchecked/);
      assert.deepEqual(sizes(), [5, 65, 20]);
    });

    it("renames the group, which is blocked without the alias", async () => {
      const { name } = bed.aws.of("workers");
      source = source.replace('"workers"', '"pool"');
      assert.match((await up()).output, /"workers" is gone from the program/);
      succeeded(await up(language.withOption(source, cellOf("rename-a-group"))));
      assert.deepEqual([bed.aws.of("workers").name, sizes()], [name, [5, 60, 20]]);
    });

    let withLine;
    it("takes the line out, and is then told to refresh for a new max", async () => {
      bed.aws.scale("workers", 35);
      withLine = source;
      source = language.withOption(source.replace(language.call, ""), cellOf("take-the-line-out"));
      succeeded(await up());
      assert.match((await up(source.replace(": 60", ": 70"))).about("pool"), /Fix: run with --refresh/);
      succeeded(await bed.previewAndUp(IN_FOLDER, { config, flags: ["--refresh"] }));
      assert.deepEqual([sizes(), bed.aws.lowest.get("workers")], [[5, 70, 35], 35]);
    });

    it("adds an Auto Scaling group and a service, which keep their live sizes through an edit", async () => {
      const added = blockIn(guide.get("add-an-auto-scaling-group-or-a-service"), language.block);
      const rest = withLine.replace(": 60", ": 70");
      succeeded(await up(rest + added));
      for (const name of ["web", "api"]) bed.aws.scale(name, 12);
      succeeded(await up(rest + added.replace("40", "50").replace("app:1", "app:2")));
      assert.deepEqual([bed.aws.of("web").max, bed.aws.lowest.get("web"), bed.aws.lowest.get("api")], [50, 12, 12]);
    });
  });
}
