// For random states, live sizes, edits and options, the forecast must say what the stand-in provider then does.
import fc from "fast-check";
import assert from "node:assert/strict";
import { OUTCOMES } from "../../core/model/codes";
import { UNKNOWN } from "../../core/model/values";
import { CloudResources } from "../support/cloud-resources";
import { fakeRun, shown, UNREADABLE, verdictOf } from "../support/core";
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
const visible = (props) =>
  JSON.parse(JSON.stringify({ ...props, __defaults: undefined }), (_, value) =>
    /^04da6b54-/.test(value) ? UNKNOWN : value,
  );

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

  const aws = new CloudResources();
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
  const checked = (olds) => {
    const processed = structuredClone(program);
    for (const [key, nested] of ignoreChanges.map((path) => path.split("."))) {
      if (nested) processed[key][nested] = olds[key][nested];
      else if (key in olds) processed[key] = olds[key];
    }
    return provider.check(urn, olds, processed);
  };
  const news = checked(oldInputs);
  const diff = provider.diff(urn, oldInputs, outputs, news, ignoreChanges);
  const fresh = provider.check(urn, {}, program);
  const planned = replace
    ? provider.create(urn, fresh, true).outputs
    : provider.update(urn, id, outputs, news, ignoreChanges, true);

  let refused = false;
  let hung = false;
  try {
    if (diff.deleteBeforeReplace) provider.delete(id, outputs);
    if (replace) provider.create(urn, fresh, false);
    else if (diff.changed.length > 0) provider.update(urn, id, outputs, news, ignoreChanges, false);
    if (replace && !diff.deleteBeforeReplace) provider.delete(id, outputs);
  } catch (error) {
    assert.match(error.message, /ValidationError|want exactly/);
    refused = true;
    hung = /want exactly/.test(error.message);
  }
  const lowest = aws.lowest.get("g");
  const [size, harm] = [
    aws.size("g"),
    lowest < liveSizes.desired && !hung ? "shrinks" : refused ? "refused" : undefined,
  ];

  // It is armed if the same program, run again over what AWS now has, sends a lower size.
  aws.sent.clear();
  try {
    if (!harm && !replace) provider.update(urn, id, provider.read(urn, id, {}), checked(news), ignoreChanges, false);
  } catch (error) {
    assert.match(error.message, /ValidationError|want exactly/);
  }
  const kind = harm ?? (aws.sent.get("g")?.desired < liveSizes.desired ? "armed" : "safe");
  return {
    resource: shown(type, visible(news), { name: "g", ignoreChanges }),
    state: [{ urn, type, id, ...exported, provider: `${shown(type).provider.urn}::0` }],
    ...{
      planned: visible(planned),
      liveSizes,
      truth: { kind, hasShrunk: lowest < liveSizes.desired, size: kind === "shrinks" ? lowest : size },
    },
  };
}

async function predict(
  { resource, state, liveSizes },
  planned,
  { refresh, live = { status: "found", sizes: liveSizes } },
) {
  const args = refresh === undefined ? null : `up --refresh=${refresh}`;
  const run = fakeRun({ mode: planned ? "preview" : "update", state, args, live: { "*": live } });
  const { code, size } = await verdictOf(run, resource, planned);
  return { kind: OUTCOMES[code], size };
}

async function forEveryStory(check) {
  const seen = new Set();
  const property = fc.asyncProperty(story, fc.boolean(), async (given, preview) => {
    const played = play(given);
    seen.add(played.truth.kind);
    // Before a replacement, `up` hides the program's value of an ignored size.
    const isBlind = !preview && given.replace && given.ignore !== "nothing";
    await check(
      given,
      played.truth,
      (options) => predict(played, preview ? played.planned : undefined, options),
      isBlind,
    );
  });
  await fc.assert(property, { seed: 20261225, numRuns: Number(process.env.PROPERTY_RUNS ?? 3000) });
  assert.equal(seen.size, 4);
}

describe("the forecast", () => {
  it("is exact when it knows whether the run refreshes", () =>
    forEveryStory(async ({ refresh }, truth, predicted, isBlind) => {
      const outcome = await predicted({ refresh });
      if (isBlind) return assert.ok(truth.kind !== "shrinks" || outcome.kind !== "safe");
      assert.equal(outcome.kind, truth.kind);
      if (truth.kind === "shrinks" || truth.kind === "safe") assert.equal(outcome.size, truth.size);
    }));

  it("misses nothing, and forecasts no more than is left, when it does not know", () =>
    forEveryStory(async (_, truth, predicted, isBlind) => {
      const outcome = await predicted({ refresh: undefined });
      if (truth.kind === "shrinks") assert.ok(outcome.size <= truth.size);
      if (truth.kind === "shrinks" || (truth.kind !== "safe" && !isBlind)) assert.notEqual(outcome.kind, "safe");
    }));

  it("passes no shrink when AWS cannot be read", () =>
    forEveryStory(async ({ refresh }, truth, predicted) => {
      const outcome = await predicted({ refresh, live: UNREADABLE });
      if (truth.hasShrunk || truth.kind === "armed") assert.equal(outcome.kind, "unverified");
    }));
});
