// Preloaded into the pack, to make Linux look as macOS and Windows do.
const fs = require("node:fs");

for (const name of ["readFileSync", "readlinkSync", "readdirSync"]) {
  const original = fs[name];
  fs[name] = (path, ...rest) => original(String(path).startsWith("/proc/") ? "/absent" : path, ...rest);
}
