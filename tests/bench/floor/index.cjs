// The floor: a compiled pack with no policy.
const { PolicyPack } = require("@pulumi/policy");

new PolicyPack("floor", { policies: [] });
