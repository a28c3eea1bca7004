import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createPolicies } from "../../policies/list";
import { Aws, awsError } from "../support/aws";
import { ASG, entry, shown } from "../support/core";

describe("two stacks that are checked in one process", () => {
  const [aws, folder] = [new Aws(), mkdtempSync(join(tmpdir(), "capacity-guard-"))];
  before(() => aws.start());
  after(() => [aws.stop(), rmSync(folder, { recursive: true })]);

  /** Both have the same name, resource and provider, so that anything keyed by those would be shared. */
  async function check(name, options) {
    const sizes = { minSize: 1, maxSize: 40, desiredCapacity: 2 };
    const state = JSON.stringify({ deployment: { resources: [entry(ASG, { ...sizes, name })] } });
    const own = mkdtempSync(join(folder, name));
    writeFileSync(join(own, "pulumi"), `#!/bin/sh\necho '${state}'\n`, { mode: 0o755 });
    const env = {
      ...{ PATH: own, PULUMI_HOME: own, CAPACITY_GUARD_REPORT: join(own, "report.json") },
      ...{ AWS_CONFIG_FILE: join(own, "none"), AWS_SHARED_CREDENTIALS_FILE: join(own, "none") },
      ...{
        AWS_ACCESS_KEY_ID: "AKIDDEFAULT",
        AWS_SECRET_ACCESS_KEY: "s",
        AWS_ENDPOINT_URL: aws.url,
        AWS_EC2_METADATA_DISABLED: "true",
      },
    };
    const said = [];
    const host = {
      mode: "update",
      stack: "organization/shop/dev",
      env,
      config: {},
      secretPathsOf: () => [],
      isMandatory: () => undefined,
      now: Date.now,
      warn: (text) => said.push(`warning: ${text}`),
    };
    const policy = createPolicies(() => host, true).find(({ name }) => name === "no-shrink-below-live");
    const resource = shown(ASG, { ...sizes, name });
    await policy.validateResource({ ...resource, opts: resource, getConfig: () => options }, (text) => said.push(text));
    const { groups } = JSON.parse(readFileSync(env.CAPACITY_GUARD_REPORT, "utf8"));
    return [said.map((text) => text.split("\n")[0]), groups.map(({ findings }) => findings.length)];
  }

  it("share no state, reading, outage, setting or report", async () => {
    ["one", "two"].forEach((name, i) => aws.add({ name, min: 1, max: 40, desired: 10 + i }));
    const title = 'Auto Scaling group "web"';
    aws.fault = () => awsError(503, "ServiceUnavailable");
    const [[failed]] = await check("one", { onUnverified: "warn", timeoutSeconds: 0.3 });
    assert.match(failed, /^warning: .*could not verify/);
    aws.fault = undefined;
    assert.deepEqual(await Promise.all([check("one", {}), check("two", {})]), [
      [[`${title} would shrink from 10 nodes to 2.`], [1]],
      [[`${title} would shrink from 11 nodes to 2.`], [1]],
    ]);
    aws.fault = () => awsError(403, "AccessDenied");
    assert.match((await check("one", {}))[0][0], /^Auto.*could not verify/);
  });
});
