// AWS keeps one scalable target for each service. These edits register a second one, and then delete the first.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { service, SERVICE_POLICY, TARGET, target, urnOf } from "../../support/programs";
import { cliIsAtLeast, describeIf } from "../../support/tools";

const OTHER_ACCOUNT = "222222222222";

describeIf(cliIsAtLeast(200))("a scalable target", () => {
  const bed = useBed();
  const watched = { replaceOnChanges: ["maxCapacity"] };
  const OPTIONS = {
    flagged: [{}, {}],
    tainted: [{}, {}],
    watched: [watched, watched],
    "newly-watched": [{}, watched],
    "deleted-first": [watched, { ...watched, deleteBeforeReplace: true }],
    "in-place": [{}, {}],
  };
  const names = Object.keys(OPTIONS);

  const program =
    (stage, options = OPTIONS) =>
    () => {
      const declare = (name, targetName, opts, provider) => {
        const dependsOn = service(`${name}${provider ? "-abroad" : ""}`, { name }, { provider });
        const props = { resourceId: `service/main/${name}`, maxCapacity: 20 + stage };
        if (targetName) target(targetName, props, { ...opts, provider, dependsOn });
      };
      for (const name of names) declare(name, name, options[name]?.[stage]);
      const assumeRoles = [{ roleArn: `arn:aws:iam::${OTHER_ACCOUNT}:role/deploy` }];
      declare("namesake", stage === 0 && "at-home", {});
      declare("namesake", stage === 1 && "abroad", {}, new aws.Provider("other", { region: "us-east-1", assumeRoles }));
    };
  const flags = ["--replace", urnOf(TARGET, "flagged")];
  const hasTarget = (name) => bed.aws.targets.has(bed.aws.of(name).key);

  before(async () => {
    await bed.deploy(program(0));
    succeeded(await bed.pulumi(["state", "taint", "--yes", urnOf(TARGET, "tainted")]));
  });

  it("is blocked exactly where its service would be left without one, and keeps it with the fix", async () => {
    const restore = bed.snapshot();
    const preview = await bed.preview(program(1), { flags });
    const update = succeeded(await bed.up(program(1), { flags, config: { all: "advisory" } }));
    const lost = names.filter((name) => !hasTarget(name)).sort();
    assert.deepEqual([preview.flagged(SERVICE_POLICY), lost.length, hasTarget("namesake-abroad")], [lost, 4, true]);
    // Only a preview shows an option that this run adds.
    assert.deepEqual(update.flagged(SERVICE_POLICY), ["flagged", "tainted", "watched"]);
    assert.match(preview.output, /4 removed/);
    const fixes = { flagged: /run without --replace/, tainted: /state untaint/, watched: /remove the option/ };
    for (const [name, fix] of Object.entries(fixes)) assert.match(preview.about(name, SERVICE_POLICY), fix);

    restore();
    succeeded(await bed.pulumi(["state", "untaint", "--yes", urnOf(TARGET, "tainted")]));
    succeeded(await bed.previewAndUp(program(1, {})));
    assert.ok(names.every(hasTarget));
  });
});

describe("a scalable target that a failed update has moved to another service", () => {
  const bed = useBed();
  const program = (scaled) => () => {
    const dependsOn = ["blue", "green"].map((name) => service(name, { name }));
    if (scaled) target("scaler", { resourceId: `service/main/${scaled}` }, { dependsOn });
  };
  const hasTarget = () => bed.aws.targets.has(bed.aws.of("blue").key);

  it("is blocked from going back, which leaves its service without one, and gets there with the fix", async () => {
    await bed.deploy(program("blue"));
    bed.aws.failingDeletes.add("scaler");
    assert.notEqual((await bed.up(program("green"))).code, 0);
    bed.aws.failingDeletes.clear();
    const restore = bed.snapshot();
    for (const run of [await bed.preview(program("blue")), await bed.up(program("blue"))]) {
      assert.match(run.about("scaler", SERVICE_POLICY), /lose its autoscaler[^]*Fix: deploy once without this target/);
    }
    await bed.deploy(program("blue"));
    assert.equal(hasTarget(), false);

    restore();
    for (const scaled of [undefined, "blue"]) succeeded(await bed.previewAndUp(program(scaled)));
    assert.equal(hasTarget(), true);
  });
});
