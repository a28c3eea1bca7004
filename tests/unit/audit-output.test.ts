import assert from "node:assert/strict";
import { cellsOf } from "../../audit/output/cells";
import { asTable } from "../../audit/output/table";
import { totalOf } from "../../audit/output/total";
import { createPatterns } from "../../audit/except";

const groupOf = (row, place = undefined) => ({
  row: { stack: "dev", name: "web", stored: 2, live: 12, atRisk: 10, risk: "armed", unit: "tasks", ...row },
  place,
});
const auditOf = (...groups) => ({ stacks: 1, groups, unreadable: [] });

describe("a row of the audit's table", () => {
  it("tells a scalable target from its service of the same name", () => {
    const cellOf = (type) => cellsOf({ stack: "dev", name: "api", type })[1];
    assert.deepEqual(["aws:ecs/service:Service", "aws:appautoscaling/target:Target"].map(cellOf), [
      "api",
      "api (scalable target)",
    ]);
  });
});

describe("the audit's total", () => {
  const locator = { service: "ecs", clusterName: "main", serviceName: "web" };
  const here = { account: "111111111111", region: "us-east-1" };
  const service = groupOf({}, { ...here, locator });
  const target = (place, serviceName = "web") =>
    groupOf({ atRisk: 4 }, { ...place, locator: { ...locator, serviceName, withTarget: true } });
  const others = {
    "its own target": [target(here), 10],
    "its target without an ARN": [target({}), 10],
    "another service's target": [target(here, "api"), 14],
    "a namesake's target in another account": [target({ ...here, account: "222222222222" }), 14],
    "a namesake in another region": [groupOf({}, { ...here, region: "eu-west-1", locator }), 20],
  };
  for (const [title, [other, tasks]] of Object.entries(others)) {
    it(`of a service and ${title} is ${tasks} tasks`, () =>
      assert.match(totalOf(auditOf(other, service)), new RegExp(`^Total: ${tasks} tasks at risk in 2 `)));
  }
});

describe("the audit's table", () => {
  const stack = "organization/infrastructure/production-eu";
  const name = "general_purpose.workers-arm64";
  const table = (width) => asTable(auditOf(groupOf({ stack, name, excepted: true })), width).split("\n\n")[0];

  it("breaks a name only between its words, at any width that holds the longest ones", () => {
    for (let width = 66; width <= 130; width++) {
      const text = table(width);
      for (const line of text.split("\n")) assert.ok(line.length <= width, line);
      for (const word of `${stack} ${name}`.split(/[\W_]/)) assert.ok(text.includes(word), `${word} in\n${text}`);
    }
  });

  it("loses no letter in a narrower one", () => {
    const [, ...lines] = table(58).split("\n");
    assert.equal(lines.map((line) => line.split(" ")[0]).join(""), stack);
  });
});

describe("a pattern of --except", () => {
  const group = {
    name: "nodes",
    logicalId: "Pool",
    urn: "urn:pulumi:prod::shop::aws:cloudformation/stack:Stack::nodes",
  };
  const inCloud = { organization: "acme", project: "shop", stack: "prod" };
  const matches = (pattern, stack = inCloud) => createPatterns([pattern]).matchGroup(group, stack);

  for (const pattern of ["nodes", "nodes/Pool", group.urn, "prod", "shop/prod", "acme/prod", "acme/*/prod", "shop/*"]) {
    it(`${pattern} matches`, () => assert.ok(matches(pattern)));
  }
  for (const pattern of ["node", "nodes/Other", "shop", "*sho*", "blog/prod", "other/shop/prod", "a/acme/shop/prod"]) {
    it(`${pattern} does not match`, () => assert.ok(!matches(pattern)));
  }
  it("matches a file's stack in any organization, but in no other project", () => {
    const inFile = { project: "shop", stack: "prod" };
    assert.deepEqual([matches("acme/shop/prod", inFile), matches("blog/prod", inFile)], [true, false]);
  });
});
