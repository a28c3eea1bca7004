// Runs `go vet` on the tests' Go modules, with the flags of their builds, so that nothing is compiled twice. It needs
// what real-stack.mjs sets up.
import { runGo } from "./install.mjs";

for (const module of ["cli", "provider", "released"]) runGo(module, "vet", "./...");
