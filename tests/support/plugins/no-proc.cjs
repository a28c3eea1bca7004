// Preloaded into the pack, to hide /proc, which only Linux has.
const fs = require("node:fs");

for (const name of ["readFileSync", "readlinkSync", "readdirSync"]) {
  const original = fs[name];
  fs[name] = (path, ...rest) => original(String(path).startsWith("/proc/") ? "/absent" : path, ...rest);
}
