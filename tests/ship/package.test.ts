import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { exec, succeeded, useBed } from "../support/bed";
import { asg } from "../support/programs";
import { startRegistry } from "../support/registry";
import { root } from "../support/tools";

describe("as a package, outside the checkout", () => {
  const bed = useBed();
  const edit = () => asg("web", { desired: 3 });
  let registry, tarball;

  const run = async (cwd, command, ...args) =>
    succeeded(await exec(command, args, { cwd, env: { ...bed.env, ...registry.env } }));

  async function install(folder, ...specs) {
    bed.write(`${folder}/package.json`, { name: folder, version: "1.0.0" });
    await run(join(bed.dir, folder), "npm", "install", ...specs);
    return `${folder}/node_modules/pulumi-capacity-guard`;
  }

  async function assertBlocks(pack) {
    const preview = await bed.preview(edit, { pack });
    assert.notEqual(preview.code, 0);
    assert.match(preview.about("web"), /from 10 nodes to 3/, preview.output);
    const lines = preview.output.split("Diagnostics:")[1].split("\n");
    assert.deepEqual(
      lines
        .map((line) => line.trim())
        .filter(Boolean)
        .sort(),
      [
        "error: preview failed",
        "info: [runtime] capacity-guard: checked 1 group: 1 shrinks",
        "pulumi:pulumi:Stack (shop-dev):",
      ],
    );
    return preview;
  }

  before(async () => {
    registry = await startRegistry();
    await bed.deploy(() => asg("web"));
    bed.aws.scale("web", 10);
    const packed = await run(root, "npm", "pack", "--silent", "--pack-destination", bed.dir);
    tarball = join(bed.dir, packed.stdout.trim());
  });
  after(() => registry.stop());

  it("blocks a preview from the tarball, with no stray output", async () => {
    const pack = await install("from-tarball", tarball);
    assert.ok(!existsSync(join(bed.dir, pack, "tests")));
    await assertBlocks(pack);
  });

  it("blocks a preview from a git URL", async () => {
    // A repository of the working tree, so that uncommitted work is what gets tested.
    const repository = join(bed.dir, "repository");
    const files = (await run(root, "git", "ls-files", "--cached", "--others", "--exclude-standard")).stdout
      .trim()
      .split("\n");
    for (const file of files.filter((name) => existsSync(join(root, name))))
      cpSync(join(root, file), join(repository, file));
    await run(repository, "git", "init");
    await run(repository, "git", "add", ".");
    await run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test");
    await assertBlocks(await install("from-git", `git+file://${repository}`));
  });

  it("lends its typed policies to a company's own pack, and starts nothing when imported", async () => {
    await install("company", tarball, "@pulumi/policy", "typescript", "ts-node", "@types/node");
    const printed = await run(
      join(bed.dir, "company"),
      "node",
      "-p",
      'require("pulumi-capacity-guard/policies").policies.length',
    );
    assert.equal(printed.output, "7\n");

    bed.write("company/PulumiPolicy.yaml", "runtime: nodejs\n");
    bed.write("company/tsconfig.json", {
      compilerOptions: { strict: true, target: "es2020", module: "commonjs", moduleResolution: "node" },
    });
    bed.write(
      "company/index.ts",
      `import { PolicyPack } from "@pulumi/policy";
       import { policies } from "pulumi-capacity-guard/policies";
       import type { KeepLiveSizeOptions } from "pulumi-capacity-guard/transform";
       const options: KeepLiveSizeOptions = { except: ["typed"] };
       // @ts-expect-error: this compiles only if the policies are typed
       void policies[0].nonsense;
       new PolicyPack("company", { policies: [...policies, { name: "own", description: "Ours.", validateResource() {} }] });`,
    );
    assert.match((await assertBlocks("company")).output, /company@v1.0.0/);
  });
});
