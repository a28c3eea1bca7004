// Installs into .cache/ what the tests of other languages need, and then runs a command. It needs Python 3.10 or later,
// and micromamba, mamba or conda.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { install, installFromConda, run, runCommandLine } from "./install.mjs";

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

installFromConda(".cache/python-host", "pulumi-sdk-python=3.125", "--no-deps");

install(".cache/components", readFileSync("tests/support/components/package-lock.json", "utf8"), (folder) => {
  cpSync("tests/support/components", folder, { recursive: true });
  run("npm", ["ci", "--ignore-scripts", "--loglevel=error"], { cwd: folder });
});

runCommandLine();
