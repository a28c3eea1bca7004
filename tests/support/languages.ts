// Makes a bed ready for the parts that scripts/languages.mjs installs: Pulumi's Python host, and the components.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../../core/model/values";
import { IN_FOLDER } from "./bed";
import components from "./components/package.json";
import { cache, root } from "./tools";

export const VENV = join(cache, "python");
export const PYTHON = join(VENV, "bin/python");
export const COMPONENT_MODULES = join(cache, "components/node_modules");
export const COMPONENT_VERSIONS = { eks: components.dependencies["@pulumi/eks"], awsx: "3.8.0" };

export const AWS_OF_COMPONENTS = components.dependencies["@pulumi/aws"];

/** Each package runs in a process of its own. They and the Python tests use aws v6, which the bridged provider plays too. */
function installComponents(bed) {
  for (const [name, version] of Object.entries(COMPONENT_VERSIONS)) {
    const script = `#!/bin/sh\nNODE_PATH="${COMPONENT_MODULES}" exec node "${join(__dirname, `plugins/${name}.cjs`)}" "$@"\n`;
    bed.installPlugin(`resource-${name}`, version, bed.write(`${name}.sh`, script, 0o755));
  }
  const asV6 = `#!/bin/sh\nPLAYS_AWS_V6=true exec "${process.env.BRIDGED_PROVIDER}" "$@"\n`;
  bed.installPlugin("resource-aws", AWS_OF_COMPONENTS, bed.write("aws-v6.sh", asV6, 0o755));
}

/** `modules` is the folder from which the program takes Pulumi's packages. */
export function makeNodeProject(bed, modules = join(root, "node_modules")) {
  installComponents(bed);
  mkdirSync(join(bed.dir, "node_modules"));
  symlinkSync(join(modules, "@pulumi"), join(bed.dir, "node_modules/@pulumi"));
  symlinkSync(root, join(bed.dir, "node_modules/pulumi-capacity-guard"));
  bed.write("package.json", { name: "shop", main: "index.js" });
}

export function makePythonProject(bed) {
  installComponents(bed);
  bed.installPlugin("language-python", "3.125.0", join(cache, "python-host/bin/pulumi-language-python"));
  bed.write("Pulumi.yaml", `name: shop\nruntime:\n  name: python\n  options:\n    virtualenv: ${VENV}\n`);
}

/** The Python program in a bed's folder, run as an inline program. */
export const inlinePython = {
  async serve(options) {
    const stdio = ["ignore", "pipe", "inherit"];
    const server = spawn(PYTHON, [join(__dirname, "plugins/inline_server.py")], { ...options, stdio });
    const [port] = await once(server.stdout, "data");
    return { port: Number(port), stop: () => server.kill() };
  },
};

/** Carries out a program of transform/declarations.ts in a Python project. */
export const python = {
  setUp(bed) {
    makePythonProject(bed);
    bed.write("__main__.py", readFileSync(join(__dirname, "transform/program.py"), "utf8"));
  },
  program(bed, program) {
    bed.write("program.json", program);
    return IN_FOLDER;
  },
};

/** The ids of the processes that serve the transform for this bed's runs, or that watch over those. */
export function daemonsOf(bed, script = "daemon") {
  const read = (pid, file) => attempt(() => readFileSync(`/proc/${pid}/${file}`, "utf8"), "").split("\0");
  const isOurs = (pid) => read(pid, "environ").includes(`PULUMI_HOME=${bed.env.PULUMI_HOME}`);
  const isDaemon = (pid) => read(pid, "cmdline")[1]?.endsWith(`/${script}.js`);
  return readdirSync("/proc").map(Number).filter(isDaemon).filter(isOurs);
}

/** Waits for up to two minutes, which a whole run of Pulumi can take on busy cores. */
export async function eventually(isTrue, message) {
  for (let tries = 0; !isTrue(); tries++) {
    assert.ok(tries < 2400, message);
    await sleep(50);
  }
}

export const assertDaemonsEnd = (bed) =>
  eventually(() => daemonsOf(bed).length + daemonsOf(bed, "watchdog").length === 0, "a daemon outlived its run");

/** Runs an update in which the daemon is killed while the engine waits for its answer. */
export async function withDaemonKilled(bed, update, scripts = ["daemon"]) {
  const killed = [];
  bed.aws.stall = (action) => {
    if (action !== "describe") return;
    for (const pid of scripts.flatMap((script) => daemonsOf(bed, script))) killed.push(process.kill(pid, "SIGKILL"));
  };
  const run = await update().finally(() => (bed.aws.stall = undefined));
  assert.ok(killed.length > 0, run.output);
  return run;
}
