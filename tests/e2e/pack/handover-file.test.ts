// The file in which a preview leaves notes for its update.
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { AUTOMATED, succeeded, useBed } from "../../support/bed";
import { asg, ignoreCapacity, only, POLICY } from "../../support/programs";

const config = only(POLICY);

describe("the file that a preview hands over", () => {
  const bed = useBed();
  const folder = join(bed.dir, ".pulumi-home/capacity-guard");
  let generation = 0;
  const replaced = (desired) => {
    const namePrefix = `web-${++generation}-`;
    return () => asg("web", { namePrefix, max: secret(9000), desired }, ignoreCapacity);
  };

  before(() => bed.deploy(replaced(2)));
  beforeEach(() => bed.aws.scale("web", 30));

  it("holds no secret size, and still gets a safe replacement through", async () => {
    const program = replaced(4242);
    succeeded(await bed.preview(program, { config, flags: AUTOMATED }));
    const handedOver = bed.handedOver();
    succeeded(await bed.up(program, { config, flags: AUTOMATED }));
    assert.match(handedOver, /create-first/);
    assert.doesNotMatch(handedOver, /":(30|9000)\b/);
    assert.equal(bed.aws.size("web"), 4242);
  });

  it("is one for each backend", async () => {
    const env = { PULUMI_BACKEND_URL: `file://${bed.dir}/other` };
    bed.write("other/file", "");
    succeeded(await bed.pulumi(["stack", "init", "dev"], env));
    succeeded(await bed.preview(replaced(40), { config, flags: AUTOMATED }));
    const [left] = readdirSync(folder);
    succeeded(await bed.previewAndUp(() => asg("elsewhere"), { config, env }));
    assert.deepEqual(readdirSync(folder), [left]);
  });

  it("is one for each checkout, whose Pulumi.yaml may name a backend of its own", async () => {
    const options = { config, env: { PULUMI_BACKEND_URL: "" } };
    const count = readdirSync(folder).length;
    for (const checkout of ["one", "two"]) {
      bed.write(
        `${checkout}/Pulumi.yaml`,
        `name: shop\nruntime: nodejs\nbackend: { url: "file://${bed.dir}/${checkout}" }\n`,
      );
      const inCheckout = ["--cwd", join(bed.dir, checkout)];
      succeeded(await bed.pulumi(["stack", "init", "dev", ...inCheckout], options.env));
      succeeded(await bed.preview(() => asg(checkout), { ...options, flags: [...AUTOMATED, ...inCheckout] }));
    }
    assert.equal(readdirSync(folder).length, count + 2);
  });

  it("stops the preview if it cannot be written, where the update would be blocked halfway", async () => {
    rmSync(folder, { recursive: true });
    bed.write(".pulumi-home/capacity-guard", "a file in the folder's place");
    const program = replaced(40);
    const run = await bed.previewAndUp(() => [asg("first"), program()], { config });
    assert.match(run.about("web"), /could not write its file under \$PULUMI_HOME[^]*Fix: make that folder writable/);
    assert.deepEqual([bed.aws.size("first"), bed.aws.size("web")], [undefined, 30]);
  });
});
