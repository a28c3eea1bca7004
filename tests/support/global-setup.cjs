// Mocha runs this once, before its workers would race each other to install the CLI.
require("ts-node/register");

exports.mochaGlobalSetup = () => void require("./tools").pulumiCli();
