// Runs a command with the current Pulumi CLI on PATH and the bridged test provider in BRIDGED_PROVIDER. It builds both
// into .cache/, from the Go modules in tests/support/go. A released CLI on PATH that is as new is used as it is.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";

const bin = resolve(".cache/real/bin");
const env = { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" };
const printed = (command, ...args) => spawnSync(command, args, { env, encoding: "utf8" }).stdout ?? "";
const minor = (version) => Number(/\d+\.(\d+)/.exec(version)?.[1]);

/** Go 1.26 from PATH, or else from conda-forge. */
function findGo() {
  if (minor(printed("go", "version")) >= 26) return "go";
  const folder = resolve(".cache/go");
  const conda = ["micromamba", "mamba", "conda"].find((name) => printed(name, "--version"));
  if (!existsSync(`${folder}/bin/go`)) {
    if (!conda) throw new Error("Install Go 1.26 or later, or micromamba to get it from conda-forge.");
    const channel = ["--override-channels", "-c", "conda-forge"];
    execFileSync(conda, ["create", "-y", "-q", "-p", folder, ...channel, "go-nocgo>=1.26"], { stdio: "inherit" });
  }
  env.PATH = `${folder}/bin${delimiter}${env.PATH}`;
  return `${folder}/bin/go`;
}

const go = findGo();

/** Go skips what is up to date. A first build of everything takes about 20 CPU minutes. */
function build(name, module, source, variable) {
  console.error(`Building ${name} ...`);
  execFileSync(go, ["build", "-ldflags", variable ? `-X ${variable}` : "", "-o", `${bin}/${name}`, source], {
    cwd: `tests/support/go/${module}`,
    env: { ...env, CGO_ENABLED: "0" },
    stdio: "inherit",
  });
}

/** Copies Terraform's plugin SDK to where the provider's go.mod expects it, and adds the hook that the bridge calls. */
function addPlanHook() {
  const source = "tests/support/go/plan-hook";
  const copy = ".cache/terraform-plugin-sdk";
  const download = ["mod", "download", "-json", "github.com/hashicorp/terraform-plugin-sdk/v2"];
  const { Dir: release } = JSON.parse(execFileSync(go, download, { cwd: source, env, encoding: "utf8" }));
  rmSync(copy, { recursive: true, force: true });
  cpSync(release, copy, { recursive: true });
  // Go keeps its modules read-only.
  execFileSync("chmod", ["-R", "u+w", copy]);
  copyFileSync(`${source}/plan_hook.go`, `${copy}/helper/schema/plan_hook.go`);

  const planner = `${copy}/helper/schema/grpc_provider.go`;
  const noChangesTest = "if diff == nil || (len(diff.Attributes) == 0";
  const code = readFileSync(planner, "utf8");
  if (!code.includes(noChangesTest)) throw new Error(`${planner} has no place for the hook.`);
  writeFileSync(planner, code.replace(noChangesTest, `diff = runDiffHook(ctx, diff)\n\t${noChangesTest}`));
}

const [, cliVersion] = /pulumi\/pkg\/v3 (\S+)/.exec(readFileSync("tests/support/go/cli/go.mod", "utf8"));
if (!(minor(printed("pulumi", "version")) >= minor(cliVersion))) {
  const variable = `github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=${cliVersion}`;
  build("pulumi", "cli", "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", variable);
  build("pulumi-language-nodejs", "cli", "./host");
  env.PATH = `${bin}${delimiter}${env.PATH}`;
}
const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
addPlanHook();
build("bridged-aws", "provider", ".", `main.version=${devDependencies["@pulumi/aws"]}`);
env.BRIDGED_PROVIDER = `${bin}/bridged-aws`;

const [command, ...args] = process.argv.slice(2);
process.exit(spawnSync(command, args, { env, stdio: "inherit" }).status ?? 1);
