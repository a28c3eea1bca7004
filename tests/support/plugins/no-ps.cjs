// Preloaded into the pack, to hide `ps` and `lsof`, which Windows lacks.
const childProcess = require("node:child_process");

const { execFileSync } = childProcess;
childProcess.execFileSync = (program, ...rest) =>
  execFileSync(["ps", "lsof"].includes(program) ? "/absent" : program, ...rest);
