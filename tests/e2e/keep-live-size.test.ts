// Every group is stored at 2 and runs 23, unless its case says otherwise. Every policy is mandatory.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../transform";
import { ONE_CHECKPOINT, succeeded, useBed } from "../support/bed";
import { slowLog } from "../support/grpc";
import { ASG, cluster, ignoreSize, later, NODE_GROUP, roomy, POLICY, under, urnOf } from "../support/programs";
import { cliIsAtLeast } from "../support/tools";

const config = { all: "mandatory" };
const { ng, group } = roomy;
const large = { instanceTypes: ["m5.large"] };
const hook = { initialLifecycleHooks: [{ name: "warm", lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" }] };
const secret = (value) => pulumi.secret(value);
const edit = (make, before, after, rest = {}) => ({ before: make(before), after: make(after), ...rest });
const abroad = { region: "eu-west-1", assumeRoles: [{ roleArn: "arn:aws:iam::222222222222:role/deploy" }] };
const written = (run) =>
  run.events
    .map((event) => event.resourcePreEvent?.metadata)
    .filter((step) => step?.type.startsWith("aws:") && step.op !== "same");

const table = {
  untouched: { before: ng({}) },
  "max-raised": edit(ng, {}, { max: 50 }),
  "min-raised": edit(ng, {}, { min: 5 }),
  "min-over-live": edit(ng, {}, { min: 25 }, { ends: 25 }),
  "stored-high": edit(ng, { desired: 20 }, { desired: 20, max: 50 }, { live: 3 }),
  "program-lowered": edit(ng, {}, { desired: 1, labels: { a: "b" } }),
  "asg-max-raised": edit(group, {}, { max: 50 }),
  "asg-min-over-live": edit(group, { desired: null }, { desired: null, min: 25 }, { ends: 25 }),
  "already-ignored": edit((props) => ng(props, ignoreSize), {}, { max: 50 }),
  "block-ignored": edit((props) => ng(props, { ignoreChanges: ["scalingConfig"] }), {}, large, { isNew: true }),
  "in-a-component": edit(
    (props) => (name) => ng(props, under("eks:index:ManagedNodeGroup", name))(name),
    {},
    { max: 50 },
  ),
  replaced: edit(ng, {}, large, { isNew: true }),
  "replaced-and-ignored": edit((props) => ng(props, ignoreSize), {}, large, { isNew: true }),
  "asg-replaced": edit(group, { desired: null }, { desired: null, ...hook }, { isNew: true }),
  "loses-name": edit(ng, { nodeGroupName: "plain" }, {}),
  "loses-prefix": edit(ng, { nodeGroupNamePrefix: "p" }, {}, { isNew: true }),
  renamed: edit(
    (props) => ng(props, { deleteBeforeReplace: false }),
    { nodeGroupName: "a" },
    { nodeGroupName: "b" },
    { isNew: true },
  ),
  forced: { before: ng({}), replace: NODE_GROUP, isNew: true },
  "asg-forced": { before: group({}), replace: ASG, isNew: true },
  watched: edit((props) => ng(props, { replaceOnChanges: ["labels"] }), {}, { labels: { a: "b" } }, { isNew: true }),
  "new-cluster": edit((roleArn) => (name) => ng({ clusterName: cluster(name, { roleArn }).name })(name), "a", "b", {
    isNew: true,
  }),
  moved: edit(
    (region) => (name) => group({}, { provider: new aws.Provider(name, { region }) })(name),
    "us-east-1",
    "eu-west-1",
    { isNew: true },
  ),
  tainted: { since: 249, before: ng({}), taint: NODE_GROUP, isNew: true },
  triggered: edit((replacementTrigger) => ng({}, { replacementTrigger }), 1, 2, { since: 249, isNew: true }),
  follows: edit((roleArn) => (name) => ng({}, { replaceWith: [cluster(name, { roleArn })] })(name), "a", "b", {
    since: 249,
    isNew: true,
  }),
  aliased: {
    owner: "former",
    before: () => ng({})("former"),
    after: ng({ max: 50 }, { aliases: [{ name: "former" }] }),
  },
  "parent-aliased": {
    owner: "old-pool",
    before: () => ng({}, under("my:index:Pool", "old"))("old-pool"),
    after: () => ng({ max: 50 }, under("my:index:Pool", "next", { aliases: [{ name: "old" }] }))("next-pool"),
  },
  adopted: {
    before: ng({}),
    after: (name) =>
      ng({ max: 50 }, { ...under("my:index:Pool", name), aliases: [{ parent: pulumi.rootStackResource }] })(name),
  },
  "other-account": edit(
    (props) => (name) => ng(props, { provider: new aws.Provider(name, abroad) })(name),
    {},
    { max: 50 },
  ),
  "secret-unedited": { before: (name) => ng({ max: secret(40), labels: { key: secret("SECRET-label") } })(name) },
  "secret-edited": edit(
    (max) => (name) => ng({ max: secret(max), labels: { key: secret("SECRET-label") } })(name),
    4040,
    5050,
  ),
  "secret-as-in-aws": edit((max) => (name) => ng({ max: secret(max) })(name), 40, 50, { outside: { max: 50 } }),
  "secret-block": edit(
    (maxSize) => (name) => ng({ scalingConfig: secret({ minSize: 1, maxSize, desiredSize: 2 }) })(name),
    6060,
    7070,
  ),
  "unknown-max": { before: ng({}), after: (name) => ng({ max: later(50) })(name) },
  "unknown-block": {
    before: ng({}),
    after: (name) => ng({ scalingConfig: later({ minSize: 1, maxSize: 50, desiredSize: 2 }) })(name),
  },
};

for (const command of ["previewAndUp", "up"]) {
  describe(`keepLiveSize() in ${command === "up" ? "up --skip-preview" : "a plain up"}`, () => {
    const bed = useBed();
    const cases = Object.entries(table)
      .map(([name, entry]) => ({ name, owner: name, live: 23, ...entry }))
      .filter(({ since }) => !since || cliIsAtLeast(since));
    const declare = (stage) => cases.forEach((entry) => (entry[stage] ?? entry.before)(entry.name));
    const urns = (key) => cases.filter((entry) => entry[key]).map((entry) => urnOf(entry[key], entry.name));
    const edited = () => [keepLiveSize(), declare("after"), ng({ desired: 4 })("brand-new")];
    const options = { config, env: ONE_CHECKPOINT };
    const names = new Map();
    let adoption, run;

    before(async () => {
      await bed.deploy(() => declare("before"));
      cases.forEach(({ owner, live, outside }) => bed.aws.scale(owner, live, outside));
      cases.forEach(({ owner }) => names.set(owner, bed.aws.of(owner).key));
      if (command === "up") adoption = await bed.up(() => [keepLiveSize(), declare("before")], options);
      if (urns("taint").length > 0) succeeded(await bed.pulumi(["state", "taint", "--yes", ...urns("taint")]));
      run = await bed[command](edited, { ...options, flags: urns("replace").flatMap((urn) => ["--replace", urn]) });
    });

    it("passes every policy, and starts a new group at the program's size", () => {
      assert.deepEqual(succeeded(run).findings, []);
      assert.equal(bed.aws.size("brand-new"), 4);
    });

    for (const { name, owner, live, ends = live, isNew = false } of cases) {
      it(`${name} ends at ${ends}`, () => {
        assert.deepEqual([bed.aws.size(owner), bed.aws.lowest.get(owner)], [ends, live]);
        assert.equal(bed.aws.of(owner).key !== names.get(owner), isNew);
      });
    }

    it("applies the bounds, and keeps secrets secret", async () => {
      const bounds = ["max-raised", "former", "old-pool", "adopted", "unknown-max", "unknown-block"].map(
        (name) => bed.aws.of(name).max,
      );
      assert.deepEqual(bounds, [50, 50, 50, 50, 50, 50]);
      const stored = (await bed.state()).deployment.resources.map(({ inputs, outputs }) => [inputs, outputs]);
      assert.doesNotMatch(JSON.stringify(stored) + run.output, /SECRET-label|\b(5050|7070)\b/);
    });

    if (command === "up") {
      it("writes nothing and shows no diff when it is adopted, or when the live size moves again", async () => {
        assert.deepEqual(written(succeeded(adoption)), []);
        cases.forEach(({ owner }) => bed.aws.scale(owner, 31));
        assert.deepEqual(
          written(succeeded(await bed.up(edited, options))).map(({ urn }) => urn),
          [],
        );
      });
    }
  });
}

describe("keepLiveSize(), where it cannot help", () => {
  const bed = useBed();
  const base = { pool: {}, named: { nodeGroupName: "named" }, web: {} };
  const program =
    (edits = {}, options = {}, opts = {}) =>
    () => {
      keepLiveSize(options);
      for (const name of Object.keys(base))
        (name === "web" ? group : ng)({ ...base[name], ...edits[name] }, opts[name])(name);
    };
  let groups;
  const assertUntouched = () => {
    assert.deepEqual(
      [...bed.aws.groups.values()].map(({ key, min, max, desired }) => [key, min, max, desired]),
      groups,
    );
  };

  before(async () => {
    await bed.deploy(program({}, {}, { web: { replacementTrigger: 1 } }));
    Object.keys(base).forEach((name) => bed.aws.scale(name, 23));
    groups = [...bed.aws.groups.keys()].map((key) => [key, 1, 40, 23]);
  });
  afterEach(() => (bed.aws.describeFails = false));

  it("leaves the pack to block a max below the live size, and a replacement that deletes first", async () => {
    const run = await bed.preview(program({ pool: { max: 10 }, web: { max: 10 }, named: large }), { config });
    assert.match(
      run.about("pool"),
      /from 23 nodes to 10.\n.*maxSize to 10.*\nFix: raise scalingConfig.maxSize to at least 23.\n/,
    );
    assert.match(run.about("web"), /from 23 nodes to 10[^]*Fix: raise maxSize to at least 23.\n/);
    assert.match(
      run.about("named"),
      /from 23 nodes to 0[^]*Fix: remove the explicit nodeGroupName so that the new group can be created first.\n/,
    );
    assert.match(run.output, /delete original[^]*create replacement/);
  });

  // With no pack, so that nothing else stands in the way.
  const needs = {
    "a bounds edit": [{ pool: { max: 50 } }, /Node group "pool" is left as it is. The edit to its min or max/],
    "a replacement that deletes first": [{ named: large }, /Node group "named" is left as it is. Its replacement/],
    "--replace": [{}, /Auto Scaling group "web" is left as it is/, ["--replace", urnOf(ASG, "web")]],
    ...(cliIsAtLeast(249) && {
      "a replacement that it cannot foresee": [{}, /Group \(web\)/, [], { web: { replacementTrigger: 2 } }],
    }),
  };
  for (const [title, [edits, says, flags, opts]] of Object.entries(needs)) {
    it(`fails ${title} when AWS cannot be read, and deletes nothing`, async () => {
      bed.aws.describeFails = true;
      const run = await bed.up(program(edits, {}, { web: { replacementTrigger: 1 }, ...opts }), { pack: null, flags });
      assert.notEqual(run.code, 0);
      assert.match(run.output, says);
      assert.match(run.output, /keepLiveSize\(\) could not read/);
      assert.doesNotMatch(run.output, /SECRET/);
      assertUntouched();
    });
  }

  it("says why before the run fails, however slow the engine is to take the message", async () => {
    bed.aws.describeFails = true;
    const run = await bed.up(program({ pool: { max: 50 } }), { pack: null }).finally(slowLog());
    assert.match(run.output, /Node group "pool" is left as it is/);
    assertUntouched();
  });

  it("ends the run and says why when the program logs against the group that it holds", async () => {
    bed.aws.describeFails = true;
    // A refused group never gets its URN, and the SDK's queue would hold up every later program in this process.
    let release;
    const released = new Promise((resolve) => (release = () => resolve("")));
    const logging = () => {
      keepLiveSize();
      const { urn } = ng({ ...base.pool, max: 50 })("pool");
      void pulumi.log.info("declared", { urn: { promise: () => Promise.race([urn.promise(), released]) } });
    };
    // An inline program's stderr is this process's.
    const [{ error }, printed] = [console, []];
    console.error = (line) => printed.push(line);
    const run = await bed.up(logging, { pack: null }).finally(() => (console.error = error));
    release();
    assert.notEqual(run.code, 0);
    assert.match(printed.join(), /Node group "pool" is left as it is/);
    assertUntouched();
  });

  it("lets a harmless edit through when AWS cannot be read", async () => {
    bed.aws.describeFails = true;
    const run = succeeded(
      await bed.up(program({ pool: { labels: { a: "b" } }, web: { defaultCooldown: 5 } }), { config }),
    );
    assert.deepEqual(
      written(run).map(({ op }) => op),
      ["update", "update"],
    );
    assertUntouched();
  });

  it("asks the engine for the state when the export fails", async () => {
    bed.aws.scale("pool", 27);
    succeeded(await bed.up(program({ pool: { max: 50 } }), { pack: null, env: bed.interceptCli("exit 1") }));
    assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [50, 27]);
  });

  it("lets a refresh bring back a group that was deleted outside Pulumi", async () => {
    const gone = bed.aws.of("web");
    bed.aws.delete({ ...gone, id: gone.name });
    succeeded(await bed.up(program({ pool: { max: 50 } }), { config, flags: ["--refresh"] }));
    assert.equal(bed.aws.size("web"), 2);
  });

  it("scales a group down on purpose, when it is listed under except and waived", async () => {
    const waivers = [{ resource: "pool", reason: "quiet season", expires: "2999-01-01", allowDownTo: 5, from: 27 }];
    const waived = { ...config, [POLICY]: { waivers } };
    succeeded(await bed.up(program({ pool: { max: 50, desired: 5 } }, { except: ["po*"] }), { config: waived }));
    assert.deepEqual([bed.aws.size("pool"), bed.aws.size("named")], [5, 23]);
  });
});
