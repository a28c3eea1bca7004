// The founding case, on the real eks.ManagedNodeGroup, in project folders and with the pack on.
import assert from "node:assert/strict";
import ts from "typescript";
import { IN_FOLDER, succeeded, useBed } from "../support/bed";
import { COMPONENT_MODULES, makeNodeProject, makePythonProject, withDaemonKilled } from "../support/languages";
import { blockIn, sectionsOf } from "../support/pages";

const PYTHON_PROGRAM = `
import os

import pulumi
import pulumi_eks as eks
from pulumi_capacity_guard import keep_live_size

if os.environ["KEEP"]:
    keep_live_size()

args = {
    "cluster": {"cluster": {"name": "main", "accessConfig": {"authenticationMode": "API"}}, "subnetIds": ["subnet-a"]},
    "node_role_arn": "arn:aws:iam::111111111111:role/nodes",
    "instance_types": [os.environ["TYPE"]],
    "scaling_config": {"min_size": int(os.environ["MIN"]), "max_size": int(os.environ["MAX"]), "desired_size": 2},
}
eks.ManagedNodeGroup("workers", **args)
`;

/** From eks 3.0 on, a Node.js program too runs the component in a process of its own. */
const NODE_PROGRAM = `
const pulumi = require("@pulumi/pulumi");

class ManagedNodeGroup extends pulumi.ComponentResource {
  constructor(name, args, opts) {
    super("eks:index:ManagedNodeGroup", name, args, { ...opts, version: "2.8.1" }, true);
  }
}
const eks = { ManagedNodeGroup };

const { KEEP, TYPE, MIN, MAX } = process.env;
if (KEEP) require("pulumi-capacity-guard/transform").keepLiveSize({ except: ["wrokers"] });

const args = {
  cluster: { cluster: { name: "main", accessConfig: { authenticationMode: "API" } }, subnetIds: ["subnet-a"] },
  nodeRoleArn: "arn:aws:iam::111111111111:role/nodes",
  instanceTypes: [TYPE],
  scalingConfig: { minSize: Number(MIN), maxSize: Number(MAX), desiredSize: 2 },
};
new eks.ManagedNodeGroup("workers", args);
`;

const projects = {
  Python(bed) {
    makePythonProject(bed);
    bed.write("__main__.py", PYTHON_PROGRAM);
  },
  "Node.js"(bed) {
    makeNodeProject(bed, COMPONENT_MODULES);
    bed.write("index.js", NODE_PROGRAM);
  },
};

for (const [language, makeProject] of Object.entries(projects)) {
  describe(`23 nodes of an eks.ManagedNodeGroup in ${language}`, () => {
    const bed = useBed();
    const program = { KEEP: "yes", TYPE: "t3.medium", MIN: 1, MAX: 30 };
    const config = { all: "mandatory" };
    const deploy = async (edits) =>
      succeeded(await bed.previewAndUp(IN_FOLDER, { config, env: Object.assign(program, edits) }));

    const file = language === "Python" ? "__main__.py" : "index.js";

    /** Puts the code of a section in the place of the program's last line, which declares the group. */
    function withRecipe(source, page, section) {
      const code = blockIn(sectionsOf(page).get(section), language === "Python" ? "python" : "ts");
      return source.replace(/.*\n$/, language === "Python" ? code : ts.transpile(code, { target: "es2022" }));
    }

    before(async () => {
      makeProject(bed);
      await bed.deploy(IN_FOLDER, { env: { ...program, KEEP: "" } });
      bed.aws.scale("workers", 23);
    });

    it("are guarded by the pack without the transform", async () => {
      const run = await bed.preview(IN_FOLDER, { config, env: { ...program, KEEP: "", MAX: 40 } });
      assert.notEqual(run.code, 0);
      assert.match(run.about("workers"), /would shrink from 23 nodes to 2[^]*on the eks.ManagedNodeGroup/);
    });

    if (language === "Node.js") {
      it("are left to the autoscaler by the manual's transform for eks 2", async () => {
        const source = bed.read(file);
        bed.write(file, withRecipe(source, "nodegroup-ignores-desired-size.md", "in-a-component"));
        const run = await bed.preview(IN_FOLDER, { config, env: { ...program, KEEP: "" }, flags: ["--refresh"] });
        bed.write(file, source);
        assert.match(succeeded(run).output, /checked 1 group: 1 safe/);
      });
    }

    if (language === "Python") {
      it("survive the death of the transform's server", async () => {
        const run = await withDaemonKilled(bed, () => bed.up(IN_FOLDER, { pack: null, env: { ...program, MAX: 40 } }));
        assert.notEqual(run.code, 0, run.output);
        assert.deepEqual([bed.aws.of("workers")?.max, bed.aws.lowest.get("workers")], [30, 23]);
      });
    }

    it("survive a rename by the guide's recipe", async () => {
      const restore = bed.snapshot();
      const { key } = bed.aws.of("workers");
      const source = bed.read(file);
      bed.write(file, withRecipe(source, "guide.md", "rename-a-component"));
      await deploy({});
      assert.deepEqual([[...bed.aws.groups.keys()], bed.aws.sent.has("workers")], [[key], false]);
      bed.write(file, source);
      restore();
    });

    it("survive a new max", async () => {
      const run = await deploy({ MAX: 40 });
      assert.deepEqual([bed.aws.of("workers").max, bed.aws.lowest.get("workers")], [40, 23]);
      if (language === "Node.js") assert.match(run.output, /"wrokers", which matches no group/);
    });

    it("grow to a min of 25", async () => {
      await deploy({ MIN: 25 });
      assert.deepEqual([bed.aws.size("workers"), bed.aws.lowest.get("workers")], [25, 23]);
    });

    it("survive a new instance type", async () => {
      const { name } = bed.aws.of("workers");
      bed.aws.scale("workers", 28);
      await deploy({ TYPE: "m5.large" });
      assert.notEqual(bed.aws.of("workers").name, name);
      assert.deepEqual([bed.aws.size("workers"), bed.aws.lowest.get("workers")], [28, 28]);
    });

    if (language === "Python") {
      it("survive a new instance type whose nodes never join, its retry and its revert", async () => {
        const failing = { config, env: { ...program, TYPE: "m6g.large" } };
        bed.aws.failingStarts.set("workers", 0);
        assert.match((await bed.up(IN_FOLDER, failing)).output, /timeout while waiting/);
        bed.aws.failingStarts.clear();
        const retry = await bed.up(IN_FOLDER, failing);
        assert.match(retry.about("workers", "no-live-group-removal"), /would shrink from 28 nodes to 0/);

        bed.aws.allOf("workers")[0].desired = 35;
        await deploy({});
        assert.deepEqual(
          [bed.aws.allOf("workers").map(({ desired }) => desired), bed.aws.lowest.get("workers")],
          [[35], 28],
        );
      });
    }
  });
}
