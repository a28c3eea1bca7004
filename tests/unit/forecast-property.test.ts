// For random states, live sizes, edits and options, the forecast must say what the stand-in provider then does.
import fc from "fast-check";
import assert from "node:assert/strict";
import { subjectsOf } from "../../policies/assess";
import { planOf, storedSizes } from "../../policies/assess/plan";
import { forecast } from "../../policies/forecast";
import { CloudModel } from "../support/cloud-model";
import { Provider } from "../support/provider";

const size = fc.integer({ min: 0, max: 8 });
const valid = fc.tuple(size, size, size).map((three) => {
  const [min, desired, max] = three.toSorted((a, b) => a - b);
  return { min, desired, max };
});
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const story = fc.record({
  isNodeGroup: fc.boolean(),
  named: fc.boolean(),
  omitted: fc.boolean(),
  ignore: fc.constantFrom("nothing", "desired", "desired", "max", "all"),
  first: valid,
  readBack: maybe(size),
  live: fc.record({ desired: size, bounds: maybe(valid) }),
  edit: fc.record({ min: maybe(size), max: maybe(size), desired: maybe(size) }),
  replace: fc.oneof({ weight: 4, arbitrary: fc.constant(false) }, { weight: 1, arbitrary: fc.constant(true) }),
  refresh: fc.boolean(),
});

const clamp = (value, { min, max }) => Math.min(Math.max(value, min), max);
const visible = (props) => JSON.parse(JSON.stringify({ ...props, __defaults: undefined }));

/** Plays the engine's part around the stand-in provider. */
function play({ isNodeGroup, named, omitted, ignore, first, readBack, live, edit, replace, refresh }) {
  const type = isNodeGroup ? "aws:eks/nodeGroup:NodeGroup" : "aws:autoscaling/group:Group";
  const urn = `urn:pulumi:dev::shop::${type}::g`;
  const paths = isNodeGroup
    ? { desired: ["scalingConfig.desiredSize"], max: ["scalingConfig.maxSize"], all: ["scalingConfig"] }
    : { desired: ["desiredCapacity"], max: ["maxSize"], all: ["desiredCapacity", "minSize", "maxSize"] };
  const ignoreChanges = paths[ignore] ?? [];
  const propsOf = ({ min, max, desired }, replaced) =>
    visible(
      isNodeGroup
        ? {
            clusterName: "c",
            nodeGroupName: named ? "n" : undefined,
            diskSize: replaced ? 2 : 1,
            scalingConfig: { minSize: min, maxSize: max, desiredSize: desired },
          }
        : {
            name: named ? "n" : undefined,
            initialLifecycleHooks: replaced ? [{ name: "h" }] : undefined,
            minSize: min,
            maxSize: max,
            desiredCapacity: omitted ? undefined : desired,
          },
    );

  const aws = new CloudModel();
  const provider = new Provider(aws);
  const inputs = provider.check(urn, {}, propsOf(first, false));
  const { id } = provider.create(urn, inputs, false);
  if (readBack !== undefined) aws.scale("g", clamp(readBack, first));
  const exported = { inputs, outputs: provider.read(urn, id, {}) };

  const { min, max } = live.bounds ?? first;
  const liveSizes = { min, max, desired: clamp(live.desired, { min, max }) };
  aws.scale("g", liveSizes.desired, liveSizes);
  const outputs = refresh ? provider.read(urn, id, {}) : exported.outputs;
  const oldInputs = refresh ? provider.refreshedInputs(inputs, outputs) : inputs;

  const wanted = { min: edit.min ?? first.min, max: edit.max ?? first.max, desired: edit.desired ?? first.desired };
  const program = propsOf(wanted, replace);
  const processed = structuredClone(program);
  for (const [key, nested] of ignoreChanges.map((path) => path.split("."))) {
    if (nested) processed[key][nested] = oldInputs[key][nested];
    else if (key in oldInputs) processed[key] = oldInputs[key];
  }
  const news = provider.check(urn, oldInputs, processed);
  const diff = provider.diff(urn, oldInputs, outputs, news, ignoreChanges);
  const fresh = provider.check(urn, {}, program);
  const planned = replace
    ? provider.create(urn, fresh, true).outputs
    : provider.update(urn, id, outputs, news, ignoreChanges, true);

  let refused = false;
  try {
    if (diff.deleteBeforeReplace) provider.delete(id, outputs);
    if (replace) provider.create(urn, fresh, false);
    else if (diff.changed.length > 0) provider.update(urn, id, outputs, news, ignoreChanges, false);
    if (replace && !diff.deleteBeforeReplace) provider.delete(id, outputs);
  } catch (error) {
    assert.match(error.message, /ValidationError/);
    refused = true;
  }
  const lowest = aws.lowest.get("g");
  const declared = !["desired", "all"].includes(ignore) && (isNodeGroup || !omitted);
  const armed = !replace && declared && wanted.desired < liveSizes.desired;
  const kind = lowest < liveSizes.desired ? "shrinks" : refused ? "refused" : armed ? "armed" : "safe";
  const resource = { urn, name: "g", type, props: visible(news), ignoreChanges, aliases: [] };
  return { resource, planned, exported, liveSizes, truth: { kind, size: kind === "shrinks" ? lowest : aws.size("g") } };
}

function predict({ resource, exported, liveSizes }, planned, { refresh, live = { kind: "found", sizes: liveSizes } }) {
  const [subject] = subjectsOf(resource, planned);
  const [[inputs], [outputs]] = [exported.inputs, exported.outputs].map((props) => subject.type.groups(visible(props)));
  const twin = {
    resource: {
      outputs: { ...exported.outputs, arn: undefined, region: undefined },
      defaults: exported.inputs.__defaults,
    },
    inputs,
    outputs,
  };
  return forecast({ ...planOf(subject, twin).plan, refresh }, storedSizes(twin, subject.type), live);
}

function forEveryStory(check) {
  const seen = new Set();
  const property = fc.property(story, fc.boolean(), (given, preview) => {
    // Before a replacement, `up` hides the program's value of an ignored size.
    fc.pre(preview || !given.replace || given.ignore === "nothing");
    const played = play(given);
    seen.add(played.truth.kind);
    check(given, played.truth, (options) => predict(played, preview ? played.planned : undefined, options));
  });
  fc.assert(property, { seed: 20261225, numRuns: Number(process.env.PROPERTY_RUNS ?? 3000) });
  assert.equal(seen.size, 4);
}

describe("the forecast", () => {
  it("is exact when it knows whether the run refreshes", () => {
    forEveryStory(({ refresh }, truth, predicted) => {
      const outcome = predicted({ refresh });
      assert.equal(outcome.kind, truth.kind);
      if (truth.kind === "shrinks" || truth.kind === "safe") assert.equal(outcome.size, truth.size);
    });
  });

  it("misses nothing when it does not know", () => {
    forEveryStory((_, truth, predicted) => {
      if (truth.kind !== "safe") assert.notEqual(predicted({ refresh: undefined }).kind, "safe");
    });
  });

  it("passes no shrink when AWS cannot be read", () => {
    forEveryStory(({ refresh }, truth, predicted) => {
      const outcome = predicted({ refresh, live: { kind: "unreadable", cause: "", remedy: "" } });
      if (truth.kind === "shrinks" || truth.kind === "armed") assert.equal(outcome.kind, "unverified");
    });
  });
});
