// Ordinary edits under the transform, with every policy mandatory. A group is stored at 2 and runs 23, unless its case
// says otherwise. `ends` is its size afterwards, where that differs, and `isNew` says that it is replaced.
import assert from "node:assert/strict";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { ASG, ignoreSize, NODE_GROUP, urnOf } from "../../support/programs";
import { runnableCases } from "../../support/tools";
import {
  asg,
  cluster,
  component,
  later,
  named,
  ng,
  NO_PARENT,
  outputOf,
  programOf,
  provider,
  secret,
} from "../../support/transform/declarations";
import { inNode } from "../../support/transform/in-node";
import { written } from "../../support/transform/twins";

const large = { instanceTypes: ["m5.large"] };
const hook = { initialLifecycleHooks: [{ name: "warm", lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" }] };
const secretLabel = { labels: { key: secret("SECRET-label") } };
const abroad = provider({ region: "eu-west-1", assumeRoles: '[{"roleArn":"arn:aws:iam::222222222222:role/deploy"}]' });
const edit = (make, before, after, rest = {}) => ({ before: make(before), after: make(after), ...rest });
const isNew = { isNew: true };
const inPool = (name, opts = {}) => ({ parent: named(name, component("my:index:Pool", opts)) });

const table = {
  untouched: { before: ng() },
  "max-raised": edit(ng, {}, { max: 50 }),
  "min-raised": edit(ng, {}, { min: 5 }),
  "min-over-live": edit(ng, {}, { min: 25 }, { ends: 25 }),
  "stored-high": edit(ng, { desired: 20 }, { desired: 20, max: 50 }, { live: 3 }),
  "program-lowered": edit(ng, {}, { desired: 1, labels: { a: "b" } }),
  "asg-max-raised": edit(asg, {}, { max: 50 }),
  "asg-min-over-live": edit(asg, { desired: null }, { desired: null, min: 25 }, { ends: 25 }),
  "already-ignored": edit((props) => ng(props, ignoreSize), {}, { max: 50 }),
  "block-ignored": edit((props) => ng(props, { ignoreChanges: ["scalingConfig"] }), {}, large, isNew),
  "in-a-component": edit((props) => ng(props, { parent: component("eks:index:ManagedNodeGroup") }), {}, { max: 50 }),
  replaced: edit(ng, {}, large, isNew),
  "replaced-and-ignored": edit((props) => ng(props, ignoreSize), {}, large, isNew),
  "asg-replaced": edit(asg, { desired: null }, { desired: null, ...hook }, isNew),
  "loses-name": edit(ng, { nodeGroupName: "plain" }, {}),
  "loses-prefix": edit(ng, { nodeGroupNamePrefix: "p" }, {}, isNew),
  renamed: edit((nodeGroupName) => ng({ nodeGroupName }, { deleteBeforeReplace: false }), "a", "b", isNew),
  forced: { before: ng(), replace: NODE_GROUP, isNew: true },
  "asg-forced": { before: asg(), replace: ASG, isNew: true },
  watched: edit((props) => ng(props, { replaceOnChanges: ["labels"] }), {}, { labels: { a: "b" } }, isNew),
  "new-cluster": edit((roleArn) => ng({ clusterName: outputOf(cluster({ roleArn }), "name") }), "a", "b", isNew),
  moved: edit((region) => asg({}, { provider: provider({ region }) }), "us-east-1", "eu-west-1", isNew),
  tainted: { since: 249, before: ng(), taint: NODE_GROUP, isNew: true },
  triggered: edit((replacementTrigger) => ng({}, { replacementTrigger }), 1, 2, { since: 249, isNew: true }),
  follows: edit((roleArn) => ng({}, { replaceWith: [cluster({ roleArn })] }), "a", "b", { since: 249, isNew: true }),
  aliased: {
    owner: "former",
    before: named("former", ng()),
    after: ng({ max: 50 }, { aliases: [{ name: "former" }] }),
  },
  "parent-aliased": {
    owner: "old-pool",
    before: named("old-pool", ng({}, inPool("old"))),
    after: named("next-pool", ng({ max: 50 }, inPool("next", { aliases: [{ name: "old" }] }))),
  },
  adopted: { before: ng(), after: ng({ max: 50 }, { ...inPool("adopted"), aliases: [NO_PARENT] }) },
  "other-account": edit((props) => ng(props, { provider: abroad }), {}, { max: 50 }),
  "secret-unedited": { before: ng({ max: secret(40), ...secretLabel }) },
  "secret-edited": edit((max) => ng({ max: secret(max), ...secretLabel }), 4040, 5050),
  "secret-size": edit((min) => ng({ min, max: 9000, desired: secret(8080) }), 1, 2),
  "secret-as-in-aws": edit((max) => ng({ max: secret(max) }), 40, 50, { outside: { max: 50 } }),
  "secret-block": edit((maxSize) => ng({ scalingConfig: secret({ minSize: 1, maxSize, desiredSize: 2 }) }), 6060, 7070),
  "secret-replaces": edit((type) => ng({ instanceTypes: secret([type]) }), "SECRET-small", "SECRET-large", isNew),
  "unknown-max": { before: ng(), after: ng({ max: later(50) }) },
  "unknown-block": { before: ng(), after: ng({ scalingConfig: later({ minSize: 1, maxSize: 50, desiredSize: 2 }) }) },
};

for (const command of ["previewAndUp", "up"]) {
  describe(`the transform, in ${command === "up" ? "up --skip-preview" : "a plain up"}`, () => {
    const bed = useBed();
    const cases = runnableCases(
      Object.entries(table).map(([name, entry]) => ({ name, owner: name, live: 23, ...entry })),
    );
    const declared = (stage) => Object.fromEntries(cases.map((entry) => [entry.name, entry[stage] ?? entry.before]));
    const urns = (key) => cases.filter((entry) => entry[key]).map((entry) => urnOf(entry[key], entry.name));
    const edited = () => inNode(programOf({ ...declared("after"), "brand-new": ng({ desired: 4 }) }));
    // One case replaces its cluster.
    const options = { config: { all: "mandatory", "no-capacity-dip": "advisory" }, env: ONE_CHECKPOINT };
    const keys = new Map();
    let adoption, run;

    before(async () => {
      await bed.deploy(inNode(programOf(declared("before"), { keep: null })));
      for (const { owner, live, outside } of cases) {
        bed.aws.scale(owner, live, outside);
        keys.set(owner, bed.aws.of(owner).key);
      }
      // In a plain up, the edits come with the transform's first use.
      if (command === "up") adoption = await bed.up(inNode(programOf(declared("before"))), options);
      if (urns("taint").length > 0) succeeded(await bed.pulumi(["state", "taint", "--yes", ...urns("taint")]));
      run = await bed[command](edited(), { ...options, flags: urns("replace").flatMap((urn) => ["--replace", urn]) });
    });

    it("passes every policy, and starts a new group at the program's size", () => {
      assert.deepEqual(succeeded(run).findings, []);
      assert.equal(bed.aws.size("brand-new"), 4);
    });

    for (const { name, owner, live, ends = live, isNew = false } of cases) {
      it(`${name} ends at ${ends}`, () => {
        assert.deepEqual([bed.aws.size(owner), bed.aws.lowest.get(owner)], [ends, live]);
        assert.equal(bed.aws.of(owner).key !== keys.get(owner), isNew);
      });
    }

    it("applies the bounds, and keeps secrets secret", async () => {
      for (const name of ["max-raised", "former", "old-pool", "adopted", "unknown-max", "unknown-block"]) {
        assert.equal(bed.aws.of(name).max, 50, name);
      }
      const { resources } = (await bed.state()).deployment;
      const stored = resources.map(({ inputs, outputs, ignoreChanges }) => [inputs, outputs, ignoreChanges]);
      assert.doesNotMatch(
        JSON.stringify(stored) + run.output,
        /SECRET-(label|small|large)|(\b|_)(4040|5050|7070|8080)\b/,
      );
    });

    if (command === "up") {
      it("writes nothing and shows no diff when it is adopted, or when the live size moves again", async () => {
        assert.deepEqual(written(succeeded(adoption)), []);
        for (const { owner } of cases) bed.aws.scale(owner, 31);
        assert.deepEqual(written(succeeded(await bed.up(edited(), options))), []);
      });
    }
  });
}
