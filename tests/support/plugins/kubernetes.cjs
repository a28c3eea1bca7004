#!/usr/bin/env node
// Plays pulumi-kubernetes for a ConfigMap, by that provider's source. It plans no id, new data replaces the map, and one
// with a name of its own is deleted first.
const { isDeepStrictEqual } = require("node:util");
const pulumi = require("@pulumi/pulumi");

const provider = {
  version: "4.0.0",
  async diff(_id, _urn, olds, news) {
    const changes = !isDeepStrictEqual(olds.data, news.data);
    return { changes, replaces: changes ? ["data"] : [], deleteBeforeReplace: changes };
  },
  create: async (_urn, inputs) => ({ id: `${inputs.metadata.namespace}/${inputs.metadata.name}`, outs: inputs }),
};

pulumi.provider.main(provider, process.argv.slice(2));
