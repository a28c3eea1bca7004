import * as aws from "@pulumi/aws";
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { join } from "node:path";
import { awsError } from "../support/aws";
import { useBed } from "../support/bed";
import { STACK, template } from "../support/eks-fixtures";
import { asg, ignoreSize, nodeGroup, resource } from "../support/programs";

const ROLE = "arn:aws:iam::987654321098:role/SECRET-role";

describe("values that the state marks as secret", () => {
  const bed = useBed();
  const program = (edited) => () => {
    nodeGroup("cluster", { clusterName: secret("SECRET-cluster"), max: edited ? 5 : 9000 }, ignoreSize);
    nodeGroup("size", { max: secret(9000), desired: secret(edited ? 4343 : 4242) });
    nodeGroup("stale", { max: edited ? 9001 : 9000, desired: secret(4242) }, ignoreSize);
    asg("name", { name: secret("SECRET-name"), desired: edited ? 3 : 2, max: 9000 });
    resource(STACK, "template", { templateBody: secret(template({ desired: edited ? 4343 : 4242, max: 9000 })) });
    asg(
      "role",
      {},
      { provider: new aws.Provider("role", { region: "us-east-1", assumeRoles: [{ roleArn: secret(ROLE) }] }) },
    );
    if (!edited) asg("removed", { desired: secret(4242), max: 9000 });
  };

  it("reach neither the terminal, the report nor the job summary", async () => {
    await bed.deploy(program(false));
    ["cluster", "size", "stale", "name", "template"].forEach((name) => bed.aws.scale(name, 5000));
    bed.aws.fault = ({ action }) => action === "AssumeRole" && awsError(403, "AccessDenied");
    const env = { CAPACITY_GUARD_REPORT: "report.json", GITHUB_STEP_SUMMARY: join(bed.dir, "summary.md") };
    const run = await bed.preview(program(true), { env: { ...env, PULUMI_OPTION_SHOW_SECRETS: "false" } });

    assert.deepEqual(run.flagged(), ["cluster", "name", "role", "size", "stale", "template"]);
    assert.match(
      run.about("size"),
      /from 5000 nodes to \[secret\][^]*a reason and the secret sizes[^]*"allowDownTo":null/,
    );
    assert.match(run.about("cluster"), /--cluster-name \[secret\]/);
    assert.match(run.output, /"removed" is gone/);
    assert.doesNotMatch(
      run.output + bed.read("report.json") + bed.read("summary.md"),
      /SECRET|987654321098|\b4[23]4[23]\b/,
    );
    const { live, stored } = JSON.parse(bed.read("report.json")).groups.find(({ name }) => name === "size");
    assert.deepEqual(
      [live, stored],
      [
        { min: 1, max: null, desired: 5000 },
        { min: 1, max: null, desired: null },
      ],
    );
  });
});
