// Publishes to Pulumi Cloud from a staging folder. Every member's CLI runs a plain `npm install` on what is published,
// so it must have no devDependencies and no scripts, and a shrinkwrap is the only lock file that npm will pack.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// Inside the checkout, so that the CLI can start the pack on the checkout's node_modules.
const staging = ".cache/publish";
const read = (name) => JSON.parse(readFileSync(name, "utf8"));
const write = (name, value) => writeFileSync(join(staging, name), `${JSON.stringify(value, null, 2)}\n`);

rmSync(staging, { recursive: true, force: true });
for (const name of ["dist", "PulumiPolicy.yaml", "README.md", "LICENSE"]) {
  cpSync(name, join(staging, name), { recursive: true });
}

const files = ["dist", "PulumiPolicy.yaml", "npm-shrinkwrap.json"];
write("package.json", { ...read("package.json"), files, scripts: undefined, devDependencies: undefined });

const lock = read("package-lock.json");
const needed = Object.entries(lock.packages).filter(([, entry]) => !entry.dev && !entry.devOptional);
const packages = needed.map(([path, entry]) => [path, { ...entry, devDependencies: undefined, resolved: undefined }]);
write("npm-shrinkwrap.json", { ...lock, packages: Object.fromEntries(packages) });

try {
  execFileSync("pulumi", ["policy", "publish", ...process.argv.slice(2)], { cwd: staging, stdio: "inherit" });
} catch (error) {
  if (error.code === "ENOENT") console.error("The Pulumi CLI is not on PATH. Install it, and run `pulumi login`.");
  process.exit(error.status ?? 1);
}
