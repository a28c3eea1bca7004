// Finds the programs that the tests need, and installs the missing ones under .cache/.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(__dirname, "../..");
export const cache = join(root, ".cache");

/** Whether the provider under test is a released terraform-provider-aws, which talks to moto. */
export const isReleasedProvider = Boolean(process.env.TERRAFORM_PROVIDER);

/** Whether it is the JavaScript stand-in, and so on no bridge. */
export const isStandInProvider = !process.env.BRIDGED_PROVIDER;

let cliVersion;

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((dir) => join(dir, name))
    .find(existsSync);
const run = (command, ...args) => execFileSync(command, args, { stdio: ["ignore", "pipe", "pipe"] });

function fromConda(folder, ...packages) {
  const conda = ["micromamba", "mamba", "conda"].find(onPath);
  if (!conda) throw new Error("no micromamba, mamba or conda on PATH");
  run(conda, "create", "-y", "-q", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages);
}

function findOrInstall(name, installers) {
  const folder = join(cache, name);
  const installed = join(folder, "bin", name);
  const found = onPath(name) ?? [installed].find(existsSync);
  if (found) return found;
  mkdirSync(cache, { recursive: true });
  const failures = [];
  for (const [source, install] of Object.entries(installers)) {
    console.error(`Installing ${name} from ${source} into .cache/ ...`);
    rmSync(folder, { recursive: true, force: true });
    try {
      install(folder);
      if (existsSync(installed)) return installed;
      throw new Error("the program is missing after the install");
    } catch (error) {
      failures.push(`  ${source}: ${error.message.split("\n")[0]}`);
    }
  }
  throw new Error(`Could not install ${name}. Put it on PATH and run again.\n${failures.join("\n")}`);
}

export const pulumiCli = () =>
  findOrInstall("pulumi", {
    "conda-forge": (folder) => fromConda(folder, "pulumi-core=3.125"),
    npm: (folder) => {
      // The package is a launcher: its first run downloads the CLI to $PULUMI_HOME/versions/<version>.
      run("npm", "install", "--prefix", folder, "pulumi");
      const env = { ...process.env, PULUMI_HOME: folder, PULUMI_SKIP_UPDATE_CHECK: "true" };
      execFileSync(join(folder, "node_modules/.bin/pulumi"), ["version"], { env, stdio: "pipe" });
      const [version] = readdirSync(join(folder, "versions"));
      symlinkSync(join(folder, "versions", version, "bin"), join(folder, "bin"));
    },
  });

/** Whether the CLI under test is that release of Pulumi 3, or a later one. */
export function cliIsAtLeast(minor) {
  const env = { PATH: process.env.PATH, PULUMI_HOME: join(cache, "pulumi-home"), PULUMI_SKIP_UPDATE_CHECK: "true" };
  cliVersion ??= execFileSync(pulumiCli(), ["version"], { env, encoding: "utf8" });
  return Number(cliVersion.split(".")[1]) >= minor;
}

/** What the set-up under test cannot run is reported as pending. CI allows nothing pending on the current CLI and the bridge. */
export const itIf = (canRun) => (canRun ? it : it.skip);
export const describeIf = (canRun) => (canRun ? describe : describe.skip);

/** The cases that the CLI under test can run. `since` is the first release that can, and the others are marked pending. */
export function runnableCases(cases) {
  const canRun = ({ since = 0 }) => cliIsAtLeast(since);
  for (const { name, since } of cases.filter((entry) => !canRun(entry))) it.skip(`${name} needs CLI 3.${since}`);
  return cases.filter(canRun);
}

/** The proxy in moto/ makes up for what this version lacks. */
const MOTO_VERSION = "5.1.22";

export const motoServer = () =>
  findOrInstall("moto_server", {
    "conda-forge": (folder) => fromConda(folder, `moto=${MOTO_VERSION}`),
    "a Python venv": (folder) => {
      run("python3", "-m", "venv", folder);
      run(join(folder, "bin/pip"), "install", `moto[server]==${MOTO_VERSION}`);
    },
  });
