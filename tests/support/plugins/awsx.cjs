// Plays the two services of awsx 3.8.0, on the SDK of that release. It takes only inputs that the real ones have, and
// like them it passes none of its options on to the aws.ecs.Service.
const pulumi = require("node:module").createRequire(`${process.env.NODE_PATH}/`)("sdk-of-awsx");

/** Those of the real inputs that the test provider knows too. */
const INPUTS = `capacityProviderStrategies cluster continueBeforeSteadyState deploymentController desiredCount
  forceNewDeployment iamRole name schedulingStrategy tags taskDefinition`.split(/\s+/);

const DEFAULTS = {
  "awsx:ecs:FargateService": { desiredCount: 1, launchType: "FARGATE" },
  "awsx:ecs:EC2Service": { launchType: "EC2" },
};

async function construct(name, type, inputs, options) {
  const stranger = Object.keys(inputs).find((input) => !INPUTS.includes(input));
  if (stranger) throw new Error(`${type} has no input ${stranger}`);
  const { continueBeforeSteadyState, ...passedOn } = inputs;
  const aliases = [{ type: type.replace("awsx:", "awsx:x:") }, ...(options.aliases ?? [])];
  const parent = new pulumi.ComponentResource(type, name, {}, { ...options, aliases });
  const props = { ...DEFAULTS[type], ...passedOn, waitForSteadyState: !continueBeforeSteadyState };
  new pulumi.CustomResource("aws:ecs/service:Service", name, props, { parent, version: "6.83.4" });
  return { urn: parent.urn, state: {} };
}

pulumi.provider.main({ version: "3.8.0", construct }, process.argv.slice(2));
