#!/usr/bin/env node
// The package's command. Each subcommand reads the arguments itself, and only the one that is asked for is loaded.
import { whyNodeIsTooOld } from "./core/node-version";

const obstacle = whyNodeIsTooOld();
if (obstacle) {
  process.stderr.write(`capacity-guard: ${obstacle}.\n`);
  process.exitCode = 2;
} else if (process.argv[2] === "keep") {
  void import("./transform/command/launch");
} else {
  void import("./audit/main");
}
