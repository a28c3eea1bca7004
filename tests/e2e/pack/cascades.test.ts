// Node groups whose clusterName depends on a resource that is replaced. Each could be replaced safely by itself.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { join } from "node:path";
import { ONE_CHECKPOINT, succeeded, useBed } from "../../support/bed";
import { cluster, nativeNodeGroup, nodeGroup, only, POLICY, resource } from "../../support/programs";

const bucket = (isNamed) => (name, isEdited) =>
  resource("aws:s3/bucket:Bucket", `${name}-source`, {
    bucket: isNamed ? `${name}-logs` : undefined,
    objectLockEnabled: isEdited,
  });
const subnet = (name, isEdited) => resource("aws:ec2/subnet:Subnet", `${name}-source`, { vpcId: `vpc-${isEdited}` });
const configMap = (name, isEdited) =>
  new pulumi.CustomResource(
    "kubernetes:core/v1:ConfigMap",
    `${name}-source`,
    { metadata: { namespace: "kube-system", name: "aws-auth" }, data: { mapRoles: `${isEdited}` } },
    { version: "4.0.0" },
  );
const namedCluster = (name, isEdited) => cluster(`${name}-source`, { name, roleArn: `${isEdited}` });

const prefixed = (name) => ({ nodeGroupNamePrefix: name });
const named = (name) => ({ nodeGroupName: name });
const createsFirst = { deleteBeforeReplace: false };

/** `output` is what the group waits for: a preview knows a replaced resource's urn, and not its id. */
const table = {
  "prefixed-bucket": { source: bucket(true), naming: prefixed, output: "urn" },
  "prefixed-bucket-id": { source: bucket(true), naming: prefixed, output: "id" },
  "named-bucket": { source: bucket(true), naming: named, opts: createsFirst, output: "id" },
  "prefixed-map": { source: configMap, naming: prefixed, output: "urn" },
  "prefixed-map-id": { source: configMap, naming: prefixed, output: "id" },
  "named-map": { source: configMap, naming: named, output: "urn" },
  "automatic-map": { source: configMap, output: "urn" },
  "native-cluster": {
    source: namedCluster,
    make: nativeNodeGroup,
    naming: (name) => ({ nodegroupName: name }),
    output: "urn",
  },
  "prefixed-subnet": { source: subnet, naming: prefixed, output: "id", keeps: true },
  "named-subnet": { source: subnet, naming: named, output: "urn", keeps: true },
  "prefixed-automatic-bucket": { source: bucket(false), naming: prefixed, output: "id", keeps: true },
  "new-type-beside-a-map": {
    source: (name) => configMap(name, false),
    naming: prefixed,
    output: "urn",
    edit: { instanceTypes: ["m5.large"] },
    keeps: true,
  },
};

describe("a node group whose clusterName depends on a resource that is replaced", () => {
  const bed = useBed();
  const names = Object.keys(table);
  const config = only(POLICY);
  const program =
    ({ isEdited = false, isDetached = false } = {}) =>
    () => {
      for (const [name, { source, naming, opts, output, edit, make = nodeGroup }] of Object.entries(table)) {
        const dependency = source(name, isEdited);
        const clusterName = isDetached ? "main" : dependency[output].apply(() => "main");
        const props = { desired: 12, clusterName, ...naming?.(name), ...(isEdited && edit) };
        make(name, props, { ...opts, dependsOn: dependency });
      }
    };
  const grow = () => names.forEach((name) => bed.aws.scale(name, 12));
  let preview, restore, lowest;

  before(async () => {
    bed.installPlugin("resource-kubernetes", "4.0.0", join(__dirname, "../../support/plugins/kubernetes.cjs"));
    await bed.deploy(program());
    grow();
    restore = bed.snapshot();
    preview = await bed.preview(program({ isEdited: true }), { config });
    await bed.deploy(program({ isEdited: true }));
    lowest = new Map(bed.aws.lowest);
  });

  for (const [name, { keeps }] of Object.entries(table)) {
    it(`${name} ${keeps ? "keeps its nodes, and passes" : "is deleted first, and is blocked"}`, () => {
      assert.equal(lowest.get(name), keeps ? 12 : 0);
      const blocked = `from 12 nodes to 0\\.\\nIts clusterName depends on "${name}-source"[^]*Fix: hold this edit back`;
      assert.match(preview.about(name), keeps ? /^$/ : new RegExp(blocked));
    });
  }

  it("keeps its nodes once the fix is followed", async () => {
    restore();
    grow();
    const options = { config, env: ONE_CHECKPOINT };
    succeeded(await bed.up(program({ isDetached: true }), options));
    succeeded(await bed.previewAndUp(program({ isDetached: true, isEdited: true }), options));
    assert.deepEqual([...new Set(bed.aws.lowest.values())], [12]);
  });
});
