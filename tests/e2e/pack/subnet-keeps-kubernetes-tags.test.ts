import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { later, under } from "../../support/programs";

const POLICY = "subnet-keeps-kubernetes-tags";
const ROLE = "kubernetes.io/role/elb";
const CLUSTER = "kubernetes.io/cluster/main";

describe(POLICY, () => {
  const bed = useBed();
  const added = { [ROLE]: "1", [CLUSTER]: "shared", owner: "script" };
  const program = (edited) => () => {
    const subnet = (name, tags, opts = {}) =>
      new aws.ec2.Subnet(name, { vpcId: "vpc", tags: { Name: name, ...(edited && tags) } }, opts);
    const provider = (name, settings) => ({ provider: new aws.Provider(name, edited ? settings : {}) });
    subnet("dropped", {});
    subnet("in-awsx", {}, under("awsx:ec2:Vpc", "main"));
    subnet("half", { [ROLE]: "1" });
    subnet("declared", { [ROLE]: "1", [CLUSTER]: later("shared") });
    subnet("ignores-all", {}, { ignoreChanges: ["tags"] });
    subnet("ignores-each", {}, { ignoreChanges: [`tags["${ROLE}"]`, `tags["${CLUSTER}"]`] });
    subnet("by-prefix", {}, provider("prefix", { ignoreTags: { keyPrefixes: ["kubernetes.io/"] } }));
    subnet(
      "by-key",
      {},
      provider("key", { ignoreTags: { keys: [ROLE] }, defaultTags: { tags: { [CLUSTER]: "shared" } } }),
    );
    new aws.ec2.Subnet("unknown", { vpcId: "vpc", tags: later({}) });
    if (edited) subnet("new", {});
  };
  let run;

  before(async () => {
    await bed.deploy(program(false));
    bed.aws.resources.forEach(({ props }) => Object.assign(props.tags, added));
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview"]));
    run = succeeded(await bed.preview(program(true)));
  });

  it("names the Kubernetes tags that the plan drops, and is cleared by each fix", () => {
    assert.deepEqual(run.flagged(POLICY), ["dropped", "half", "in-awsx"]);
    assert.match(
      run.about("half", POLICY),
      /would lose the tag "kubernetes.io\/cluster\/main"\.\n[^]*ignoreTags[^]*ignoreChanges/,
    );
    assert.match(
      run.about("in-awsx", POLICY),
      /Fix: add "kubernetes.io\/" to the aws provider's ignoreTags.keyPrefixes\.\n/,
    );
    assert.doesNotMatch(run.about("dropped", POLICY), /owner/);
  });

  it("defers unknown tags, and makes no AWS call", () => {
    assert.match(run.warnings.join(), /"unknown" .*deferred/);
    assert.deepEqual(bed.aws.calls, []);
  });
});
