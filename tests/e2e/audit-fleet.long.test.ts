// The command, on several projects and accounts.
import * as aws from "@pulumi/aws";
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { awsError } from "../support/aws";
import { succeeded, useBed } from "../support/bed";
import { asg } from "../support/programs";

const byName = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).groups.map((group) => [group.name, group]));

describe("capacity-guard audit of a fleet", () => {
  const bed = useBed();
  const KEYS = { AKIDTWO: "222222222222", AKIDTHREE: "333333333333" };
  const keyed = (accessKey) => ({
    provider: new aws.Provider("own", { region: "us-east-1", accessKey, secretKey: secret("SECRET-key") }),
  });
  const stacks = {
    "shop/dev": () => asg("safe", { desired: 9 }),
    "shop/two": () => asg("two", { name: "web" }, keyed("AKIDTWO")),
    "blog/three": () => asg("three", { name: "web" }, keyed("AKIDTHREE")),
    "blog/shell": () => [asg("shell", { name: "web", desired: 9 }), asg("deleted")],
    "blog/empty": undefined,
  };

  before(async () => {
    Object.entries(KEYS).forEach(([key, account]) => bed.aws.keys.set(key, account));
    for (const [name, program] of Object.entries(stacks)) {
      const [project, stack] = name.split("/");
      bed.write("Pulumi.yaml", `name: ${project}\nruntime: nodejs\n`);
      succeeded(await bed.pulumi(["stack", "select", "--create", stack]));
      if (program) await bed.deploy(program);
    }
    bed.aws.scale("two", 12);
    bed.aws.scale("three", 13);
    bed.aws.remove(bed.aws.of("deleted"));
  });
  const risks = (run) => Object.values(byName(run)).map(({ name, risk, live }) => `${name} ${risk} ${live}`);

  it("reads every project from any folder, each group in its own account, with shared calls", async () => {
    const run = await bed.audit(["--all", "--json"], {}, dirname(bed.write("elsewhere/file", "")));
    assert.deepEqual(risks(run), [
      "three armed 13",
      "two armed 12",
      "deleted none null",
      "shell none 9",
      "safe none 9",
    ]);
    assert.equal(
      bed.aws.calls.filter(({ action, key }) => action === "DescribeAutoScalingGroups" && key === "AKIDDEFAULT").length,
      1,
    );
  });

  it("exits with 0 when nothing is at risk", async () => {
    const { output } = succeeded(await bed.audit(["--stack", "organization/shop/dev", "empty", "-s", "shell"]));
    assert.match(output, /Total: no risk in any of 3 groups, in 3 stacks/);
  });

  it("never takes the shell's account for encrypted credentials", async () => {
    const run = await bed.audit(["--all", "--json"], { PULUMI_CONFIG_PASSPHRASE: "wrong" });
    assert.deepEqual([run.code, risks(run).slice(0, 2)], [2, ["three unverified null", "two unverified null"]]);
    assert.match(byName(run).two.cause, /secrets in the state/);
  });

  it("goes on past a broken stack and a broken account", async () => {
    bed.aws.fault = ({ key }) => key === "AKIDTWO" && awsError(403, "AccessDenied", "SECRET-echo");
    const run = await bed.audit(
      ["--all", "--json"],
      bed.interceptCli('case "$*" in *shop/dev*) echo SECRET-url >&2; exit 1;; esac'),
    );
    bed.aws.fault = undefined;
    assert.deepEqual([run.code, risks(run).slice(0, 2)], [2, ["three armed 13", "two unverified null"]]);
    assert.deepEqual(
      JSON.parse(run.stdout).unreadable.map(({ stack }) => stack),
      ["organization/shop/dev"],
    );
    assert.doesNotMatch(run.output, /SECRET/);
  });

  it("does not call groups safe that the wrong account lacks", async () => {
    const run = await bed.audit(["--stack", "organization/shop/dev", "--json"], { AWS_ACCESS_KEY_ID: "AKIDTWO" });
    assert.deepEqual([run.code, risks(run)], [2, ["safe unverified null"]]);
  });
});
