// Takes each way in docs/runbooks.md, from the message that links to it.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { awsError } from "../../support/aws";
import { Bed, succeeded } from "../../support/bed";
import { obey } from "../../support/commands";
import { blockIn, sectionsOf } from "../../support/pages";
import { asg, ignoreSize, nodeGroup } from "../../support/programs";
import { cliIsAtLeast } from "../../support/tools";

const sections = sectionsOf("runbooks.md");
const block = (runbook) => blockIn(sections.get(runbook));
const config = { all: "mandatory" };
const refresh = { config, flags: ["--refresh"] };

describe("the runbook to", () => {
  let bed;
  beforeEach(async () => (bed = await new Bed().start()));
  afterEach(() => bed.stop());

  async function grown(program, name = "workers") {
    await bed.deploy(program);
    bed.aws.scale(name, 18);
  }

  /** The message of a blocked preview that links to a runbook, or to the fix on a policy's page. */
  async function blocked(program, name, options = { config }) {
    const run = await bed.preview(program, options);
    const link = sections.has(name) ? `runbooks.md#${name}` : `${name}.md#how-to-fix`;
    assert.notEqual(run.code, 0);
    const finding = run.findings.find(({ message }) => message.includes(` See docs/${link},`));
    assert.ok(finding, run.output);
    return finding.message;
  }

  const configure = (yaml) => bed.write("Pulumi.dev.yaml", bed.read("Pulumi.dev.yaml") + yaml);
  const paste = (message) =>
    configure(
      `config:\n  capacity-guard:waivers:\n    - ${message.split("\n").at(-1).replace('"reason":""', '"reason":"checked"')}\n`,
    );

  it("scale down on purpose, by the command or by the waiver that is offered", async () => {
    const program = (max) => () => {
      keepLiveSize({ except: ["ignoring"] });
      nodeGroup("workers", { max });
      nodeGroup("ignoring", { max }, ignoreSize);
    };
    await grown(program(20));
    bed.aws.scale("ignoring", 18);
    const run = await bed.preview(program(5), { config });
    for (const name of ["workers", "ignoring"]) assert.match(run.about(name), /runbooks.md#scale-down-on-purpose/);
    paste(run.about("workers"));
    obey(bed.aws, "ignoring", run.about("ignoring"));
    succeeded(await bed.previewAndUp(program(5), refresh));
    assert.deepEqual([bed.aws.lowest.get("workers"), bed.aws.lowest.get("ignoring")], [5, 5]);
  });

  it("change the instance type, in any language and under an explicit name", async () => {
    const program =
      (props, name = "a", desired = 2) =>
      () => {
        nodeGroup("workers", { ...props, desired }, ignoreSize);
        nodeGroup(
          "named",
          { ...props, desired, nodeGroupName: name },
          { ...ignoreSize, deleteBeforeReplace: name === "a" ? undefined : false },
        );
      };
    const large = { instanceTypes: ["m5.large"] };
    await grown(program({}));
    bed.aws.scale("named", 18);
    const { name } = bed.aws.of("workers");
    await blocked(program(large), "change-the-instance-type");
    succeeded(await bed.previewAndUp(program(large, "b", 20), cliIsAtLeast(249) ? { config } : refresh));
    assert.notEqual(bed.aws.of("workers").name, name);
    assert.deepEqual([bed.aws.lowest.get("workers"), bed.aws.lowest.get("named")], [18, 18]);
  });

  it("go from blue to green", async () => {
    const blue = () => nodeGroup("blue", { nodeGroupName: "blue" }, ignoreSize);
    const green = () => nodeGroup("green", { desired: 18 }, ignoreSize);
    await grown(blue, "blue");
    succeeded(await bed.previewAndUp(() => [blue(), green()], { config }));
    const [command] = /aws eks .*/.exec(block("bluegreen"));
    assert.ok((await blocked(green, "no-live-group-removal")).includes(command));
    obey(bed.aws, "blue", command);
    succeeded(await bed.previewAndUp(green, { config }));
    assert.deepEqual([bed.aws.size("blue"), bed.aws.size("green")], [undefined, 18]);
  });

  it("scale to zero at night", async () => {
    const program =
      (max, schedule = new Function("aws", "group", block("scale-to-zero-at-night"))) =>
      () => {
        keepLiveSize();
        schedule(aws, asg("workers", { min: 0, max }));
      };
    await grown(program(20));
    const careless = (_, { name }) =>
      new aws.autoscaling.Schedule("night", {
        autoscalingGroupName: name,
        scheduledActionName: "n",
        desiredCapacity: 0,
      });
    await blocked(program(20, careless), "schedule-states-every-size");
    for (const [size, max] of [
      [0, 30],
      [10, 40],
    ]) {
      bed.aws.scale("workers", size);
      succeeded(await bed.previewAndUp(program(max), refresh));
      assert.deepEqual([bed.aws.size("workers"), bed.aws.of("workers").max], [size, max]);
    }
  });

  it("exempt a development stack", async () => {
    await grown(() => [nodeGroup("workers"), asg("removed")]);
    const program = () => nodeGroup("workers", { max: 30 });
    assert.doesNotMatch(await blocked(program, "nodegroup-ignores-desired-size"), /exempt-a-development/);
    configure(block("exempt-a-development-stack"));
    const { warnings } = succeeded(await bed.previewAndUp(program, { config }));
    assert.match(warnings.join(), /no-shrink-below-live is waived/);
    assert.deepEqual([bed.aws.size("workers"), bed.aws.size("removed")], [2, undefined]);
  });

  it("exempt every pull-request stack, and no other", async () => {
    const program = (desired) => () => asg("workers", { desired });
    bed.write("Pulumi.yaml", bed.read("Pulumi.yaml") + block("exempt-every-pull-request-stack"));
    await bed.deploy(program(9));
    assert.notEqual((await bed.preview(program(1))).code, 0);

    succeeded(await bed.pulumi(["stack", "init", "pr-12"]));
    await bed.deploy(program(9));
    assert.match(succeeded(await bed.preview(program(1))).warnings.join(), /reason "Pull-request stack"/);
    const own = JSON.stringify({ policy: "no-capacity-dip", resource: "other", reason: "its own" });
    succeeded(await bed.pulumi(["config", "set", "--path", "--plaintext", "capacity-guard:waivers[0]", own]));
    assert.notEqual((await bed.preview(program(1))).code, 0);
  });

  it("deploy while AWS cannot be read", async () => {
    const program = (props) => () => nodeGroup("workers", props, ignoreSize);
    await grown(program({}));
    bed.aws.fault = () => awsError(403, "AccessDenied");
    succeeded(await bed.preview(program({ labels: { a: "b" } }), { config }));
    const message = await blocked(program({ max: 30 }), "deploy-while-aws-cannot-be-read", refresh);
    assert.match(message, /sends a desired size of 18/);
    paste(message);
    assert.notEqual((await bed.preview(program({ max: 30 }), { config })).code, 0);
    succeeded(await bed.previewAndUp(program({ max: 30 }), refresh));
    assert.deepEqual([bed.aws.lowest.get("workers"), bed.aws.of("workers").max], [18, 30]);
  });
});
