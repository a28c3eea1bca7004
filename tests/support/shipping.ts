// What the tests of the installed package share.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { ignoreTransform } from "../../core/output/option-code";
import { exec, succeeded } from "./bed";
import { PROVIDER_VERSION } from "./programs";
import { root } from "./tools";

export const runIn = async (bed, folder, command, ...args) =>
  succeeded(await exec(command, args, { cwd: folder.startsWith("/") ? folder : join(bed.dir, folder), env: bed.env }));

export async function tarballOf(bed) {
  const { stdout } = await runIn(bed, root, "npm", "pack", "--pack-destination", bed.dir);
  return join(bed.dir, stdout.trim());
}

/** A repository of the working tree, so that uncommitted work is what gets tested. */
export async function repositoryOf(bed) {
  const { stdout } = await runIn(bed, root, "git", "ls-files", "--cached", "--others", "--exclude-standard");
  const files = stdout
    .trim()
    .split("\n")
    .filter((name) => existsSync(join(root, name)));
  for (const file of files) cpSync(join(root, file), join(bed.dir, "repository", file));
  const git = (...args) =>
    runIn(bed, "repository", "git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
  for (const args of [["init"], ["add", "."], ["commit", "-m", "test"], ["tag", "pinned"]]) await git(...args);
  return join(bed.dir, "repository");
}

/** A node group that needs no SDK but Pulumi's own, as the text of a statement. */
export const poolSource = (max, opts = {}) =>
  `new (require("@pulumi/pulumi").CustomResource)("aws:eks/nodeGroup:NodeGroup", "pool", {
     clusterName: "main", nodeRoleArn: "role", subnetIds: ["a"], scalingConfig: { minSize: 1, maxSize: ${max}, desiredSize: 2 },
   }, ${JSON.stringify({ version: PROVIDER_VERSION, ...opts })});`;

/** The printed option that ignores an input relies on how the SDK shows a transform its options. */
export async function assertPrintedIgnoreWorks(bed, folder) {
  const option = ignoreTransform({ type: "shop:index:Child" }, ["size"]);
  const script = `
    const { ComponentResource, automation } = require("@pulumi/pulumi");
    const parent = () => new ComponentResource("shop:index:Parent", "parent", {}, { ${option} });
    const program = async () => void new ComponentResource("shop:index:Child", "child", {}, { parent: parent() });
    automation.LocalWorkspace.createOrSelectStack({ projectName: "${folder}", stackName: "pasted", program })
      .then((stack) => stack.up().then(() => stack.exportStack()))
      .then(({ deployment }) => console.log(deployment.resources.at(-1).ignoreChanges));`;
  assert.match((await runIn(bed, folder, "node", bed.write(`${folder}/pasted.js`, script))).stdout, /\[ 'size' \]/);
}

/** Runs the transform, the pack and the command of the package in that folder, in a stack of their own. */
export async function assertAllPartsRun(bed, folder, pack) {
  const inline = (max) => `
    const program = async () => { require("pulumi-capacity-guard/transform").keepLiveSize(); ${poolSource(max)} };
    require("@pulumi/pulumi/automation").LocalWorkspace
      .createOrSelectStack({ projectName: "${folder}", stackName: "dev", program })
      .then((stack) => stack.up({ policyPacks: ["${join(bed.dir, pack)}"], onOutput: console.log }));`;
  await runIn(bed, folder, "node", bed.write(`${folder}/up.js`, inline(40)));
  bed.aws.scale("pool", 23);
  const { output } = await runIn(bed, folder, "node", bed.write(`${folder}/up.js`, inline(50)));
  assert.match(output, /checked 1 group: 1 safe/);
  assert.deepEqual([bed.aws.of("pool").max, bed.aws.size("pool")], [50, 23]);
  const audit = await runIn(
    bed,
    folder,
    "npx",
    "--no",
    "capacity-guard",
    "audit",
    "--json",
    "--stack",
    `organization/${folder}/dev`,
  );
  const pool = JSON.parse(audit.stdout).groups.find(({ name }) => name === "pool");
  assert.deepEqual([pool.stored, pool.live, pool.risk], [23, 23, "none"]);
}
