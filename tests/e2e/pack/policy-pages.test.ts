// Each policy's page shows a program and its output. This runs those programs, in one stack.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { POLICY_NAMES } from "../../../core/model/policy-names";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { blockIn, sectionsOf } from "../../support/pages";
import { asgDefaults, nodeGroupDefaults } from "../../support/programs";
import { isReleasedProvider } from "../../support/tools";

/** What each page tells of the time before its example: the text to put back, and the live size. */
const HISTORIES = {
  "no-capacity-dip": { was: ['version: "2"', 'version: "1"'], live: ["fleet", 40] },
  "no-shrink-below-live": { was: ["maxSize: 50", "maxSize: 30"], live: ["workers", 26] },
  "no-live-group-removal": { was: ['"batch"', '"spot"'], live: ["spot", 26] },
  "no-service-shrink-below-live": { was: ["cluster:", "desiredCount: 2, cluster:"], live: ["api", 10] },
  "subnet-keeps-kubernetes-tags": { was: ["Name:", '"kubernetes.io/role/elb": "1", Name:'] },
  "schedule-states-every-size": { was: [/[^]*/, ""] },
};

const exampleOf = (policy) => sectionsOf(`${policy}.md`).get("example");
/** Each type takes from these what it requires. */
const args = {
  ...nodeGroupDefaults,
  ...asgDefaults,
  vpcId: "vpc-1",
  ...(isReleasedProvider && { cidrBlock: "10.0.1.0/24" }),
};
const execute = (code) => new Function("aws", "args", code)(aws, args);
/** A waiver's last day moves with the clock, and an automatic name is random. */
const steady = (text) => text.trim().replace(/\d{4}-\d\d-\d\d|-[0-9a-f]{7}\b/g, "*");

describe("the example on the page of", () => {
  const bed = useBed();
  const programs = POLICY_NAMES.map((policy) => ({
    policy,
    code: blockIn(exampleOf(policy), "ts"),
    ...HISTORIES[policy],
  }));
  let run;

  before(async () => {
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

  it("a policy about sizes passes with the transform, which keeps them; any other still finds its fault", async () => {
    const beyondTransform = [
      "no-capacity-dip",
      "no-live-group-removal",
      "schedule-states-every-size",
      "subnet-keeps-kubernetes-tags",
    ];
    const withTransform = (codeOf) => () => {
      keepLiveSize();
      for (const program of programs) execute(codeOf(program));
    };
    const preview = await bed.preview(withTransform(({ code }) => code));
    assert.deepEqual(preview.findings.map(({ policy }) => policy).sort(), beyondTransform);

    const takenBack = ({ policy, code, was }) => (beyondTransform.includes(policy) ? code.replace(...was) : code);
    succeeded(await bed.previewAndUp(withTransform(takenBack), { config: { all: "mandatory" } }));
    assert.deepEqual(
      [bed.aws.of("workers").max, bed.aws.lowest.get("workers"), bed.aws.lowest.get("api")],
      [50, 26, 10],
    );
  });
});
