// Makes each input secret in turn, in the program, in the state or in both. The groups get random edits that the pack, the
// transform and the audit have something to say about, and all that those print or write is searched.
import * as aws from "@pulumi/aws";
import { secret } from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { awsError } from "../../support/aws";
import { AUTOMATED, useBed } from "../../support/bed";
import { STACK, template } from "../../support/eks-fixtures";
import { asg, nodeGroup, resource, service } from "../../support/programs";
import { createDice } from "../../support/transform/random-histories";

const SEED = Number(process.env.SECRETS_SEED ?? 1);
const LIVE = 2777;

/** Any size of a group, and any figure that follows from one, has four digits or more. */
const ANY_SIZE = /(?<![\w.:-])\d{4,7}(?![\w-])|about an eighth/;
const ANY_TEXT = /SECRET|987654321098|m5\.4xlarge|vcpu/;

const SIZE_PATHS = { ng: "scalingConfig.desiredSize", asg: "desiredCapacity", service: "desiredCount" };

const EDITS = {
  none: {},
  "lower size": { desired: 1001 },
  "higher size": { desired: 1600 },
  "higher max": { max: 4500 },
  "max below live": { max: 1800 },
  "min above size": { min: 1500 },
  replace: { generation: 1 },
  "replace safely": { generation: 1, desired: 3888 },
  rename: { suffix: "-renamed" },
  remove: { isRemoved: true },
};

/** No two groups are twins, which an update would speak of before it has seen their secrets. `value` marks an input's value as a secret, if that input is the one under test. */
function declare(group, value) {
  const { kind, id, suffix = "", min = 1000, max = 4000, desired = 1002, generation = 0, naming } = group;
  const name = id + suffix;
  const sizes = { min: value("min", min), max: value("max", max), desired: value("desired", desired) };
  const ownName = (key) => ({ [key]: value("text", `SECRET-${id}`) });
  const assumeRoles = [{ roleArn: value("text", "arn:aws:iam::987654321098:role/SECRET-role") }];
  const provider = group.hasRole ? new aws.Provider(id, { region: "us-east-1", assumeRoles }) : undefined;
  const opts = { provider, ignoreChanges: group.ignoresSize ? [SIZE_PATHS[kind]] : [] };
  if (group.isRemoved) return undefined;

  switch (kind) {
    case "ng": {
      const instanceTypes = [generation ? "m5.large" : value("text", "m5.4xlarge")];
      const names = { ...ownName(naming ? "nodeGroupName" : "nodeGroupNamePrefix"), ...ownName("clusterName") };
      return nodeGroup(name, { ...sizes, ...names, instanceTypes, labels: { id } }, opts);
    }
    case "asg": {
      const tags = [{ key: value("text", "k8s.io/cluster-autoscaler/SECRET"), value: "1", propagateAtLaunch: true }];
      const hook = { name: `${id}-${generation}`, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" };
      const props = { tags, initialLifecycleHooks: [hook], desiredCapacityType: value("text", "vcpu") };
      return asg(name, { ...sizes, ...ownName(naming ? "name" : "namePrefix"), ...props }, opts);
    }
    case "service": {
      const props = { launchType: generation ? "FARGATE" : "EC2", waitForSteadyState: true, ...ownName("cluster") };
      return service(name, { count: sizes.desired, ...(naming && ownName("name")), ...props }, opts);
    }
    case "template":
      return resource(STACK, name, {
        templateBody: value("desired", template({ max, desired, image: id })),
      });
  }
}

const CASES = [
  { input: "min", kinds: ["ng", "asg"], leak: ANY_SIZE, inHandover: /\b(1000|1500|2777)\b/ },
  { input: "max", kinds: ["ng", "asg"], leak: ANY_SIZE, inHandover: /\b(4000|4500|1800|2777)\b/ },
  {
    input: "desired",
    kinds: ["ng", "asg", "service", "template"],
    leak: ANY_SIZE,
    inHandover: /\b(100[12]|1600|3888|2777)\b/,
  },
  { input: "text", kinds: ["ng", "asg", "service"], leak: ANY_TEXT, inHandover: ANY_TEXT },
];

for (const [index, { input, kinds, leak, inHandover }] of CASES.entries()) {
  describe(`groups with a secret ${input}, seed ${SEED}`, () => {
    const bed = useBed();
    const dice = createDice(SEED * 10 + index);
    const groups = kinds.flatMap((kind) =>
      Object.entries(EDITS).map(([title, edit]) => {
        // A group that is removed or renamed is on one side only.
        const where = edit.isRemoved || edit.suffix ? "both" : dice.pick(["program", "state", "both"]);
        // In the place of an ignored size, the engine shows a policy the stored one, with no sign of a secret.
        const ignoresSize = dice.oneIn(2) && !(input === "desired" && where === "program");
        const id = `${kind}-${title.replaceAll(" ", "-")}`;
        const hasRole = input === "text" && title === "none";
        return { kind, edit, id, where, ignoresSize, hasRole, naming: dice.oneIn(2) };
      }),
    );

    function program(side, { isEdited = side === "program", usesTransform = false } = {}) {
      return () => {
        if (usesTransform) keepLiveSize();
        for (const group of groups) {
          const isSecret = (name) => name === input && [side, "both"].includes(group.where);
          const value = (name, plain) => (isSecret(name) ? secret(plain) : plain);
          declare({ ...group, ...(isEdited && group.edit) }, value);
        }
      };
    }

    const config = { all: "advisory" };
    const env = { CAPACITY_GUARD_REPORT: "report.json", GITHUB_STEP_SUMMARY: `${bed.dir}/summary.md` };
    const flags = ["--continue-on-error"];
    const ownLines = ({ events }) =>
      events.map((event) => event.diagnosticEvent?.message ?? "").filter((line) => line.includes("capacity-guard: "));

    function assertNoLeak(texts, pattern = leak) {
      assert.ok(texts.length > 0, "there is something to search");
      for (const text of texts) assert.doesNotMatch(text, pattern);
    }

    function assertNoLeakByPack(run) {
      const files = [bed.read("report.json"), bed.read("summary.md")];
      assertNoLeak(run.findings.map(({ message }) => message));
      assertNoLeak([...ownLines(run), ...files]);
      assert.match(files[0], /\[secret\]/);
    }

    let restore;
    before(async () => {
      await bed.deploy(program("state", { usesTransform: true }));
      for (const { id } of groups) bed.aws.scale(id, LIVE);
      restore = bed.snapshot();
    });
    beforeEach(() => {
      restore();
      bed.aws.fault = ({ action }) => action === "AssumeRole" && awsError(403, "AccessDenied");
    });

    it("give nothing away in a preview, or in the file that it hands over", async () => {
      assertNoLeakByPack(await bed.preview(program("program"), { config, env, flags: AUTOMATED }));
      const { entries } = JSON.parse(bed.handedOver());
      assertNoLeak(
        Object.values(entries).map((note) => JSON.stringify(note)),
        inHandover,
      );
    });

    it("give nothing away through the transform", async () => {
      const run = await bed.up(program("program", { usesTransform: true }), { pack: null, flags });
      assertNoLeak(ownLines(run));
    });

    it("give nothing away in an update without a preview", async () => {
      assertNoLeakByPack(await bed.up(program("program"), { config, env, flags }));
    });

    it("give nothing away in the audit", async () => {
      const rows = JSON.parse((await bed.audit(["--json"])).stdout).groups;
      const hidden = rows.filter(({ name }) => groups.find(({ id }) => id === name).where !== "program");
      assertNoLeak(hidden.map((row) => JSON.stringify(row)));
    });
  });
}
