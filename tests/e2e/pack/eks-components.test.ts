// Puts each resource into the state as it was stored, and replays its inputs under the same chain of parents.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { parse } from "yaml";
import { useBed } from "../../support/bed";
import { eksResources, STACK, UNKNOWN } from "../../support/eks-fixtures";
import { ASG, NODE_GROUP, resource } from "../../support/programs";

const place = { account: "123456789012", region: "us-west-2" };
const all = eksResources().map((entry) => {
  const [, , chain, name] = entry.urn.split("::");
  return { ...entry, chain, name, parents: chain.split("$").slice(0, -1) };
});
const existing = all.filter((entry) => !entry.news);

function replay(value) {
  if (value === UNKNOWN) return pulumi.unknown;
  if (Array.isArray(value)) return value.map(replay);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).flatMap(([k, v]) => (k.startsWith("__") ? [] : [[k, replay(v)]])));
}

const program =
  (entries, edit = (_, props) => props) =>
  () => {
    const provider = new pulumi.ProviderResource("aws", "west", { region: place.region });
    for (const entry of entries) {
      const parent = entry.parents.reduce(
        (above, type) => new pulumi.ComponentResource(type, entry.name, {}, { parent: above }),
        undefined,
      );
      const props = edit(entry, replay(entry.news ?? entry.inputs));
      resource(entry.type, entry.name, props, { parent, provider, ignoreChanges: entry.ignoreChanges });
    }
  };

function liveGroupOf({ type, outputs: o }) {
  if (type === ASG) return { name: o.name, min: o.minSize, max: o.maxSize, desired: o.desiredCapacity };
  if (type === NODE_GROUP) {
    const { minSize: min, maxSize: max, desiredSize: desired } = o.scalingConfig;
    return { name: o.resources[0].autoscalingGroups[0].name, min, max, desired };
  }
  const { MinSize, MaxSize, DesiredCapacity } = parse(o.templateBody, { logLevel: "silent" }).Resources.NodeGroup
    .Properties;
  return { name: o.outputs.NodeGroup, min: MinSize, max: MaxSize, desired: DesiredCapacity };
}

function adviceFor({ type, parents, ignoreChanges }) {
  const parent = parents.findLast((name) => name.startsWith("eks:")).replace(":index:", ".");
  if (ignoreChanges) return /Fix: raise \S*maxSize to at least 60/;
  if (type === STACK) return new RegExp(`Fix: set desiredCapacity to at least 50 on the ${parent} `);
  if (parent !== "eks.Cluster")
    return new RegExp(
      `(Fix:|that call,) set ignoreScalingChanges: true on the ${parent} \\(eks 3.0 and later; .*in-a-component`,
    );
  return type === ASG
    ? /Fix: set ignoreScalingChanges: true in the eks.Cluster's nodeGroupOptions/
    : /that call, ignore .* by giving the eks.Cluster the option `transforms/;
}

/** An edit that makes the provider act: an ignored size or an untouched template is rightly silent without one. */
function touch({ type, ignoreChanges }, props) {
  if (type === STACK) return { ...props, tags: { ...props.tags, touched: "yes" } };
  if (!ignoreChanges) return props;
  return type === ASG ? { ...props, maxSize: 4 } : { ...props, scalingConfig: { ...props.scalingConfig, maxSize: 4 } };
}

describe(`the eks components (${all.length} resources)`, () => {
  const bed = useBed({ env: { PLAYS_AWS_V6: "true" } });
  let atRest, grown;

  before(async () => {
    bed.aws.keys.set("AKIDDEFAULT", place.account);
    await bed.deploy(program([]));
    const state = await bed.state();
    const { urn, id } = state.deployment.resources.find(({ type }) => type === "pulumi:providers:aws");
    for (const entry of existing) {
      const { chain, name, type, inputs, outputs } = entry;
      const common = { type, id: entry.id, custom: true, inputs, outputs, provider: `${urn}::${id}` };
      state.deployment.resources.push({ urn: `urn:pulumi:dev::shop::${chain}::${name}`, ...common });
      // Recordings of one example under two versions share an explicit name.
      const group = liveGroupOf(entry);
      if (![...bed.aws.groups.values()].some((other) => other.name === group.name)) bed.aws.add({ ...place, ...group });
    }
    await bed.setState(state);
    atRest = await bed.preview(program(all, (entry, props) => (entry.type === STACK ? touch(entry, props) : props)));
    bed.aws.groups.forEach((group) => Object.assign(group, { desired: 50, max: 60 }));
    grown = await bed.preview(program(existing, touch));
  });

  it("raise no noise at their recorded sizes, nor in a first preview", () => {
    assert.deepEqual([atRest.flagged(), atRest.flagged("no-live-group-removal"), atRest.warnings], [[], [], []]);
    assert.equal(
      atRest.flagged("nodegroup-ignores-desired-size").length,
      all.filter((e) => e.type === NODE_GROUP && !e.ignoreChanges).length,
    );
    assert.doesNotMatch(atRest.output, /can't run policy|\breplace\b/);
  });

  for (const entry of existing) {
    it(`block ${entry.chain.replaceAll("eks:index:", "")} ${entry.name}`, () => {
      const message = grown.about(entry.name);
      assert.match(message, / 50 nodes/);
      assert.match(message, adviceFor(entry));
      if (entry.type === STACK) assert.doesNotMatch(message, /ignoreScalingChanges|ignoreChanges/);
    });
  }
});
