// The command, on several projects and accounts.
import * as aws from "@pulumi/aws";
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { eventually } from "../../support/languages";
import { asg } from "../../support/programs";
import { PulumiCloud } from "../../support/pulumi-cloud";
import { cliIsAtLeast, itIf } from "../../support/tools";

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

  describe("--except", () => {
    const excepted = (run) => Object.values(byName(run)).flatMap(({ name, excepted }) => (excepted ? name : []));

    it("lists what it matches by name, URN or stack, and leaves that out of the exit code", async () => {
      const one = await bed.audit(["--all", "--json", "--except", "urn:*::two"]);
      assert.deepEqual([one.code, excepted(one)], [1, ["two"]]);
      const both = ["--all", "--except", "tw*", "--except", "blog/*"];
      assert.deepEqual(excepted(succeeded(await bed.audit([...both, "--json"]))), ["three", "two", "deleted", "shell"]);
      const { output } = succeeded(await bed.audit(both));
      assert.match(output, /three +2 +13 +11 +armed \(excepted\)[^]*; 4 groups excepted\.\n$/);
    });

    it("covers a stack that cannot be read, and a group that cannot", async () => {
      const broken = bed.interceptCli('case "$*" in *shop/dev*) exit 1;; esac');
      const env = { ...broken, PULUMI_CONFIG_PASSPHRASE: "wrong" };
      const args = ["--all", "--json", "--except", "two", "--except", "three"];
      assert.equal((await bed.audit(args, env)).code, 2);
      const run = succeeded(await bed.audit([...args, "--except", "shop/dev"], env));
      assert.deepEqual([byName(run).two.risk, JSON.parse(run.stdout).unreadable[0].excepted], ["unverified", true]);
    });

    it("warns of a pattern that matches nothing, but not of one for an empty stack", async () => {
      const { output } = await bed.audit(["--all", "--except", "empty", "--except", "thre"]);
      assert.deepEqual(output.match(/^capacity-guard: .*/gm), [
        'capacity-guard: --except "thre" matches no group and no stack.',
      ]);
    });
  });

  describe("the filters of --all", () => {
    it("--project leaves the other projects out", async () => {
      assert.deepEqual(risks(await bed.audit(["--all", "--json", "--project", "shop"])), [
        "two armed 12",
        "safe none 9",
      ]);
    });

    it("one that matches no stack fails", async () => {
      const { code, output } = await bed.audit(["--all", "-p", "shpo"]);
      assert.deepEqual([code, output], [2, 'capacity-guard: no stack matches "--project=shpo".\n']);
    });

    it("--organization and --tag reach Pulumi Cloud", async () => {
      const cloud = new PulumiCloud();
      await cloud.start();
      const env = { PULUMI_BACKEND_URL: cloud.url, PULUMI_ACCESS_TOKEN: "dummy" };
      // Outside the project, whose selected stack is another backend's.
      const run = await bed
        .audit(["--all", "-o", "acme", "--tag", "account=prod"], env, dirname(bed.dir))
        .finally(() => cloud.stop());
      assert.match(succeeded(run).output, /in 1 stack\./);
      assert.deepEqual(cloud.listings, [{ organization: "acme", tagName: "account", tagValue: "prod" }]);
    });

    itIf(cliIsAtLeast(277))("--tag works on a self-managed backend", async () => {
      succeeded(await bed.pulumi(["stack", "tag", "set", "account", "3", "--stack", "organization/blog/three"]));
      assert.deepEqual(risks(await bed.audit(["--all", "--json", "-t", "account=3"])), ["three armed 13"]);
    });
  });

  describe("with stored credentials that have expired", () => {
    const asShell = { AWS_ACCESS_KEY_ID: "AKIDFRESH" };
    before(() => {
      bed.aws.keys.set("AKIDFRESH", KEYS.AKIDTWO);
      bed.aws.fault = ({ key }) => key in KEYS && awsError(403, "ExpiredToken");
    });
    after(() => (bed.aws.fault = undefined));

    it("names --shell-credentials, but not where the shell's own have expired", async () => {
      const { two, safe } = byName(await bed.audit(["--all", "--json"], { AWS_ACCESS_KEY_ID: "AKIDTHREE" }));
      assert.match(`${two.cause} ${two.fix}`, /has expired.* --shell-credentials/);
      assert.deepEqual([safe.cause, safe.fix], [two.cause, "renew the credentials"]);
    });

    it("--shell-credentials reads a group of the shell's account, and no namesake of another's", async () => {
      const run = await bed.audit(["--all", "--json", "--shell-credentials"], asShell);
      assert.deepEqual(risks(run).slice(0, 2), ["two armed 12", "deleted unverified null"]);
      assert.match(byName(run).three.cause, /in account 333333333333, but .* for account 222222222222/);
      assert.equal(byName(run).three.live, null);
    });

    it("--shell-credentials needs no secret", async () => {
      const env = { ...asShell, ...bed.interceptCli('case "$*" in *--show-secrets*) exit 1;; esac') };
      const args = ["--stack", "organization/shop/two", "--json"];
      assert.match(byName(await bed.audit(args, env)).two.fix, /--shell-credentials/);
      assert.deepEqual(risks(await bed.audit([...args, "--shell-credentials"], env)), ["two armed 12"]);
    });

    it("--shell-credentials does not guess the account of a group without an ARN", async () => {
      const { stdout } = await bed.pulumi(["stack", "export", "--show-secrets", "--stack", "organization/blog/three"]);
      const file = bed.write("no-arn.json", stdout.replaceAll('"arn":', '"other":'));
      const run = await bed.audit([file, "--json", "--shell-credentials"], asShell);
      assert.deepEqual(risks(run), ["three unverified null"]);
    });
  });

  it("leaves no export running after SIGTERM", async () => {
    const slow = bed.interceptCli(`case "$*" in *export*) echo $$ >> "${bed.dir}/pids"; exec sleep 60;; esac`);
    const pids = () => (bed.has("pids") ? bed.read("pids").trim().split("\n").map(Number) : []);
    // One that has ended, and that nothing has collected yet, is listed as a zombie.
    const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`]).stdout.toString());
    let audit;
    const ended = bed.audit(["--all", "--concurrency", "2"], slow, bed.dir, { onStart: (child) => (audit = child) });
    await eventually(() => pids().length === 2, "the exports did not start");
    assert.ok(pids().every(isRunning));
    audit.kill("SIGTERM");
    await ended;
    await eventually(() => !pids().some(isRunning), "an export outlived the audit");
    assert.deepEqual([audit.signalCode, pids().length], ["SIGTERM", 2]);
  });
});
