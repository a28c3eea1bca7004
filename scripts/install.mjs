// What the scripts that fill .cache/ share.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

export const run = (command, args, options = {}) => execFileSync(command, args, { stdio: "inherit", ...options });

/** Fills a folder, unless it was last filled from the same text. */
export function install(folder, pins, fill) {
  const stamp = `${folder}/.installed`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pins) return;
  console.error(`Installing ${folder} ...`);
  rmSync(folder, { recursive: true, force: true });
  fill(resolve(folder));
  writeFileSync(stamp, pins);
}

export function installFromConda(folder, pin, ...flags) {
  install(folder, pin, (prefix) => {
    const conda = ["micromamba", "mamba", "conda"].find((name) => spawnSync(name, ["--version"]).status === 0);
    if (!conda) throw new Error(`Install micromamba, to get ${pin} from conda-forge.`);
    run(conda, ["create", "-y", "-q", "-p", prefix, ...flags, "--override-channels", "-c", "conda-forge", pin]);
  });
}

/** Go reuses a compiled package only under the same flags, so every command gets these. */
const QUICK_COMPILING = [
  // Leaves out a large transport of Google's storage client, which no test uses.
  "-tags=disable_grpc_modules",
  // No debugging data, and no inlining outside the standard library.
  "-gcflags=all=-dwarf=false -l",
  "-gcflags=std=-dwarf=false",
];

/** Runs a command of Go's, such as build or vet, in a module of tests/support/go. */
export function runGo(module, command, ...args) {
  run("go", [command, ...QUICK_COMPILING, ...args], {
    cwd: `tests/support/go/${module}`,
    // Fewer garbage collections make the compiler faster.
    env: { ...process.env, CGO_ENABLED: "0", GOGC: "400" },
  });
}

/** Builds a program from a module in tests/support/go. Go skips what is up to date. */
export function buildGo(program, module, source, variable) {
  console.error(`Building ${program} ...`);
  const linking = variable ? `-w -X ${variable}` : "-w";
  runGo(module, "build", "-ldflags", linking, "-o", resolve(program), source);
}

/** The test providers give themselves the version of the @pulumi/aws that the test programs use. */
export const AWS_SDK_VERSION = JSON.parse(readFileSync("package.json", "utf8")).devDependencies["@pulumi/aws"];

/** Runs the rest of the script's command line, and exits with its status. */
export function runCommandLine() {
  const [command, ...args] = process.argv.slice(2);
  process.exit(spawnSync(command, args, { stdio: "inherit" }).status ?? 1);
}
