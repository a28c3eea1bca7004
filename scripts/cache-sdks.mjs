// Fills npm's cache with the two ends of the supported range of Pulumi's SDKs, for the tests' registry on loopback.
import { execSync } from "node:child_process";
import { cpSync } from "node:fs";

for (const end of ["oldest", "newest"]) {
  cpSync(`tests/ship/sdks/${end}`, `.cache/sdks/${end}`, { recursive: true });
  execSync("npm ci --ignore-scripts --loglevel=error", { cwd: `.cache/sdks/${end}`, stdio: "inherit" });
}
