// Which edits replace a service hangs on the provider's version.
import assert from "node:assert/strict";
import { versionedServiceCauses } from "../../core/kinds/ecs-versions";
import { useBed } from "../support/bed";
import { service, WRAPPING_VERSION } from "../support/programs";

const on = (capacityProvider) => ({ capacityProviderStrategies: [{ capacityProvider, weight: 1 }] });
const forced = { forceNewDeployment: true };

const EDITS = {
  controller: [{}, { deploymentController: { type: "CODE_DEPLOY" } }],
  "other-strategy-forced": [on("FARGATE"), { ...on("FARGATE_SPOT"), ...forced }],
  "first-strategy-forced": [{}, { ...on("FARGATE"), ...forced }],
  "no-strategy-forced": [on("FARGATE"), forced],
  // Later versions reject this plan, which would end the preview for the others.
  "other-strategy": [on("FARGATE"), on("FARGATE_SPOT")],
};

describe(`a service under aws ${WRAPPING_VERSION}`, () => {
  const bed = useBed();
  const program = (edited) => () => {
    for (const [name, [before, after]] of Object.entries(EDITS)) service(name, edited.includes(name) ? after : before);
  };
  const events = [];

  before(async () => {
    const names = Object.keys(EDITS);
    await bed.deploy(program([]));
    for (const edited of [names.slice(0, -1), names.slice(-1)]) {
      events.push(...(await bed.preview(program(edited), { pack: null })).events);
    }
  });

  for (const [name, [before, after]] of Object.entries(EDITS)) {
    it(`is replaced for ${name} exactly if the pack is sure of that`, () => {
      const steps = events.map(({ resourcePreEvent }) => resourcePreEvent?.metadata);
      const isReplaced = steps.some((step) => step?.urn.endsWith(`::${name}`) && step.op === "replace");
      const { certain, possible } = versionedServiceCauses(
        after,
        { inputs: before, outputs: before },
        WRAPPING_VERSION,
      );
      assert.deepEqual({ isReplaced: certain.length > 0, possible }, { isReplaced, possible: [] });
    });
  }
});
