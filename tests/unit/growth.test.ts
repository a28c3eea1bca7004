// Inputs that once cost time or bytes out of all proportion. Each test counts work, and none looks at a clock.
import assert from "node:assert/strict";
import { evaluator } from "../../core/kinds/cloudformation/evaluate";
import { cascadeOf } from "../../core/plan/cascade";
import { changeOf } from "../../core/plan/change";
import { removalsOf } from "../../core/removals/removals";
import { survey } from "../../core/preview/survey";
import { watchUpdate } from "../../core/removals/without-preview";
import { ASG, created, entry, fakeRun, found, NODE_GROUP, shown, urnOf } from "../support/core";

/** The object, with a count of the reads of one of its keys. */
function counting(object, key, counter) {
  const value = object[key];
  return Object.defineProperty(object, key, { enumerable: true, get: () => (counter.reads++, value) });
}

describe("the work", () => {
  it("for nested Fn::Sub stops growing, and a shallow one is still worked out", () => {
    function evaluated(depth) {
      const counter = { reads: 0 };
      let term = "7";
      for (let level = 0; level < depth; level++)
        term = { "Fn::Sub": ["${a}${a}", counting({ a: term }, "a", counter)] };
      return { value: evaluator({}, {}).evaluate(term), ...counter };
    }
    assert.equal(evaluated(3).value, "77777777");
    assert.ok(evaluated(40).reads < 2 * evaluated(20).reads);
  });

  it("for diamonds of replaced dependencies is one look at each", async () => {
    const SUBNET = "aws:ec2/subnet:Subnet";
    const layer = (level) => (level < 22 ? ["left", "right"].map((side) => `${side}${level}`) : []);
    const dependsOn = (level) => ({ subnetIds: layer(level).map((name) => urnOf(SUBNET, name)) });
    const subnets = Array.from({ length: 22 }, (_, level) =>
      layer(level).map((name) => entry(SUBNET, {}, { name, id: name, propertyDependencies: dependsOn(level + 1) })),
    ).flat();
    const props = { clusterName: "c", subnetIds: ["old"], scalingConfig: { minSize: 1, maxSize: 9, desiredSize: 2 } };
    const group = entry(NODE_GROUP, props, { id: "c:web", propertyDependencies: dependsOn(0) });
    const run = fakeRun({ mode: "preview", args: "preview", state: [...subnets, group] });

    const counter = { reads: 0 };
    const successors = new Map(
      subnets.map(({ urn }) => [urn, counting(shown(SUBNET, created({})), "deleteBeforeReplace", counter)]),
    );
    const next = { ...props, subnetIds: ["new"] };
    const change = await changeOf(run, shown(NODE_GROUP, next), created(next));
    assert.equal(cascadeOf(change, await run.state.get(), successors), undefined);
    assert.equal(counter.reads, subnets.length);
  });

  it("for new groups beside their twins, in an update without a preview, is in proportion to their number", async () => {
    async function workFor(count, liveSize) {
      const props = { minSize: 1, maxSize: 40, desiredCapacity: 2 };
      const indexes = Array.from({ length: count }, (_, index) => index);
      const state = indexes.map((index) => entry(ASG, { ...props, name: `old-${index}` }, { name: `old-${index}` }));
      const run = fakeRun({ state, live: { "*": found(liveSize) } });
      const counter = { reads: 0 };
      for (const stored of (await run.state.get()).resources.values()) counting(stored, "urn", counter);

      const watch = await watchUpdate(run);
      for (const index of indexes) {
        const resource = shown(ASG, { ...props, name: `new-${index}` }, { name: `new-${index}` });
        await watch.noteShown(resource, "no-shrink-below-live");
        const removal = await watch.renameTo(await changeOf(run, resource), () => false);
        assert.equal(removal?.live.sizes.desired, liveSize > 2 ? liveSize : undefined);
      }
      return counter.reads + run.reads.length;
    }
    for (const liveSize of [2, 9]) assert.ok((await workFor(400, liveSize)) < 2.2 * (await workFor(200, liveSize)));
  });

  it("for renamed groups is in proportion to their number, and each finds its twin", async () => {
    async function readsFor(count) {
      const counter = { reads: 0 };
      const inputs = Array.from({ length: count }, (_, index) => ({ minSize: 1, maxSize: 40 + index }));
      const state = inputs.map((props, index) => entry(ASG, { ...props, name: `a${index}` }, { name: `old${index}` }));
      const run = fakeRun({ mode: "preview", args: "preview", state, live: { "*": found(30) } });
      const program = inputs.map((props, index) =>
        shown(ASG, counting({ ...props }, "maxSize", counter), { name: `new${index}` }),
      );
      const planned = program.map((resource) => ({ ...resource, props: created(resource.props) }));
      const preview = await survey(run, planned, new Map(program.map((resource) => [resource.urn, resource])));
      const removals = await removalsOf(run, preview, program, "no-shrink-below-live");
      assert.deepEqual(
        removals.map(({ rename }) => rename.group.resource.name),
        program.map(({ name }) => name),
      );
      return counter.reads;
    }
    assert.ok((await readsFor(400)) <= 4 * (await readsFor(100)));
  });
});
