// A deliberate scale-down takes two runs: the block, and the update. Each way is taken just as the message prints it.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { exec, succeeded, useBed } from "../../support/bed";
import { STACK, template } from "../../support/eks-fixtures";
import { ignoreSize, nodeGroup, POLICY, resource } from "../../support/programs";

const ODD = "it's $(touch pwned) <{%x%}>";
const pasted = (message) => JSON.parse(message.split("\n").at(-1));

describe("scaling down on purpose", () => {
  const bed = useBed();
  const twoGroups = (image) =>
    template({ image }).replace(
      / {8}NodeGroup:\n {10}Type[^]*(?= {6}Outputs)/,
      (group) => group + group.replace("NodeGroup", "Other"),
    );
  const program = (by) => () => {
    const provider = new aws.Provider("team", { region: "eu-west-1", profile: "team" });
    nodeGroup("low-max", { max: by.command ? 5 : 40 }, { ...ignoreSize, provider });
    nodeGroup("odd", { nodeGroupName: ODD, max: by.command ? 5 : 40 }, { ...ignoreSize, provider });
    nodeGroup("waived", by.waiver ? { max: 40, desired: 5 } : { max: 40 }, by.waiver ? {} : ignoreSize);
    nodeGroup("refused", { max: 40, min: by.refusal ? 3 : 1 }, ignoreSize);
    resource(STACK, "stack", { templateBody: twoGroups(by.template ? "two" : "one") });
  };
  const configure = (waivers, key = "capacity-guard:waivers") =>
    bed.write(
      "Pulumi.dev.yaml",
      `${bed.read("Pulumi.dev.yaml").split("config:")[0]}config:\n  ${key}: ${JSON.stringify(waivers)}\n`,
    );
  let blocked, waiver;

  before(async () => {
    bed.write(".aws/credentials", "[team]\naws_access_key_id = AKIDDEFAULT\naws_secret_access_key = SECRET\n");
    await bed.deploy(program({}));
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 19));
    blocked = await bed.preview(program({ command: true, waiver: true, refusal: true, template: true }));
    waiver = pasted(blocked.about("waived"));
  });

  it("offers a waiver for one group from its present size, and none for what AWS will refuse", () => {
    assert.deepEqual([waiver.from, waiver.allowDownTo, waiver.reason], [24, 5, ""]);
    const inTemplate = blocked.findings
      .filter(({ name }) => name === "stack")
      .map(({ message }) => pasted(message).logicalId);
    assert.deepEqual(inTemplate.sort(), ["NodeGroup", "Other"]);
    assert.match(blocked.about("refused"), /AWS would refuse/);
    assert.doesNotMatch(blocked.about("refused"), /If this is intended/);
  });

  it("holds a waiver back that has no reason, another case, another group, or a group that has grown", async () => {
    const forStack = pasted(blocked.findings.find(({ message }) => message.includes('"Other" in')).message);
    const why = { reason: "quiet season" };
    configure([waiver, { ...waiver, ...why, resource: "Waived" }, { ...waiver, ...why }, { ...forStack, ...why }]);
    bed.write("Pulumi.dev.yaml", `${bed.read("Pulumi.dev.yaml")}  capacity_guard:waivers: []\n`);
    bed.aws.scale("waived", 28);
    const run = await bed.preview(program({ waiver: true, template: true }));
    bed.aws.scale("waived", 19);
    assert.match(run.output, /waivers\[0\].reason is "". Allowed: text that says why/);
    assert.match(
      run.about("waived"),
      /from 28 nodes to 5[^]*"Waived", and names are case-sensitive[^]*at most 24, and the live size is larger/,
    );
    assert.match(run.about("waived"), /has "capacity_guard:waivers", which is not read/);
    assert.match(run.about("stack"), /^(?![^]*"Other" in)[^]*"NodeGroup" in/);
  });

  it("goes through in one more run, by the printed command or by the one waiver", async () => {
    const stub = bed.write("bin/aws", '#!/bin/sh\nprintf "%s\\n" "$@"\n', 0o755);
    const words = async (name) => {
      const [, command] = /If 5 is meant, run `(.*)`, and run with --refresh/.exec(blocked.about(name));
      const { stdout } = succeeded(
        await exec("/bin/sh", ["-c", command], { cwd: bed.dir, env: { PATH: stub.slice(0, -4) } }),
      );
      return stdout.trim().split("\n");
    };
    const place = ["--region", "eu-west-1", "--profile", "team"];
    const name = bed.aws.of("low-max").tags["eks:nodegroup-name"];
    assert.deepEqual(await words("low-max"), [
      ...["eks", "update-nodegroup-config", "--cluster-name", "main", "--nodegroup-name", name],
      ...["--scaling-config", "desiredSize=5", ...place],
    ]);
    assert.deepEqual(await words("odd"), [
      ...["eks", "update-nodegroup-config", "--cluster-name", "main", "--nodegroup-name", ODD],
      ...["--scaling-config", "desiredSize=5", ...place],
    ]);
    ["low-max", "odd"].forEach((owner) => bed.aws.resize(bed.aws.of(owner), { desired: 5 }));

    configure([{ ...waiver, reason: "quiet season" }]);
    succeeded(
      await bed.previewAndUp(program({ command: true, waiver: true }), {
        flags: ["--refresh"],
        config: { [POLICY]: "mandatory" },
      }),
    );
    assert.deepEqual(
      ["low-max", "odd", "waived"].map((owner) => bed.aws.size(owner)),
      [5, 5, 5],
    );
  });
});
