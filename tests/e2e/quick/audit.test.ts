// The command, on stacks that were really deployed. A risk is held to what the next update then does.
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../package.json";
import { keepLiveSize } from "../../../transform";
import { exec, ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { STACK, template } from "../../support/eks-fixtures";
import { asg, ignoreCapacity, ignoreSize, nodeGroup, resource } from "../../support/programs";
import { root } from "../../support/tools";

const VERSION_1_FIELDS = "stack urn name type stored live risk atRisk logicalId unit cause fix file".split(" ");

const byName = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).groups.map((group) => [group.name, group]));
const ODD = "a|b `c` <i>\u001b[31m名前";

describe("capacity-guard audit", () => {
  const bed = useBed({ shortcuts: false });
  const program = (max) => () => {
    keepLiveSize({ except: ["own-*", ODD] });
    nodeGroup("kept", { max });
    nodeGroup("own-armed", { max, desired: 3 });
    nodeGroup("own-stale", { max }, ignoreSize);
    nodeGroup("own-misspelt", { max }, { ignoreChanges: ["scaling_config.desired_size"] });
    nodeGroup("own-frozen", { max }, { ignoreChanges: ["scalingConfig"] });
    nodeGroup("own-large", { max, desired: 45 });
    asg("own-ignored", { max }, ignoreCapacity);
    asg("own-omitted", { max, desired: null });
    asg("own-outgrown", { max: 20 }, ignoreCapacity);
    asg("own-secret", { max, desired: secret(4) });
    asg(ODD, { max, desired: 5, name: "odd" });
    resource(STACK, "template", { templateBody: template({ max, desired: 6 }) });
  };
  let json;

  before(async () => {
    await bed.deploy(program(50));
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 41, { max: 50 }));
    succeeded(await bed.pulumi(["stack", "export", "--show-secrets", "--file", "plain.json"]));
    json = await bed.audit(["--json"]);
  });

  it("lists each group, worst first, and exits with 1", () => {
    const { version, groups, unreadable } = JSON.parse(json.stdout);
    assert.deepEqual([json.code, version, unreadable], [1, 1, []]);
    assert.deepEqual(
      groups.slice(0, 8).map(({ name, stored, live, risk, atRisk }) => [name, stored, live, risk, atRisk]),
      [
        ["own-misspelt", 2, 41, "armed", 39],
        ["own-stale", 2, 41, "stale", 39],
        ["own-armed", 3, 41, "armed", 38],
        ["own-secret", null, null, "armed", null],
        [ODD, 5, 41, "armed", 36],
        ["template", 6, 41, "armed", 35],
        ["own-outgrown", 20, 41, "armed", 21],
        ["own-ignored", 2, 41, "none", 0],
      ],
    );
    assert.deepEqual([groups[0].stack, groups[0].type], ["organization/shop/dev", "aws:eks/nodeGroup:NodeGroup"]);
    for (const field of VERSION_1_FIELDS) assert.ok(field in groups[0], field);
  });

  it("says what protects each group, and counts those", async () => {
    const { groups, protection } = JSON.parse(json.stdout);
    const namesBy = (kind) =>
      groups
        .filter((group) => group.protection === kind)
        .map(({ name }) => name)
        .sort();
    assert.deepEqual(namesBy("transform"), ["kept"]);
    assert.deepEqual(namesBy("ignored-size"), [
      "own-frozen",
      "own-ignored",
      "own-omitted",
      "own-outgrown",
      "own-stale",
    ]);
    assert.deepEqual(protection, { transform: 1, "ignored-size": 5, nothing: 6 });
    assert.match(
      (await bed.audit([])).stdout,
      /^Protection: 1 by the transform, 5 by an ignored size, 6 by nothing\.$/m,
    );
  });

  it("only reads", async () => {
    const files = () =>
      readdirSync(join(bed.dir, ".pulumi"), { recursive: true }).map((name) => [
        name,
        statSync(join(bed.dir, ".pulumi", name)).mtimeMs,
      ]);
    const before = files();
    await bed.audit(["--all"]);
    assert.deepEqual(
      [files(), [...new Set(bed.aws.calls.map(({ action }) => action))]],
      [before, ["DescribeAutoScalingGroups"]],
    );
  });

  it("fits its table to the terminal, and keeps names as text", async () => {
    for (const width of [60, 80, 120]) {
      const { stdout } = await bed.audit([], { COLUMNS: `${width}` });
      for (const line of stdout.split("\n")) assert.ok(line.length <= width, line);
      assert.ok(!stdout.includes("\u001b"));
    }
    const { output } = await bed.audit([]);
    assert.match(output, /^STACK +GROUP +STORED +LIVE +AT RISK +RISK +FIX\n.*own-misspelt +2 +41 +39 +armed +\[1\]\n/);
    assert.match(
      output,
      /\n\[1\] Call keepLiveSize[^]*\nTotal: more than 208 nodes at risk in 7 of 12 groups, in 1 stack\.\n$/,
    );
    const rows = (await bed.audit(["--markdown"])).stdout.split("\n").filter((line) => line.startsWith("|"));
    assert.deepEqual([rows.length, new Set(rows.map((row) => row.split("|").length)).size], [9, 1]);
    assert.doesNotMatch(rows.join(), /[`<]/);
  });

  it("gives the same for a saved export, also with a BOM and CRLF, and needs no CLI for it", async () => {
    bed.write("windows.json", `\ufeff${bed.read("plain.json").replaceAll("\n", "\r\n")}`);
    for (const file of ["plain.json", "windows.json"]) {
      const { groups } = JSON.parse((await bed.audit([file, "--json"], { PATH: bed.dir })).stdout);
      assert.deepEqual(
        groups,
        JSON.parse(json.stdout).groups.map((group) => ({ ...group, stack: "shop/dev", file })),
      );
    }
  });

  it("calls a secret size unverified when it cannot be decrypted", async () => {
    const run = await bed.audit(["--json"], { PULUMI_CONFIG_PASSPHRASE: "wrong" });
    assert.deepEqual(
      [run.code, byName(run)["own-secret"].risk, byName(run)["own-stale"].risk],
      [2, "unverified", "stale"],
    );
  });

  const mistakes = {
    "an unknown stack": [["--stack", "nope"], /nope could not be read: there is no such stack/],
    "a missing CLI": [["--stack", "a", "b"], /`pulumi` is not on PATH/, { PATH: "/nowhere" }],
    "a missing file": [["dev"], /no such file; a stack's name goes after --stack/],
    "a file that is not JSON": [["Pulumi.yaml"], /no stack export, since it is not JSON/],
    "other JSON": [[join(root, "package.json")], /no stack export, since it has no deployment/],
    "an unknown option": [["--jsno"], /Unknown option '--jsno'. See/],
    "two formats": [["--json", "--markdown"], /not both/],
    "two scopes": [["--all", "--stack", "dev"], /--all takes no/],
    "no concurrency": [["--concurrency", "0"], /whole number/],
    "an unknown risk": [["--fail-on", "none"], /--fail-on takes armed or stale/],
    "an empty pattern": [["--except", ""], /pattern of --except is empty/],
    "a filter without --all": [["--tag", "a=b"], /--tag needs --all/],
    "an empty filter": [["--all", "--project", ""], /--project is empty/],
    "a repeated filter": [["--all", "-t", "a", "-t", "b"], /Give --tag once/],
  };
  for (const [title, [args, says, env]] of Object.entries(mistakes)) {
    it(`gives ${title} one line`, async () => {
      const { code, output } = await bed.audit(args, env);
      assert.deepEqual([code, output.split("\n").length], [2, 2], output);
      assert.match(output, says);
    });
  }

  it("has the same options in its help as on its page", async () => {
    const { stdout } = succeeded(await bed.audit(["--help"]));
    const options = readFileSync(join(root, "docs/audit.md"), "utf8").matchAll(/^\| `(--[a-z-]+)/gm);
    assert.deepEqual(
      [...stdout.matchAll(/^ +(?:-\w, )?(--[a-z-]+)/gm)].map(([, option]) => option).sort(),
      [...options].map(([, option]) => option).sort(),
    );
  });

  it("prints its version", async () => {
    const { output } = succeeded(await exec(process.execPath, [join(root, "dist/cli.js"), "--version"]));
    assert.equal(output, `${manifest.version}\n`);
  });

  it("passes stale groups under --fail-on armed, and no armed one", async () => {
    const armed = JSON.parse(json.stdout).groups.filter(({ risk }) => risk === "armed");
    const [first, ...rest] = armed.map(({ name }) => `--except=${name}`);
    const codeOf = async (...args) => (await bed.audit(["plain.json", ...args])).code;
    assert.deepEqual([await codeOf(first, ...rest), await codeOf("--fail-on=armed", ...rest)], [1, 1]);
    assert.equal(await codeOf("--fail-on=armed", first, ...rest), 0);
  });

  const redirections = {
    "a file that fills up": ["ulimit -f 1; trap '' XFSZ; audit > out.json", 2, /could not be written \(EFBIG\)/],
    "a socket that the next command shares": ["audit; echo next", 0, /\}\nnext\n$/],
    "a pipe that is closed early": ["set -o pipefail; audit | true", 1, /^$/],
    ...(process.platform === "linux" && {
      "a full device": ["audit > /dev/full", 2, /^capacity-guard: the output could not be written \(ENOSPC\)\.\n$/],
    }),
  };
  for (const [title, [line, expected, says]] of Object.entries(redirections)) {
    it(`exits with ${expected} when it writes to ${title}`, async () => {
      const script = `audit() { node "${root}/dist/cli.js" audit plain.json --json; }; ${line}`;
      const { code, output } = await exec("bash", ["-c", script], { cwd: bed.dir, env: bed.env });
      assert.match(output, says);
      assert.equal(code, expected);
    });
  }

  it("shows progress on a terminal alone", async () => {
    const preload = bed.write("tty.cjs", "process.stderr.isTTY = true;");
    assert.match((await bed.audit(["--json"], { NODE_OPTIONS: `--require ${preload}` })).output, /Read 1 of 1 stacks/);
    assert.equal(json.output, json.stdout);
  });

  it("is right about the nodes that the next updates take", async () => {
    await bed.deploy(program(60));
    await bed.deploy(program(60));
    // It is the refresh that puts back a max which was raised outside Pulumi.
    await bed.deploy(program(60), { flags: ["--refresh"], env: ONE_CHECKPOINT });
    for (const { name, atRisk } of JSON.parse(json.stdout).groups)
      assert.equal(41 - Math.min(41, bed.aws.lowest.get(name)), atRisk ?? 37, name);
  });
});
