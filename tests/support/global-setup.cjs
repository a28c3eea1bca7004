// Mocha runs this once, before its workers would race each other to install what they need.
require("ts-node/register");

exports.mochaGlobalSetup = () => {
  const { isReleasedProvider, motoServer, pulumiCli } = require("./tools");
  pulumiCli();
  if (isReleasedProvider) motoServer();
};
