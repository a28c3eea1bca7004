// Each policy's page shows a program and its output. This runs those programs, in one stack.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { POLICY_NAMES } from "../../core/model/waivers";
import { useBed } from "../support/bed";
import { blockIn, sectionsOf } from "../support/pages";
import { nodeGroupDefaults } from "../support/programs";

/** What each page tells of the time before its example: the text to put back, and the live size. */
const HISTORIES = {
  "no-shrink-below-live": { was: ["maxSize: 50", "maxSize: 30"], live: ["workers", 26] },
  "no-live-group-removal": { was: ['"batch"', '"spot"'], live: ["spot", 26] },
  "no-service-shrink-below-live": { was: ["cluster:", "desiredCount: 2, cluster:"], live: ["api", 10] },
  "subnet-keeps-kubernetes-tags": { was: ["Name:", '"kubernetes.io/role/elb": "1", Name:'] },
  "schedule-states-every-size": { was: [/[^]*/, ""] },
};

const exampleOf = (policy) => sectionsOf(`${policy}.md`).get("example");
const execute = (code) => new Function("aws", "args", code)(aws, nodeGroupDefaults);
/** A waiver's last day moves with the clock, and an automatic name is random. */
const steady = (text) => text.trim().replace(/\d{4}-\d\d-\d\d|-[0-9a-f]{7}\b/g, "*");

describe("the example on the page of", () => {
  const bed = useBed();
  let run;

  before(async () => {
    const programs = POLICY_NAMES.map((policy) => ({ code: blockIn(exampleOf(policy), "ts"), ...HISTORIES[policy] }));
    await bed.deploy(() => programs.forEach(({ code, was }) => execute(was ? code.replace(...was) : code)));
    for (const { live } of programs) if (live) bed.aws.scale(...live);
    run = await bed.preview(() => programs.forEach(({ code }) => execute(code)));
  });

  for (const policy of POLICY_NAMES) {
    it(`${policy} gives the output that is shown there`, () => {
      // Pulumi puts the policy's description above each message.
      const messages = run.findings.filter((it) => it.policy === policy).map((it) => it.message.replace(/^.*\n/, ""));
      assert.deepEqual(messages.map(steady), [steady(blockIn(exampleOf(policy), "text"))]);
    });
  }
});
