// Whether a CloudFormation stack counts as changed is held to what the provider then does with it.
import * as aws from "@pulumi/aws";
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { later } from "../../support/programs";
import { capacity, managed, TOPIC } from "../../support/templates";

const REMOVAL = "no-live-group-removal";
const Parameters = { Key: { Type: "String" }, Hidden: { Type: "String", NoEcho: true } };
const document = capacity({ group: { DesiredCapacity: 2 }, Parameters });
const [body, empty] = [document, { Resources: TOPIC }].map((it) => JSON.stringify(it));
const URL = "https://example.com/a.json";
const key = (Key) => ({ parameters: { Key } });
const programOf = (cases, stage) => () =>
  Object.entries(cases).forEach(
    ([name, it]) => new aws.cloudformation.Stack(name, { templateBody: body, ...(it[stage] ?? it.before) }, it.opts),
  );

describe("a CloudFormation stack whose template would shrink its group", () => {
  const bed = useBed();
  const drift = (stack) => (stack.template = JSON.stringify({ ...document, Description: "from the console" }));
  const cases = {
    reformatted: { after: { templateBody: JSON.stringify({ Parameters, ...document }, null, 2) } },
    "secret-parameter": { before: key(secret("k")) },
    "secret-parameter-edited": { before: key(secret("k")), after: key(secret("l")) },
    "secret-template": { before: { templateBody: secret(body) } },
    "parameter-edited": { before: key("k"), after: key("l") },
    "parameters-left-out": { before: key("k"), after: {} },
    "parameters-ignored": { before: key("k"), after: key("l"), opts: { ignoreChanges: ["parameters"] } },
    "parameter-ignored": { before: key("k"), after: key("l"), opts: { ignoreChanges: ["parameters.Key"] } },
    "ignored-and-drifted": {
      before: key("k"),
      opts: { ignoreChanges: ["parameters"] },
      outside: (it) => (it.parameters.Key = "m"),
    },
    "hidden-and-ignored": { before: { parameters: { Hidden: "k" } }, opts: { ignoreChanges: ["parameters"] } },
    "template-ignored": { after: { templateBody: empty }, opts: { ignoreChanges: ["templateBody"] } },
    "inner-name-ignored": { after: { tags: { a: "b" } }, opts: { ignoreChanges: ["DesiredCapacity"] } },
    "same-url": { before: { templateBody: undefined, templateUrl: URL } },
    "template-drifted": { outside: drift },
    "parameter-drifted": { before: key("k"), outside: (it) => (it.parameters.Key = "m") },
  };
  const config = { all: "advisory" };
  let runs;

  before(async () => {
    bed.aws.templates.set(URL, body);
    await bed.deploy(programOf(cases, "before"));
    for (const [name, { outside }] of Object.entries(cases)) {
      bed.aws.scale(name, 14);
      outside?.(bed.aws.stackOf(name));
    }
    const program = programOf(cases, "after");
    const refreshing = await bed.preview(program, { config, flags: ["--refresh"] });
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"], ONE_CHECKPOINT));
    runs = [refreshing, await bed.preview(program, { config }), await bed.up(program, { config, env: ONE_CHECKPOINT })];
  });

  for (const name of Object.keys(cases)) {
    it(`${name} is blocked if, and only if, it then shrinks`, () => {
      const says = bed.aws.size(name) < 14 ? /from 14 nodes to (2|\[secret\])/ : /^$/;
      for (const run of runs) assert.match(run.about(name) + run.about(name, REMOVAL), says, run.output);
    });
  }

  it("shrinks in the cases that are edited or have drifted", () => {
    const shrunk = Object.keys(cases).filter((name) => bed.aws.size(name) < 14);
    assert.deepEqual(shrunk, [
      "secret-parameter-edited",
      "parameter-edited",
      "inner-name-ignored",
      "template-drifted",
      "parameter-drifted",
    ]);
  });
});

describe("a group that leaves its template", () => {
  const bed = useBed();
  const url = (templateUrl) => ({ templateBody: undefined, templateUrl });
  const pool = JSON.stringify(managed({ pool: { NodegroupName: "pool" } }));
  const nested = (more) => ({
    templateBody: JSON.stringify({ Resources: { Inner: { Type: "AWS::CloudFormation::Stack" }, ...more } }),
    name: "outer",
  });
  const cases = () => ({
    plain: { after: { templateBody: empty } },
    secret: { before: { templateBody: secret(body) }, after: { templateBody: secret(empty) } },
    "secret-pool": { before: { templateBody: secret(pool) }, after: { templateBody: secret(empty) } },
    unknown: { after: { templateBody: later(empty) } },
    "from-url": { before: url(URL), after: { templateBody: empty } },
    "to-url": { after: url("https://example.com/b.json") },
    nested: { before: nested({}), after: nested(TOPIC) },
  });
  const program = (stage) => () => programOf(cases(), stage)();
  let preview, update, locked;

  before(async () => {
    bed.aws.templates.set(URL, body);
    await bed.deploy(program("before"));
    bed.aws.add({ name: "nested", min: 1, max: 30, tags: { "aws:cloudformation:stack-name": "outer-Inner-1AB" } });
    Object.keys(cases()).forEach((name) => bed.aws.scale(name, 14));
    const env = bed.interceptCli('case "$*" in *--show-secrets*) exit 1;; esac');
    locked = await bed.preview(program("after"), { env });
    preview = await bed.preview(program("after"));
    update = await bed.up(program("after"), { config: { all: "advisory" }, env: ONE_CHECKPOINT });
  });

  it("is named in a preview, or is unverified there", () => {
    assert.deepEqual(preview.flagged(REMOVAL), ["from-url", "plain", "secret", "secret-pool"]);
    assert.deepEqual(preview.flagged(), ["nested", "to-url", "unknown"]);
    assert.match(preview.about("unknown"), /"Fleet" in CloudFormation stack "unknown": could not verify/);
  });

  it("is named in up, before the provider is called", () => {
    assert.deepEqual(update.flagged(REMOVAL), ["from-url", "plain", "secret", "secret-pool", "unknown"]);
    assert.deepEqual(update.flagged(), ["nested", "to-url"]);
    for (const { name, sequence } of update.findings) {
      assert.ok(
        sequence < update.events.find((it) => it.resourcePreEvent?.metadata.urn.endsWith(`::${name}`)).sequence,
      );
    }
  });

  it("is not lost when the secret cannot be decrypted", () => {
    assert.match(locked.about("secret"), /could not verify[^]*could not be decrypted/);
    assert.match(locked.warnings.join(), /"secret-pool": .*could not be decrypted/);
  });
});
