// Inputs that once cost time or bytes out of all proportion. Each test counts work, and none looks at a clock.
import assert from "node:assert/strict";
import { evaluator } from "../../core/kinds/cloudformation/evaluate";
import { cascadeOf } from "../../core/plan/cascade";
import { changeOf } from "../../core/plan/change";
import { removalsOf } from "../../core/preview/removals";
import { survey } from "../../core/preview/survey";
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
