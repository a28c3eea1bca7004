// The expected values follow AWS's documentation of intrinsics, UpdatePolicy and DeletionPolicy.
import assert from "node:assert/strict";
import { check } from "../../core/check";
import { UNKNOWN } from "../../core/model/values";
import { removalMessage } from "../../core/output/removal-message";
import { removalsFrom } from "../../core/removals/removals";
import { changeOf } from "../../core/plan/change";
import { CIPHERTEXT, entry, fakeRun, found, messageOf, shown, STACK } from "../support/core";
import { template } from "../support/eks-fixtures";
import { ASG_TYPE, capacity, KEEP_UNEDITED, managed, TOPIC, WILL_REPLACE } from "../support/templates";

const ID = "arn:aws:cloudformation:us-east-1:111111111111:stack/a/0";
const propsOf = (given) => {
  const { templateBody, ...rest } = given.Resources || typeof given === "string" ? { templateBody: given } : given;
  return { name: "a", templateBody: templateBody?.Resources ? JSON.stringify(templateBody) : templateBody, ...rest };
};

/** All that an edit makes the pack say. Every group runs 14, unless `live` has it otherwise. */
async function said({ before, after = before, outputs, as, live, mode, args, previewed }) {
  const state = [entry(STACK, propsOf(before), { id: ID, outputs })];
  const run = fakeRun({ state, live: { "*": found(14, 1, 30), ...live }, mode, args, previewed });
  const resource = shown(STACK, propsOf(after), as);
  const change = await changeOf(run, resource);
  const verdicts = await check(run, change);
  const messages = await Promise.all(verdicts.map((verdict) => messageOf(run, verdict)));
  return [...messages, ...(await removalsFrom(run, change)).map((removal) => removalMessage(removal))]
    .filter(Boolean)
    .join("\n\n");
}

function table(title, cases) {
  describe(title, () => {
    for (const [name, { says = /^$/, ...given }] of Object.entries(cases))
      it(name, async () => assert.match(await said(given), says));
  });
}

const edit = (shape, common, change) => ({ before: shape(common), after: shape({ ...common, ...change }) });
const touched = (options) => edit(capacity, options, { more: { ...options.more, ...TOPIC } });
const ssm = (type = "String") => ({ Type: `AWS::SSM::Parameter::Value<${type}>`, Default: "/path" });
const SECTIONS = {
  Parameters: {
    Tier: { Type: "String", Default: "t3.big" },
    One: { Type: "Number", Default: 1 },
    Far: ssm(),
    List: { Type: "CommaDelimitedList", Default: "0, 7" },
  },
  Mappings: { Tiers: { "t3.big": { top: 7 }, "us-east-1": { top: 8 } } },
  Conditions: {
    Big: { "Fn::Equals": [{ Ref: "Tier" }, "t3.big"] },
    Small: { "Fn::Not": [{ Condition: "Big" }] },
    Far: { "Fn::Equals": [{ Ref: "Far" }, "x"] },
    Either: { "Fn::Or": [{ Condition: "Far" }, { Condition: "Big" }] },
    Both: { "Fn::And": [{ Condition: "Far" }, { Condition: "Small" }] },
    Loop: { "Fn::Not": [{ Condition: "Loop" }] },
  },
};
const sized = (group, says = undefined) => ({ ...touched({ group, ...SECTIONS }), says });
const desired = (DesiredCapacity, says = undefined) => sized({ DesiredCapacity }, says);
const UNRESOLVED = /could not verify[^]*DesiredCapacity cannot be resolved/;
const TO_7 = /from 14 nodes to 7\./;

table("a size in a template", {
  "is a parameter's default": desired({ Ref: "One" }, /to 1\./),
  "is left out by AWS::NoValue": desired({ Ref: "AWS::NoValue" }),
  "comes from Fn::Sub": desired({ "Fn::Sub": ["${One}${Two}", { Two: 2 }] }, /to 12\./),
  "comes from Fn::Join of a list parameter": desired({ "Fn::Join": ["", { Ref: "List" }] }, TO_7),
  "comes from Fn::FindInMap": desired({ "Fn::FindInMap": ["Tiers", { Ref: "Tier" }, "top"] }, TO_7),
  "comes from a map of regions": desired({ "Fn::FindInMap": ["Tiers", { Ref: "AWS::Region" }, "top"] }, /to 8\./),
  "comes from Fn::If": desired({ "Fn::If": ["Small", 20, 7] }, TO_7),
  "comes from an Fn::Or that one side decides": desired({ "Fn::If": ["Either", 7, 20] }, TO_7),
  "comes from an Fn::And that one side decides": desired({ "Fn::If": ["Both", 20, 7] }, TO_7),
  "is high enough on both sides of an undecided Fn::If": desired({ "Fn::If": ["Far", 20, { Ref: "AWS::NoValue" }] }),
  "is too low on one": desired({ "Fn::If": ["Far", 20, 7] }, /could be 7\./),
  "is unknown above a min that is high enough": sized({ MinSize: 14, DesiredCapacity: { Ref: "Far" } }),
  "is an unknown min": sized({ MinSize: { "Fn::ImportValue": "min" } }),
  "is an unknown max above a desired size that is high enough": sized({ MaxSize: { Ref: "Far" }, DesiredCapacity: 14 }),
  "is an unknown max alone": sized({ MaxSize: { Ref: "Far" } }, /MaxSize cannot be resolved/),
  "is an unknown min beside a low desired size": sized({ MinSize: { Ref: "Far" }, DesiredCapacity: 7 }, TO_7),
  "hangs on a condition that refers to itself": desired({ "Fn::If": ["Loop", 20, 7] }, UNRESOLVED),
  "is a Ref to nothing": desired({ Ref: "Absent" }, UNRESOLVED),
  "is in the Parameter Store": desired({ Ref: "Far" }, UNRESOLVED),
  "is a dynamic reference": desired("{{resolve:ssm:n}}", UNRESOLVED),
  "is missing from its map": desired({ "Fn::FindInMap": ["Tiers", "constructor", "name"] }, UNRESOLVED),
  "may be set by Fn::Transform": sized({ "Fn::Transform": { Name: "AWS::Include" } }, /could not verify/),
  "is unknown until up": {
    before: capacity({ group: { DesiredCapacity: { Ref: "One" } }, ...SECTIONS }),
    after: {
      templateBody: capacity({ group: { DesiredCapacity: { Ref: "One" } }, ...SECTIONS }),
      parameters: { One: UNKNOWN },
    },
    mode: "preview",
    says: /deferred/,
  },
});

const yaml = (size, rest = "") => ({ before: template(), after: `${template({ desired: size })}${rest}` });
table("a YAML template", {
  "has short intrinsics and aliases": {
    ...yaml(
      "&size !If [Big, !Ref Size, 20]\n            Cooldown: *size",
      "Parameters: { Size: { Default: 7 } }\n      Conditions: { Big: !Equals [!Sub '${Size}', 7] }",
    ),
    says: TO_7,
  },
  "has a byte order mark and Windows line ends": {
    before: template(),
    after: `\ufeff${template({ desired: 7 }).replaceAll("\n", "\r\n")}`,
    says: TO_7,
  },
  "does not parse, and is not quoted": {
    ...yaml("[SECRET"),
    says: /^(?![^]*SECRET)[^]*not valid YAML or JSON \(line \d+\)/,
  },
  "contains itself": { ...yaml("&loop [*loop]"), says: /runaway YAML aliases/ },
});

const ROLLING = { entry: { UpdatePolicy: { AutoScalingRollingUpdate: {} } } };
const FROM_SSM = { image: { Ref: "Image" }, Parameters: { Image: ssm("AWS::EC2::Image::Id") } };
const REPLACED =
  /from 14 nodes to 1\.\n.*\(LaunchTemplate\).*\nFix: set DesiredCapacity to at least 16 in the template, which leaves room/;
const MAY_BE_REPLACED = /could not verify[^]*LaunchTemplate hangs on[^]*Fix: set DesiredCapacity/;
const config = (ImageId) => ({
  group: { LaunchTemplate: undefined, LaunchConfigurationName: { Ref: "Config" } },
  more: { Config: { Type: "AWS::AutoScaling::LaunchConfiguration", Properties: { ImageId } } },
});

table("under WillReplace", {
  "a new image in the launch template replaces the group": {
    ...edit(capacity, {}, { image: "ami-2" }),
    says: REPLACED,
  },
  "so does one in a launch configuration": {
    ...edit(capacity, config("a"), config("b")),
    says: /to 1\.\n.*\(LaunchConfigurationName\)/,
  },
  "the advised size clears it": edit(capacity, {}, { image: "ami-2", group: { DesiredCapacity: 14 } }),
  "an old group that is retained keeps its nodes": edit(
    capacity,
    { entry: { UpdateReplacePolicy: "Retain" } },
    { image: "ami-2" },
  ),
  "a rolling update replaces nothing": edit(capacity, ROLLING, { image: "ami-2" }),
  "nor does an unrelated resource": touched({}),
  "nor a rule of a security group": edit(capacity, {}, { guard: { SecurityGroupIngress: [{ FromPort: 22 }] } }),
  "nor the same image by way of a parameter": edit(
    capacity,
    {},
    { image: { Ref: "I" }, Parameters: { I: { Default: "ami-1" } } },
  ),
  "a new security group may": {
    ...edit(capacity, {}, { guard: { GroupDescription: "other" } }),
    says: MAY_BE_REPLACED,
  },
  "an image from the Parameter Store may, in any update": { ...touched(FROM_SSM), says: MAY_BE_REPLACED },
  "but not without one": { before: capacity(FROM_SSM) },
  "and harmlessly at the advised size": edit(capacity, FROM_SSM, { group: { DesiredCapacity: 14 } }),
  "a WillReplace that is undecided may": {
    ...edit(
      capacity,
      { ...SECTIONS, entry: { UpdatePolicy: { "Fn::If": ["Far", WILL_REPLACE, {}] } } },
      { image: "ami-2" },
    ),
    says: MAY_BE_REPLACED,
  },
  "the size is never to be left out": {
    ...touched({ group: { DesiredCapacity: 2 } }),
    says: /at least 14 in the template\.$/,
  },
});

const MORNING = {
  Morning: { Type: "AWS::AutoScaling::ScheduledAction", Properties: { AutoScalingGroupName: { Ref: "Fleet" } } },
};
const low = { group: { MaxSize: 5, DesiredCapacity: 2 }, more: MORNING };
table("IgnoreUnmodifiedGroupSizeProperties", {
  "keeps the unedited sizes of a scheduled group": touched(low),
  "does not keep an edited one": { ...edit(capacity, low, { group: { ...low.group, MaxSize: 7 } }), says: TO_7 },
  "does nothing without a scheduled action": { ...touched({ group: low.group }), says: /to 2\./ },
  "has to be set": { ...touched({ ...low, ...ROLLING }), says: /to 2\./ },
  "does not help a new group": {
    ...edit(capacity, { ...low, entry: { UpdatePolicy: { ...WILL_REPLACE, ...KEEP_UNEDITED } } }, { image: "b" }),
    says: /starts at 2/,
  },
});

const named = { pool: { NodegroupName: "pool" } };
const OUTPUT = { Outputs: { Name: { Value: { Ref: "Pool" } } } };
table("a node group in a template", {
  "is sent its desired size when a bound changes": {
    ...edit(managed, named, { max: 40 }),
    says: /^Node group "Pool" in .* to 2\.[^]*Fix: set ScalingConfig.DesiredSize to at least 14/,
  },
  "is left alone by an unrelated edit": edit(managed, named, { more: TOPIC }),
  "is not left alone by the stack's tags": {
    before: managed(named),
    after: { templateBody: managed(named), tags: { a: "b" } },
    says: /to 2\./,
  },
  "is replaced for its instance types": {
    ...edit(managed, named, { pool: { ...named.pool, InstanceTypes: ["m5.large"] } }),
    says: /\(InstanceTypes\)/,
  },
  "cannot be found without a name": {
    ...edit(managed, {}, { max: 40 }),
    says: /could not verify[^]*Fix: in an update of its own, add an output/,
  },
  "can take the advised output": edit(managed, {}, OUTPUT),
  "is then found by it": {
    ...edit(managed, OUTPUT, { max: 40 }),
    outputs: { outputs: { Name: "main/made" } },
    live: { made: found(9) },
    says: /from 9 nodes/,
  },
});

const switched = (Condition, entry = {}) => ({ ...SECTIONS, entry: { Condition, ...entry } });
const nested = { more: { Inner: { Type: "AWS::CloudFormation::Stack" } } };
const GONE = /^Auto Scaling group "Fleet" in .* is gone .* its 14 nodes\.\nFix: .*DeletionPolicy: Retain/;
const loop = (Type) => ({
  more: { "Fn::ForEach::Many": ["N", ["a"], { "G${N}": { Type } }] },
  Transform: "AWS::LanguageExtensions",
});
const url = (name, templateBody = undefined) => ({ templateUrl: `https://example.com/${name}`, templateBody });
table("a group that leaves", {
  "by its Condition is a removal": { ...edit(capacity, switched("Big"), switched("Small")), says: GONE },
  "with DeletionPolicy: Retain is none": edit(
    capacity,
    switched("Big", { DeletionPolicy: "Retain" }),
    switched("Small", { DeletionPolicy: "Retain" }),
  ),
  "with a DeletionPolicy that was never deployed is one": {
    ...edit(capacity, switched("Big"), switched("Small", { DeletionPolicy: "Retain" })),
    says: GONE,
  },
  "by an undecided Condition is unverified": {
    ...touched(switched("Far")),
    says: /could not verify[^]*Condition cannot be resolved/,
  },
  "a template that then holds none is a removal": { before: capacity(), after: { Resources: TOPIC }, says: GONE },
  "a template from a URL is one": {
    before: url("a"),
    outputs: propsOf(capacity()),
    after: { Resources: TOPIC },
    says: GONE,
  },
  "a template that cannot be decrypted is unverified": {
    before: { templateBody: CIPHERTEXT },
    after: { Resources: TOPIC },
    says: /could not verify[^]*could not be decrypted/,
  },
});

table("what the pack cannot work out", {
  "a macro": { ...touched({ Transform: ["Mine"] }), says: /could not verify[^]*a macro/ },
  "an included resource": { ...touched({ more: { "Fn::Transform": { Name: "AWS::Include" } } }), says: /a macro/ },
  "a loop of groups": { ...touched(loop(ASG_TYPE)), says: /Fn::ForEach/ },
  "but not a loop of topics": touched(loop("AWS::SNS::Topic")),
  "nor any of them in an unchanged stack": { before: capacity({ Transform: "Mine", ...nested }) },
  "a nested stack with a group": { ...touched(nested), says: /^Nested stack "Inner" in .* could not verify/ },
  "a URL whose template would fit inline": {
    before: url("a"),
    outputs: propsOf(capacity()),
    after: url("b"),
    says: /"Fleet" in[^]*Fix: pass the template as templateBody\./,
  },
  "a URL whose template would not": {
    ...{ before: url("a"), outputs: propsOf(capacity({ Description: "x".repeat(51_200) })), after: url("b") },
    says: /^(?![^]*templateBody)[^]*Fix: check the template by hand/,
  },
  "but not a URL whose stack has no group": {
    before: url("a"),
    outputs: propsOf({ Resources: TOPIC }),
    after: url("b"),
  },
  "a name from the template in ignoreChanges": {
    ...touched({ group: { DesiredCapacity: 2 } }),
    as: { ignoreChanges: ["DesiredCapacity"] },
    says: /to 2\.[^]*"DesiredCapacity", which does not protect it: Pulumi does not look inside/,
  },
  "a secret that the preview has found unchanged": {
    before: { templateBody: CIPHERTEXT },
    after: capacity({ group: { DesiredCapacity: 2 } }),
    previewed: "untouched",
  },
});

describe("a large template", () => {
  const before = capacity({ group: { DesiredCapacity: 2 }, Description: "x".repeat(60_000) });

  it("is not parsed while its stack is unchanged", async () => {
    const run = fakeRun({ state: [entry(STACK, propsOf(before), { id: ID })], live: { "*": found(14) } });
    const verdicts = await check(run, await changeOf(run, shown(STACK, propsOf(before))));
    assert.deepEqual([verdicts.map(({ code }) => code), run.memo.size], [["keeps"], 0]);
  });

  it("is parsed once it is changed or replaced", async () => {
    for (const run of [
      { after: { ...before, Metadata: {} } },
      { after: { templateBody: before, name: "b" } },
      { args: "up -f --replace **" },
    ]) {
      assert.match(await said({ before, ...run }), /^Auto Scaling group "Fleet" in .* 14 nodes/);
    }
  });
});
