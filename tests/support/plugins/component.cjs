#!/usr/bin/env node
// A component in a process of its own, as those of the eks package are. It makes one node group of its inputs.
const pulumi = require("@pulumi/pulumi");

const construct = async (name, type, { version, ...inputs }, options) => {
  const parent = new pulumi.ComponentResource(type, name, {}, options);
  new pulumi.CustomResource("aws:eks/nodeGroup:NodeGroup", name, inputs, { parent, version });
  return { urn: parent.urn, state: {} };
};

pulumi.provider.main({ version: "1.0.0", construct }, process.argv.slice(2));
