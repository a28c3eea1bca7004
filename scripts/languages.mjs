// Installs into .cache/ what the tests of other languages need, and then runs a command. It needs Python 3.10 or later, Go,
// and micromamba, mamba or conda.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const run = (command, args, options = {}) => execFileSync(command, args, { stdio: "inherit", ...options });

/** Fills a folder, unless it was last filled from the same text. */
function install(folder, pins, fill) {
  const stamp = `${folder}/.installed`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pins) return;
  console.error(`Installing ${folder} ...`);
  rmSync(folder, { recursive: true, force: true });
  fill(resolve(folder));
  writeFileSync(stamp, pins);
}

const REQUIREMENTS = "tests/support/requirements.txt";
const pip = (...args) => run(".cache/python/bin/pip", [...args, "--quiet", "--disable-pip-version-check"]);
install(".cache/python", readFileSync(REQUIREMENTS, "utf8"), (folder) => {
  run("python3", ["-m", "venv", folder]);
  pip("install", "--requirement", REQUIREMENTS);
});

// The tests run a wheel, as a user would.
rmSync(".cache/wheel", { recursive: true, force: true });
pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", ".cache/wheel", "./python");
pip("install", "--no-deps", "--no-index", "--force-reinstall", "--find-links", ".cache/wheel", "pulumi-capacity-guard");

const PYTHON_HOST = "pulumi-sdk-python=3.125";
install(".cache/python-host", PYTHON_HOST, (folder) => {
  const conda = ["micromamba", "mamba", "conda"].find((name) => spawnSync(name, ["--version"]).status === 0);
  if (!conda) throw new Error("Install micromamba, to get Pulumi's Python host from conda-forge.");
  run(conda, [
    "create",
    "-y",
    "-q",
    "-p",
    folder,
    "--no-deps",
    "--override-channels",
    "-c",
    "conda-forge",
    PYTHON_HOST,
  ]);
});

install(".cache/eks", readFileSync("tests/support/eks/package-lock.json", "utf8"), (folder) => {
  cpSync("tests/support/eks", folder, { recursive: true });
  run("npm", ["ci", "--ignore-scripts", "--loglevel=error"], { cwd: folder });
});

run("go", ["build", "-o", resolve(".cache/go-program"), "./program"], {
  cwd: "tests/support/go/cli",
  env: { ...process.env, CGO_ENABLED: "0" },
});

const [command, ...args] = process.argv.slice(2);
process.exit(spawnSync(command, args, { stdio: "inherit" }).status ?? 1);
