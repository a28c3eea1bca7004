#!/usr/bin/env node
// The package's command. Each subcommand reads the arguments itself, and only the one that is asked for is loaded.
void (process.argv[2] === "keep" ? import("./transform/command/launch") : import("./audit/main"));
