import assert from "node:assert/strict";
import { ecsService } from "../../core/kinds/ecs-service";
import { aliasText } from "../../core/output/alias-text";
import { ignoreSizeText } from "../../core/output/group-wording";
import { aliasOption } from "../../core/output/option-code";
import { spellingFor } from "../../core/output/spelling";
import { OUTCOMES } from "../../core/model/codes";
import { UNKNOWN } from "../../core/model/values";
import {
  ASG,
  entry,
  fakeRun,
  found,
  messageOf,
  NODE_GROUP,
  shown,
  STACK,
  UNREADABLE,
  verdictOf,
} from "../support/core";
import { template } from "../support/eks-fixtures";

const AUTO = "web-0000000";
const group = { name: AUTO, minSize: 1, maxSize: 40, desiredCapacity: 2 };
const scaling = (maxSize, minSize = 1) => ({ scalingConfig: { minSize, maxSize, desiredSize: 2 } });
const pool = {
  type: NODE_GROUP,
  base: { clusterName: "c", nodeGroupName: "a", ...scaling(40) },
  as: { ignoreChanges: ["scalingConfig.desiredSize"] },
};
const ignoring = { as: { ignoreChanges: ["desiredCapacity"] } };
const full = { desiredCapacity: 30 };

const table = {
  keeps: ignoring,
  retained: { stored: { retainOnDelete: true }, props: { namePrefix: "p" } },
  "left-out": { args: "up -t other" },
  absent: { live: {} },
  "may-be-replaced": {
    ...ignoring,
    stored: { replacementTrigger: 1 },
    says: /\(30 nodes\) has replacementTrigger, .* without --skip-preview\.$/,
  },
  "may-be-updated": {
    type: STACK,
    base: { name: "a", templateBody: template() },
    args: "up -f --refresh",
    says: /unchanged in the program, but would shrink .* Run `pulumi refresh` first/,
  },
  "nothing-to-check": {
    type: STACK,
    base: { name: "a", templateUrl: "one" },
    props: { templateUrl: "two" },
    live: {},
    says: /^CloudFormation stack "web" has no .* templateUrl\.$/,
  },
  deferred: { mode: "preview", props: { desiredCapacity: UNKNOWN }, says: /deferred to `pulumi up`/ },
  armed: {
    says: /^Auto Scaling group "web" runs 30 nodes, and is set to shrink to 2.\n.*\nFix: add "desiredCapacity" to/,
  },
  "sends-desired": {
    props: { desiredCapacity: 3 },
    says: /from 30 nodes to 3.\nThe program sets desiredCapacity to 3.*\nFix: set desiredCapacity to 30/,
  },
  "sends-stale": {
    ...pool,
    props: scaling(50),
    says: /^Node group "web" would shrink from 30 nodes to 2.\n.* is still 2.\nFix: run with --refresh. To prevent this for good, call keepLiveSize\(\)\.$/,
  },
  "waits-in-vain": {
    ...ignoring,
    props: { minSize: 3 },
    says: /runs 30 nodes, and its update would hang.*\n.*exactly 3,.* will have 30.\nFix: run with --refresh. To prevent this for good, call keepLiveSize/,
  },
  "max-too-low": {
    ...ignoring,
    props: { maxSize: 5 },
    says: /to 5.\n.*maxSize to 5.*\nFix: raise maxSize to at least 30\.$/,
  },
  "starts-smaller": {
    props: { namePrefix: "p" },
    says: /\(namePrefix\), and the new group starts at 2.\nFix: set desiredCapacity to 33 in the program, which leaves room .* past 30 .*keepLiveSize\(\)\.$/,
  },
  "starts-empty": {
    props: { ...full, namePrefix: "p", waitForCapacityTimeout: "0" },
    says: /from 30 nodes to 0.\n.*before that runs anything.\nFix: take waitForCapacityTimeout out [^,]*$/,
  },
  "deleted-on-error": {
    props: { ...full, namePrefix: "p" },
    args: "up --continue-on-error",
    says: /from 30 nodes to 0.\n.*even if the new one fails to start.\nFix: run without --continue-on-error[^,]*$/,
  },
  "delete-first": {
    props: { ...full, name: "b" },
    says: /from 30 nodes to 0.\n.*\nFix: set the option deleteBeforeReplace: false/,
  },
  "deleted-with-dependency": {
    props: { ...full, name: "web-1111111" },
    says: /to 0.\nA resource that it depends on.*\nFix: have that resource created first/,
  },
  "out-of-bounds": {
    ...pool,
    props: scaling(40, 5),
    says: /would refuse.*\n.* of 2, the ignored value .* bounds of 5 to 40.\nFix: run with --refresh/,
  },
  "name-taken": {
    base: { ...group, ...full, name: "a", __defaults: [] },
    args: "up --replace **",
    says: /would refuse.*\n.*\nFix: remove the explicit name/,
  },
  "unit-changes": {
    props: { desiredCapacityType: "vcpu", waitForCapacityTimeout: "0" },
    says: /in "units", and the plan in "vcpu".\nFix: leave desiredCapacityType out/,
  },
  unverified: {
    live: { "*": UNREADABLE },
    says: /could not verify.*to 2, which a refresh.*\nCause: it is down.*\nFix: wait\.$/,
  },
};

describe("the message", () => {
  it("is tested for every code", () => assert.deepEqual(Object.keys(table).sort(), Object.keys(OUTCOMES).sort()));

  it("states the size that is sent when AWS cannot be read", async () => {
    const run = fakeRun({ state: [entry(pool.type, pool.base)], live: { "*": UNREADABLE } });
    const verdict = await verdictOf(run, shown(pool.type, { ...pool.base, ...scaling(50) }, pool.as));
    assert.match(await messageOf(run, verdict), /^.*The update sends a desired size of 2, the ignored value/);
  });

  for (const [code, { type = ASG, base = group, stored, props, as, says = /^$/, ...given }] of Object.entries(table)) {
    it(`for ${code}`, async () => {
      const state = [entry(type, { __defaults: ["name"], ...base }, stored)];
      const run = fakeRun({ state, live: { "*": found(30) }, ...given });
      const verdict = await verdictOf(run, shown(type, { ...base, ...props }, as));
      assert.equal(verdict.code, code);
      assert.match(await messageOf(run, verdict), says);
    });
  }
});

describe("a fix inside a component, in a language without the transforms option", () => {
  const urn = "urn:pulumi:dev::shop::awsx:ecs:FargateService$aws:ecs/service:Service::api";
  const resource = { urn, name: "api", type: ecsService.type };
  const on = {
    urn: "urn:pulumi:dev::shop::awsx:ecs:FargateService::next",
    name: "next",
    type: "awsx:ecs:FargateService",
  };

  for (const language of ["dotnet", "java", "yaml"]) {
    it(`says that ${language} has no safe way to follow it`, () => {
      const ignoring = ignoreSizeText({ rules: ecsService.rules, resource }, spellingFor(language));
      const renaming = aliasText({ kind: ecsService, resource }, { on, alias: { name: "api" } }, "it", language);
      for (const text of [ignoring, renaming]) assert.match(text, /^[^`]* has no safe way[^`]*$/);
    });
  }

  it("gives Java's builder the parent first, as an Output", () => {
    assert.match(
      aliasOption({ name: "a", noParent: true }, "java"),
      /builder\(\)\.parentUrn\(Output\.of\(".*"\)\)\.name/,
    );
  });
});
