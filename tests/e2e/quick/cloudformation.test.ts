import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { template } from "../../support/eks-fixtures";
import { later, only, POLICY, under } from "../../support/programs";
import { scenarios } from "../../support/scenarios";

const TYPE = "AWS::AutoScaling::AutoScalingGroup";
const stack =
  (templateBody, props = {}) =>
  (name) =>
    new aws.cloudformation.Stack(name, { templateBody, ...props });
const json = (sizes) =>
  JSON.stringify({
    Resources: Object.fromEntries(
      Object.entries(sizes).map(([id, size]) => [
        id,
        { Type: TYPE, Properties: { MinSize: "0", MaxSize: "20", DesiredCapacity: `${size}` } },
      ]),
    ),
  });
const withParameter = `${template({ desired: "!Ref Size" })}Parameters: { Size: { Type: Number, Default: 2 } }`;
const touched = { tags: { touched: "yes" } };
const eks = (options) => (name) =>
  new aws.cloudformation.Stack(name, { templateBody: template(options) }, under("eks:index:NodeGroup", name));

scenarios("groups inside CloudFormation", {
  untouched: { before: stack(template()) },
  "new-image": {
    before: stack(template()),
    after: stack(template({ image: "two" })),
    says: /"NodeGroup" in .* from 10 nodes to 2/,
  },
  "new-tag": {
    before: stack(template()),
    after: stack(template(), touched),
    says: /Fix: set DesiredCapacity to at least 10 in the template, or leave it out/,
  },
  "fixed-by-matching": { before: stack(template()), after: stack(template({ image: "two", desired: 10 })) },
  "fixed-by-omitting": { before: stack(template()), after: stack(template({ image: "two", desired: null })) },
  component: {
    before: eks(),
    after: eks({ image: "two" }),
    says: /Fix: set desiredCapacity to at least 10 on the eks.NodeGroup /,
  },
  "component-fixed": { before: eks(), after: eks({ image: "two", desired: 10 }) },
  "component-low-max": { before: eks(), after: eks({ max: 6 }), says: /raise maxSize to at least 10/ },
  "low-max": {
    before: stack(template()),
    after: stack(template({ desired: null, max: 6 })),
    says: /to 6[^]*raise MaxSize/,
  },
  "parameter-default": {
    before: stack(withParameter),
    after: stack(withParameter, touched),
    says: /from 10 nodes to 2/,
  },
  "parameter-low": {
    before: stack(withParameter),
    after: stack(withParameter, { parameters: { Size: "4" } }),
    says: /to 4/,
  },
  "parameter-high": { before: stack(withParameter), after: stack(withParameter, { parameters: { Size: "11" } }) },
  "json-two-groups": {
    before: stack(json({ A: 2, B: 3 })),
    owner: "json-two-groups/B",
    after: stack(json({ A: 2, B: 4 })),
    says: /^[^]*"B" in .* to 4(?![^]*"A" in)/,
  },
  renamed: {
    before: stack(template(), { name: "one" }),
    after: stack(template(), { name: "two" }),
    says: /replaced \(name\)/,
  },
  "secret-template": {
    before: stack(pulumi.secret(template())),
    after: stack(pulumi.secret(template({ image: "two" }))),
    says: /from \[secret\] nodes to \[secret\]/,
  },
  "new-stack": { after: stack(template()) },
});

describe("CloudFormation templates that the pack cannot read", () => {
  const bed = useBed();
  const aliases = Array.from({ length: 12 }, (_, i) => `      a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`);
  const edits = {
    unknown: () => ({ templateBody: later(template({ image: "two" })) }),
    "unknown-parameter": () => ({ templateBody: withParameter, parameters: { Size: later("12") } }),
    conditional: () => ({ templateBody: template({ desired: "!If [Big, 12, 2]" }) }),
    url: () => ({ templateUrl: "https://example.com/template.yaml" }),
    "url-without-groups": () => ({ templateUrl: "https://example.com/template.yaml" }),
    huge: () => ({ templateBody: `${template()}# ${"x".repeat(1_100_000)}` }),
    aliases: () => ({ templateBody: `${template()}a0: &a0 x\n${aliases.join("\n")}` }),
  };
  const program = (propsOf) => () =>
    Object.keys(edits).forEach((name) => new aws.cloudformation.Stack(name, propsOf(name)));
  const original = (name) =>
    name === "url-without-groups" ? { templateUrl: "https://example.com/old.yaml" } : { templateBody: template() };
  let run;

  before(async () => {
    await bed.deploy(program(original));
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 10));
    run = await bed.preview(program((name) => edits[name]()));
  });

  it("are unverified when they are unknown, and judged in up", async () => {
    assert.deepEqual(run.flagged(), ["aliases", "conditional", "huge", "unknown", "unknown-parameter", "url"]);
    assert.deepEqual(run.flagged("no-live-group-removal"), []);
    for (const name of ["unknown", "unknown-parameter"]) assert.match(run.about(name), /this preview does not know/);
    const update = await bed.up(program((name) => (name === "unknown" ? edits.unknown() : original(name))));
    assert.match(update.about("unknown"), /from 10 nodes to 2/);
    assert.equal(bed.aws.size("unknown"), 10);
  });

  it("are said to be unchecked", () => {
    assert.match(run.about("conditional"), /unchecked, because the template's DesiredCapacity cannot be resolved/);
    assert.match(run.about("url"), /unchecked[^]*templateUrl/);
    assert.match(run.warnings.join("\n"), /"url-without-groups": .*unchecked/);
  });

  it("are refused when they are too large or explode", () => {
    assert.match(run.about("huge"), /limit of 1 MB/);
    assert.match(run.about("aliases"), /runaway YAML aliases/);
  });

  it("clear once the template is passed plainly", async () => {
    succeeded(
      await bed.preview(
        program(() => ({ templateBody: template({ desired: 10 }) })),
        { config: only(POLICY) },
      ),
    );
  });
});
