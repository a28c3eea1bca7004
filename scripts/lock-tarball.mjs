// Runs after `npm pack`, and packs the tarball again as members of an organization need it. Their CLI runs a plain
// `npm install` inside it, so it must have no devDependencies and no scripts, and a shrinkwrap is the only lock file that
// npm will pack. Working on a copy leaves the checkout as it is.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const read = (name) => JSON.parse(readFileSync(name, "utf8"));
const manifest = read("package.json");
const destination = resolve(process.env.INIT_CWD ?? ".", process.env.npm_config_pack_destination ?? ".");
// A dry run and `npm publish` write none.
if (!existsSync(join(destination, `${manifest.name}-${manifest.version}.tgz`))) process.exit();

const staging = mkdtempSync(join(tmpdir(), "capacity-guard-"));
const write = (name, value) => writeFileSync(join(staging, name), `${JSON.stringify(value, null, 2)}\n`);
try {
  for (const name of [...manifest.files, "README.md", "LICENSE"])
    cpSync(name, join(staging, name), { recursive: true });
  const files = [...manifest.files, "npm-shrinkwrap.json"];
  write("package.json", { ...manifest, files, scripts: undefined, devDependencies: undefined });

  const lock = read("package-lock.json");
  const needed = Object.entries(lock.packages).filter(([, entry]) => !entry.dev && !entry.devOptional);
  const packages = needed.map(([path, entry]) => [path, { ...entry, devDependencies: undefined, resolved: undefined }]);
  write("npm-shrinkwrap.json", { ...lock, packages: Object.fromEntries(packages) });

  execSync("npm pack", {
    cwd: staging,
    env: { ...process.env, npm_config_pack_destination: destination },
    stdio: "pipe",
  });
} finally {
  rmSync(staging, { recursive: true });
}
