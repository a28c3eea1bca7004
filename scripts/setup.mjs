// Makes a fresh clone ready: installs the dependencies if they are missing, and compiles the pack.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

execSync(existsSync("node_modules/.bin/tsc") ? "npm run -s build" : "npm ci --include=dev", { stdio: "inherit" });
