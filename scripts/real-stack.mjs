// Runs a command with the current Pulumi CLI on PATH and the bridged test provider in BRIDGED_PROVIDER. It builds both,
// and the tests' Go program, into .cache/ from the modules in tests/support/go. A released CLI on PATH that is as new is
// used as it is.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { AWS_SDK_VERSION, buildGo, installFromConda, runCommandLine } from "./install.mjs";

const BIN = ".cache/real/bin";
const { env } = process;
env.PULUMI_SKIP_UPDATE_CHECK = "true";

const printed = (command, ...args) => spawnSync(command, args, { encoding: "utf8" }).stdout ?? "";
const minor = (version) => Number(/\d+\.(\d+)/.exec(version)?.[1]);

function putOnPath(folder) {
  env.PATH = `${resolve(folder)}${delimiter}${env.PATH}`;
}

if (!(minor(printed("go", "version")) >= 26)) {
  installFromConda(".cache/go", "go-nocgo>=1.26");
  putOnPath(".cache/go/bin");
}

/** Copies Terraform's plugin SDK to where the provider's go.mod expects it, and adds the hook that the bridge calls. */
function addPlanHook() {
  const source = "tests/support/go/plan-hook";
  const copy = ".cache/terraform-plugin-sdk";
  const download = ["mod", "download", "-json", "github.com/hashicorp/terraform-plugin-sdk/v2"];
  const { Dir: release } = JSON.parse(execFileSync("go", download, { cwd: source, encoding: "utf8" }));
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
  buildGo(`${BIN}/pulumi`, "cli", "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", variable);
  buildGo(`${BIN}/pulumi-language-nodejs`, "cli", "./host");
  putOnPath(BIN);
}
buildGo(".cache/go-program", "cli", "./program");
addPlanHook();
buildGo(`${BIN}/bridged-aws`, "provider", ".", `main.version=${AWS_SDK_VERSION}`);
env.BRIDGED_PROVIDER = resolve(`${BIN}/bridged-aws`);

runCommandLine();
