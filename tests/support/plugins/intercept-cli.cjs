// The pack and the transform run the very binary of their CLI. Where INTERCEPT_CLI names a script, this runs that instead.
const { ChildProcess } = require("node:child_process");

const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const script = options.envPairs?.find((pair) => pair.startsWith("INTERCEPT_CLI="))?.replace(/^\w+=/, "");
  const isExport = options.args?.[1] === "stack" && options.args[2] === "export";
  return spawn.call(this, script && isExport ? { ...options, file: script } : options);
};
