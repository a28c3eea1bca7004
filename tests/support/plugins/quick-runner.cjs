// Pulumi spends two thirds of a pack's start on attaching a debugger and loading a TypeScript compiler. The compiled
// pack of this checkout uses neither. A bed preloads this into every Node process, and for that pack it leaves both out.
const Module = require("node:module");
const { join } = require("node:path");

function replaceModule(name, exports) {
  const path = require.resolve(name);
  require.cache[path] = Object.assign(new Module(path), { loaded: true, exports });
}

const isPackRunner = process.argv[1]?.includes("/run-policy-pack");
const isThisCheckout = process.cwd() === join(__dirname, "../../..");

if (isPackRunner && isThisCheckout) {
  replaceModule("@pulumi/pulumi/runtime/closure/v8Hooks", { isInitializedAsync: async () => {} });
  replaceModule("@pulumi/pulumi/runtime/closure/parseFunction", {});

  const runner = require("@pulumi/pulumi/cmd/run-policy-pack/run");
  const { run } = runner;
  runner.run = (options) => run({ ...options, typeScript: false });
}
