// A company's own pack, and the transform, on the two ends of the range of Pulumi's SDKs.
import assert from "node:assert/strict";
import { POLICY_NAMES } from "../../core/model/policy-names";
import manifest from "../../package.json";
import { useBed } from "../support/bed";
import { asg } from "../support/programs";
import { startRegistry } from "../support/registry";
import { assertAllPartsRun, assertPrintedIgnoreWorks, runIn, tarballOf } from "../support/shipping";
import newest from "./sdks/newest/package-lock.json";
import oldest from "./sdks/oldest/package-lock.json";

const PACK = `
  import { PolicyPack } from "@pulumi/policy";
  import { policies } from "pulumi-capacity-guard/policies";
  import type { KeepLiveSizeOptions } from "pulumi-capacity-guard/transform";
  export const options: KeepLiveSizeOptions = { except: ["typed"] };
  // @ts-expect-error: this compiles only if the policies are typed
  void policies[0].nonsense;
  new PolicyPack("company", { policies: [...policies, { name: "own", description: "Ours.", validateResource() {} }] });`;

// The newest needs Node 22.
for (const lock of parseInt(process.versions.node) >= 22 ? [oldest, newest] : [oldest]) {
  const { name: folder, dependencies } = lock.packages[""];
  const specs = Object.entries(dependencies).map(([name, version]) => `${name}@${version}`);

  describe(`beside ${specs.join(" and ")}`, () => {
    const bed = useBed();
    let registry;

    before(async () => {
      registry = await startRegistry(lock);
      Object.assign(bed.env, registry.env);
      bed.write(`${folder}/package.json`, { name: "company", version: "1.0.0" });
      await runIn(bed, folder, "npm", "install", "--save-exact", ...specs, "typescript", "ts-node", "@types/node");
      await runIn(bed, folder, "npm", "install", await tarballOf(bed));
      bed.write(`${folder}/PulumiPolicy.yaml`, "runtime: nodejs\n");
      bed.write(`${folder}/tsconfig.json`, {
        compilerOptions: { strict: true, target: "es2020", module: "commonjs", moduleResolution: "node" },
      });
      bed.write(`${folder}/index.ts`, PACK);
    });
    after(() => registry.stop());

    it("it brings no second SDK, and starts nothing when imported", async () => {
      for (const [name, version] of Object.entries(dependencies)) {
        const found = JSON.parse((await runIn(bed, folder, "npm", "query", `#${name}`)).stdout);
        assert.deepEqual(
          found.map((it) => it.version.replace(/^v/, "")),
          [version],
        );
        if (lock === oldest) assert.equal(manifest.peerDependencies[name], `^${version}`);
      }
      const printed = await runIn(
        bed,
        folder,
        "node",
        "-p",
        'require("pulumi-capacity-guard/policies").policies.length',
      );
      assert.equal(printed.output, `${POLICY_NAMES.length}\n`);
    });

    it("its policies compile into the company's pack, and block", async () => {
      // The newest @pulumi/policy has errors in its own declarations.
      await runIn(bed, folder, "npx", "--no", "--", "tsc", "--noEmit", "--skipLibCheck", String(lock === newest));
      await bed.deploy(() => asg("web"));
      bed.aws.scale("web", 10);
      for (const command of ["preview", "up"]) {
        const run = await bed[command](() => asg("web", { desired: 3 }), { pack: folder });
        assert.match(run.about("web"), /from 10 nodes to 3/, run.output);
      }
      assert.equal(bed.aws.size("web"), 10);
    });

    it("the transform and the command run", () => assertAllPartsRun(bed, folder, folder));

    it("the printed option that ignores an input works", () => assertPrintedIgnoreWorks(bed, folder));
  });
}
