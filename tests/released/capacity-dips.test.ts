// no-capacity-dip, held to the refreshes and upgrades that the released provider starts, and to what its templates launch.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../support/bed";
import { asg, ignoreCapacity, ignoreSize, isAwsV6, nodeGroup, only } from "../support/programs";

const POLICY = "no-capacity-dip";
const LIVE = 40;
const hasUpdateStrategy = !isAwsV6;

const half = { minHealthyPercentage: 50 };
const refresh = (preferences = half, triggers = undefined) => ({
  instanceRefresh: { strategy: "Rolling", preferences, triggers },
});
const pinned = (version) => ({ launchTemplate: { id: "lt-0a1", version } });
const tagged = (...values) => ({ tags: values.map((value) => ({ key: value, value, propagateAtLaunch: true })) });
const mixed = (...types) => ({
  launchTemplate: undefined,
  mixedInstancesPolicy: {
    launchTemplate: {
      launchTemplateSpecification: { launchTemplateId: "lt-0a1" },
      overrides: types.map((instanceType) => ({ instanceType })),
    },
  },
});
const minimal = (rest) => ({ updateConfig: { updateStrategy: "MINIMAL", ...rest } });
const surging = { updateConfig: { updateStrategy: "DEFAULT", maxUnavailable: 20 } };

const group = (props, opts) => (name) => asg(name, { max: 50, ...props }, { ...ignoreCapacity, ...opts });
const nodes = (props) => (name) => nodeGroup(name, { max: 50, version: "1.30", ...props }, ignoreSize);

/** A group that launches from a template of the same stack, as eks.NodeGroupV2 does with its latest version. */
const templated =
  (declare, templateProps, referenceTo, props = {}, suffix = "template") =>
  (name) => {
    const template = new aws.ec2.LaunchTemplate(`${name}-${suffix}`, { instanceType: "m5.4xlarge", ...templateProps });
    declare({ launchTemplate: referenceTo(template), ...props })(name);
  };
const latest = ({ id, latestVersion }) => ({ id, version: latestVersion.apply(String) });
const latestByName = ({ name, latestVersion }) => ({ name, version: latestVersion.apply(String) });
const at =
  (version) =>
  ({ id }) => ({ id, version });
const small = { instanceType: "m5.large" };

/** Each has the program before and after, and whether a roll starts. Its settings take half the nodes at once. */
const ROLLS = {
  "new-version": [group(refresh()), group({ ...refresh(), ...pinned("2") }), true],
  "new-image": [
    templated(group, {}, latestByName, refresh()),
    templated(group, { imageId: "ami-1" }, latestByName, refresh()),
    true,
  ],
  "new-image-at-latest": [
    templated(group, {}, at("$Latest"), refresh()),
    templated(group, { imageId: "ami-1" }, at("$Latest"), refresh()),
    false,
  ],
  "same-template": [
    templated(group, {}, latest, refresh()),
    templated(group, {}, latest, { ...refresh(), max: 60 }),
    false,
  ],
  "no-refresh": [group({}), group(pinned("2")), false],
  "refresh-added": [group({}), group(refresh()), false],
  "refresh-added-with-version": [group({}), group({ ...refresh(), ...pinned("2") }), true],
  "version-ignored": [
    group(refresh()),
    group({ ...refresh(), ...pinned("2") }, { ignoreChanges: ["desiredCapacity", "launchTemplate.version"] }),
    false,
  ],
  "new-tag": [group(refresh()), group({ ...refresh(), ...tagged("a") }), false],
  "tag-as-trigger": [group(refresh(half, ["tag"])), group({ ...refresh(half, ["tag"]), ...tagged("a") }), true],
  "tag-dropped": [group({ ...refresh(half, ["tag"]), ...tagged("a") }), group(refresh(half, ["tag"])), true],
  "tags-reordered": [
    group({ ...refresh(half, ["tag"]), ...tagged("a", "b") }),
    group({ ...refresh(half, ["tag"]), ...tagged("b", "a"), max: 60 }),
    false,
  ],
  "max-as-trigger": [group(refresh(half, ["max_size"])), group({ ...refresh(half, ["max_size"]), max: 60 }), true],
  "new-override": [
    group({ ...refresh(), ...mixed("m5.large") }),
    group({ ...refresh(), ...mixed("m5.large", "m6i.large") }),
    true,
  ],
  "same-overrides": [
    group({ ...refresh(), ...mixed("m5.large") }),
    group({ ...refresh(), ...mixed("m5.large"), max: 60 }),
    false,
  ],
  "launches-first": [
    group(refresh()),
    group({ ...refresh({ minHealthyPercentage: 100, maxHealthyPercentage: 110 }), ...pinned("2") }),
    true,
  ],
  ...(hasUpdateStrategy && {
    upgraded: [
      nodes(minimal({ maxUnavailable: 20 })),
      nodes({ ...minimal({ maxUnavailable: 20 }), version: "1.31" }),
      true,
    ],
    "upgraded-by-template": [
      templated(nodes, {}, latest, minimal({ maxUnavailablePercentage: 50 })),
      templated(nodes, { imageId: "ami-1" }, latest, minimal({ maxUnavailablePercentage: 50 })),
      true,
    ],
    "only-tagged": [
      nodes(minimal({ maxUnavailable: 20 })),
      nodes({ ...minimal({ maxUnavailable: 20 }), tags: { a: "b" } }),
      false,
    ],
    "minimal-too-late": [nodes(surging), nodes({ ...minimal({ maxUnavailable: 20 }), version: "1.31" }), true],
    "default-too-late": [nodes(minimal({ maxUnavailable: 20 })), nodes({ ...surging, version: "1.31" }), true],
  }),
};

/** Each goes from m5.4xlarge to m5.large in the program. */
const SIZES = {
  "by-id": [templated(group, {}, latest), templated(group, small, latest)],
  "by-name": [templated(group, {}, latestByName), templated(group, small, latestByName)],
  "at-latest": [templated(group, {}, at("$Latest")), templated(group, small, at("$Latest"))],
  "at-first": [templated(group, {}, at("1")), templated(group, small, at("1"))],
  "at-old-default": [templated(group, {}, at("$Default")), templated(group, small, at("$Default"))],
  "other-template": [templated(group, {}, latest), templated(group, small, latest, {}, "successor")],
  managed: [templated(nodes, {}, latest), templated(nodes, small, latest)],
};

describe("no-capacity-dip", () => {
  const bed = useBed();
  const cases = Object.entries({ ...ROLLS, ...SIZES });
  const program = (stage) => () => cases.forEach(([name, stages]) => stages[stage](name));
  const config = only(POLICY, { enforcementLevel: "advisory" });
  let runs, state;

  before(async () => {
    await bed.deploy(program(0));
    for (const [name] of cases) bed.aws.scale(name, LIVE);
    runs = [await bed.preview(program(1), { config }), await bed.up(program(1), { config })].map(succeeded);
    state = (await bed.state()).deployment.resources;
  });

  for (const [name, [, , starts]] of Object.entries(ROLLS)) {
    it(`${name}: tells of a roll exactly if one starts that takes half the nodes first`, () => {
      assert.equal(bed.aws.rolled.has(name), starts);
      const settings = bed.aws.rolled.get(name);
      const terminatesFirst = settings?.min === "50" || settings?.updateStrategy === "MINIMAL";
      for (const run of runs) assert.match(run.about(name, POLICY), terminatesFirst ? /only 20 of its 40 nodes/ : /^$/);
    });
  }

  /** The instance type that AWS has in the version of the template that the group has ended with. */
  async function launchedBy(name) {
    const { id, version } = state.find(({ urn }) => urn.endsWith(`::${name}`)).outputs.launchTemplate;
    const params = {
      Action: "DescribeLaunchTemplateVersions",
      LaunchTemplateId: id,
      "LaunchTemplateVersion.1": version,
    };
    const { body } = await bed.aws.toMoto("ec2", { body: String(new URLSearchParams(params)) });
    return /<instanceType>(.*?)</.exec(body)[1];
  }

  for (const name of Object.keys(SIZES)) {
    it(`${name}: tells of a smaller size exactly if the group then launches it`, async () => {
      const isSmaller = (await launchedBy(name)) === "m5.large";
      const says = isSmaller ? /40 × m5\.4xlarge becomes 40 × m5\.large, about an eighth[^]*320 nodes/ : /^$/;
      for (const run of runs) assert.match(run.about(name, POLICY), says);
    });
  }
});

describe("no-capacity-dip, for groups that each get a new launch template", () => {
  const bed = useBed();
  const names = ["a", "b", "c", "d", "e", "f"];
  // One after the other, so that no export can show the next group's template.
  const program = (suffix) => () =>
    names.reduce((dependsOn, name) => {
      const template = new aws.ec2.LaunchTemplate(`${name}-${suffix}`, { instanceType: "m5.large" }, { dependsOn });
      return asg(name, { launchTemplate: latest(template) }, ignoreCapacity);
    }, undefined);

  it("exports the state twice in an update, and says that it could not check them all", async () => {
    await bed.deploy(program("old"));
    const env = bed.interceptCli(`echo export >> "${bed.dir}/exports"`);
    const run = succeeded(await bed.up(program("new"), { env, config: only(POLICY) }));
    assert.equal(bed.read("exports"), "export\n".repeat(2));
    assert.match(run.warnings.join(), /another launch template, .* could not check it/);
  });
});
