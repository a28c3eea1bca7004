// Runs after `npm pack`, and makes its tarball what members of an organization need. Their CLI runs a plain
// `npm install` inside it, so it gets a lock file, and no devDependencies or scripts.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { create, extract } from "tar";

const read = (name) => JSON.parse(readFileSync(name, "utf8"));
const manifest = read("package.json");
const destination = resolve(process.env.INIT_CWD ?? ".", process.env.npm_config_pack_destination ?? ".");
const file = join(destination, `${manifest.name}-${manifest.version}.tgz`);
// A dry run and `npm publish` write none.
if (!existsSync(file)) process.exit();

const cwd = mkdtempSync(join(tmpdir(), "capacity-guard-"));
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
try {
  const names = new Set();
  extract({ file, cwd, sync: true, onReadEntry: ({ path }) => names.add(path) });
  const write = (name, text) => {
    names.add(`package/${name}`);
    writeFileSync(join(cwd, "package", name), text);
  };
  write("package.json", json({ ...manifest, scripts: undefined, devDependencies: undefined }));

  const lock = read("package-lock.json");
  const needed = Object.entries(lock.packages).filter(([, entry]) => !entry.dev && !entry.devOptional);
  const packages = needed.map(([path, entry]) => [path, { ...entry, devDependencies: undefined, resolved: undefined }]);
  // npm 12 reads only package-lock.json. An older npm also heeds a shrinkwrap where the package is a dependency.
  for (const name of ["npm-shrinkwrap.json", "package-lock.json"]) {
    write(name, json({ ...lock, packages: Object.fromEntries(packages) }));
  }

  // It keeps a member's own settings from leaving out the peers. npm itself never packs it.
  write(".npmrc", readFileSync(".npmrc"));

  // A fixed time keeps the bytes the same from one packing to the next.
  create({ file, cwd, sync: true, gzip: true, portable: true, mtime: new Date("2000-01-01") }, [...names]);
} finally {
  rmSync(cwd, { recursive: true });
}
