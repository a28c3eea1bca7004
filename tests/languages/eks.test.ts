// The founding case, on the real eks.ManagedNodeGroup, in project folders and with the pack on.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { IN_FOLDER, succeeded, useBed } from "../support/bed";
import { EKS_MODULES, installEks, makePythonProject, withDaemonKilled } from "../support/languages";
import { root } from "../support/tools";

const PYTHON_PROGRAM = `
import os

import pulumi
import pulumi_eks as eks
from pulumi_capacity_guard import keep_live_size

if os.environ["KEEP"]:
    keep_live_size()

eks.ManagedNodeGroup(
    "workers",
    cluster={"cluster": {"name": "main", "accessConfig": {"authenticationMode": "API"}}, "subnetIds": ["subnet-a"]},
    node_role_arn="arn:aws:iam::111111111111:role/nodes",
    instance_types=[os.environ["TYPE"]],
    scaling_config={"min_size": int(os.environ["MIN"]), "max_size": int(os.environ["MAX"]), "desired_size": 2},
)
`;

const nodeProgram = (create) => `
  const { KEEP, TYPE, MIN, MAX } = process.env;
  if (KEEP) require("pulumi-capacity-guard/transform").keepLiveSize({ except: ["wrokers"] });
  const args = {
    cluster: { cluster: { name: "main", accessConfig: { authenticationMode: "API" } }, subnetIds: ["subnet-a"] },
    nodeRoleArn: "arn:aws:iam::111111111111:role/nodes",
    instanceTypes: [TYPE],
    scalingConfig: { minSize: Number(MIN), maxSize: Number(MAX), desiredSize: 2 },
  };
  ${create}`;

function makeNodeProject(bed, create) {
  installEks(bed);
  mkdirSync(join(bed.dir, "node_modules"));
  symlinkSync(join(EKS_MODULES, "@pulumi"), join(bed.dir, "node_modules/@pulumi"));
  symlinkSync(root, join(bed.dir, "node_modules/pulumi-capacity-guard"));
  bed.write("package.json", { name: "shop", main: "index.js" });
  bed.write("index.js", nodeProgram(create));
}

const projects = {
  Python(bed) {
    makePythonProject(bed);
    bed.write("__main__.py", PYTHON_PROGRAM);
  },
  "Node.js": (bed) => makeNodeProject(bed, 'new (require("@pulumi/eks").ManagedNodeGroup)("workers", args);'),
};

for (const [language, makeProject] of Object.entries(projects)) {
  describe(`23 nodes of an eks.ManagedNodeGroup in ${language}`, () => {
    const bed = useBed();
    const program = { KEEP: "yes", TYPE: "t3.medium", MIN: 1, MAX: 30 };
    const config = { all: "mandatory" };
    const deploy = async (edits) =>
      succeeded(await bed.previewAndUp(IN_FOLDER, { config, env: Object.assign(program, edits) }));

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

    if (language === "Python") {
      it("survive the death of the transform's server", async () => {
        const run = await withDaemonKilled(bed, () => bed.up(IN_FOLDER, { pack: null, env: { ...program, MAX: 40 } }));
        assert.notEqual(run.code, 0, run.output);
        assert.deepEqual([bed.aws.of("workers")?.max, bed.aws.lowest.get("workers")], [30, 23]);
      });
    }

    it("survive a rename, with the alias that the pack prints", async () => {
      const restore = bed.snapshot();
      const { key } = bed.aws.of("workers");
      const file = language === "Python" ? "__main__.py" : "index.js";
      const source = bed.read(file);
      const renamed = source.replace('"workers"', '"batch"');
      bed.write(file, renamed);
      const { findings } = await bed.preview(IN_FOLDER, { env: program });
      const [, option] = /give the eks.ManagedNodeGroup "batch" the option (.*?\])/.exec(findings[0].message);

      const aliased =
        language === "Python"
          ? renamed.replace(/\)\n$/, `    opts=pulumi.ResourceOptions(${option}),\n)\n`)
          : renamed.replace("args);", `args, { ${option} });`);
      bed.write(file, aliased);
      await deploy({});
      assert.deepEqual([[...bed.aws.groups.keys()], bed.aws.size("workers")], [[key], 23]);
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
  });
}
