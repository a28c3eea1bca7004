// moto is an implementation of AWS that this project did not write, so it checks the code that reads AWS.
import { AutoScaling } from "@aws-sdk/client-auto-scaling";
import { EKS } from "@aws-sdk/client-eks";
import { STS } from "@aws-sdk/client-sts";
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { cloudFormationStack } from "../../../core/kinds/cloudformation";
import { useBed } from "../../support/bed";
import { startMoto } from "../../support/moto/server";
import { asg, nodeGroup, only, POLICY } from "../../support/programs";
import { ASG_TYPE } from "../../support/templates";
import { motoServer } from "../../support/tools";

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
const role = (account) => `arn:aws:iam::${account}:role/deploy`;
const [FIRST, SECOND, THIRD] = ["123456789012", "222222222222", "333333333333"];

describe("against moto", () => {
  const bed = useBed();
  let moto, endpoint;

  before(async function () {
    this.timeout(900_000);
    try {
      motoServer();
    } catch (error) {
      if (process.env.CI) throw error;
      console.error(`\n*** SKIPPING THE moto SUITE ***\n${error.message}\n`);
      this.skip();
    }
    moto = await startMoto(bed.env);
    endpoint = moto.url;
  });
  after(() => moto?.stop());

  const client = (credentials = { accessKeyId: "test", secretAccessKey: "test" }) => ({
    endpoint,
    region: "us-east-1",
    credentials,
  });

  async function as(account) {
    const { Credentials: c } = await new STS(client()).assumeRole({ RoleArn: role(account), RoleSessionName: "test" });
    return client({ accessKeyId: c.AccessKeyId, secretAccessKey: c.SecretAccessKey, sessionToken: c.SessionToken });
  }

  async function createGroup(config, name, DesiredCapacity, tags = {}) {
    const api = new AutoScaling(config);
    await api.createLaunchConfiguration({
      LaunchConfigurationName: name,
      ImageId: "ami-12c6146b",
      InstanceType: "t3.small",
    });
    await api.createAutoScalingGroup({
      ...{ AutoScalingGroupName: name, LaunchConfigurationName: name, AvailabilityZones: ["us-east-1a"] },
      ...{
        MinSize: 0,
        MaxSize: 20,
        DesiredCapacity,
        Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })),
      },
    });
  }

  it("reads groups by name, by tag and from EKS, through roles in three accounts", async () => {
    const program = () => {
      const through = (name, settings) => ({ provider: new aws.Provider(name, { region: "us-east-1", ...settings }) });
      const own = through("own", { allowedAccountIds: [FIRST] });
      asg("first", { name: "web" }, own);
      asg(
        "second",
        { name: "web" },
        through("one-role", { assumeRoles: [{ roleArn: role(SECOND), externalId: "id" }] }),
      );
      asg(
        "third",
        { name: "web" },
        through("chain", { assumeRoles: [{ roleArn: role(SECOND) }, { roleArn: role(THIRD) }] }),
      );
      const assumeRoleWithWebIdentity = { roleArn: role(SECOND), webIdentityToken: "token" };
      asg("by-token", { name: "api" }, through("token", { assumeRoleWithWebIdentity }));
      asg("gone", { name: "gone" }, own);
      ["tagged", "unbacked", "gone-too"].forEach((name) => nodeGroup(name, { nodeGroupName: name }, own));
    };
    bed.aws.keys.set("AKIDDEFAULT", FIRST);
    await bed.deploy(program);

    await createGroup(client(), "web", 3);
    await createGroup(await as(SECOND), "web", 4);
    await createGroup(await as(THIRD), "web", 5);
    await createGroup(await as(SECOND), "api", 6);
    await createGroup(client(), "backing", 7, { "eks:cluster-name": "main", "eks:nodegroup-name": "tagged" });
    await createGroup(client(), "sibling", 9, { "eks:cluster-name": "other", "eks:nodegroup-name": "tagged" });
    const eks = new EKS(client());
    await eks.createCluster({ name: "main", roleArn: role(FIRST), resourcesVpcConfig: {} });
    const scalingConfig = { minSize: 1, maxSize: 20, desiredSize: 8 };
    await eks.createNodegroup({
      clusterName: "main",
      nodegroupName: "unbacked",
      nodeRole: role(FIRST),
      subnets: ["s"],
      scalingConfig,
    });

    const run = await bed.preview(program, { config: only(POLICY), env: { AWS_ENDPOINT_URL: endpoint } });
    const sizes = Object.fromEntries(
      run.findings.map(({ name, message }) => [name, /runs (\d+) nodes/.exec(message)?.[1] ?? message]),
    );
    assert.deepEqual(sizes, { first: "3", second: "4", third: "5", "by-token": "6", tagged: "7", unbacked: "8" });
  });

  it("works out the same sizes from a template as moto's CloudFormation", async () => {
    const sizes = [
      { Ref: "Small" },
      { "Fn::Sub": "1${Small}" },
      { "Fn::Join": ["", ["1", { Ref: "Big" }]] },
      { "Fn::FindInMap": ["Tiers", { Ref: "Tier" }, "top"] },
      { "Fn::FindInMap": ["Tiers", { Ref: "AWS::Region" }, "top"] },
      ...["Yes", "No", "And", "Or"].map((name) => ({ "Fn::If": [name, "6", "7"] })),
    ];
    const group = (DesiredCapacity, Condition = "Yes") => ({
      ...{ Type: ASG_TYPE, Condition },
      Properties: {
        MinSize: "0",
        MaxSize: "30",
        DesiredCapacity,
        LaunchConfigurationName: { Ref: "Boot" },
        AvailabilityZones: ["us-east-1a"],
      },
    });
    const both = [{ Condition: "Yes" }, { Condition: "No" }];
    const templateBody = JSON.stringify({
      Parameters: {
        Small: { Type: "String", Default: "2" },
        Big: { Type: "String", Default: "3" },
        Tier: { Type: "String", Default: "a" },
      },
      Mappings: { Tiers: { a: { top: "4" }, "us-east-1": { top: "5" } } },
      Conditions: {
        Yes: { "Fn::Equals": [{ Ref: "Big" }, "9"] },
        No: { "Fn::Not": [{ Condition: "Yes" }] },
        And: { "Fn::And": both },
        Or: { "Fn::Or": both },
      },
      Resources: {
        Boot: {
          Type: "AWS::AutoScaling::LaunchConfiguration",
          Properties: { ImageId: "ami-12c6146b", InstanceType: "t3.small" },
        },
        ...Object.fromEntries(sizes.map((size, i) => [`G${i}`, group(size)])),
        Off: group("1", "No"),
      },
    });
    const parameter = { "Parameters.member.1.ParameterKey": "Big", "Parameters.member.1.ParameterValue": "9" };
    const created = await fetch(endpoint, {
      method: "POST",
      headers: { authorization: "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/cloudformation/aws4_request" },
      body: new URLSearchParams({ Action: "CreateStack", StackName: "made", TemplateBody: templateBody, ...parameter }),
    });
    const [, id] = /<StackId>(.*)<\/StackId>/.exec(await created.text());
    const made = (await new AutoScaling(client()).describeAutoScalingGroups()).AutoScalingGroups.flatMap((it) => {
      const [, logicalId] = /^made-(\w+)-/.exec(it.AutoScalingGroupName) ?? [];
      return logicalId ? [[logicalId, it.DesiredCapacity]] : [];
    });
    const groups = cloudFormationStack.groups({ id, templateBody, parameters: { Big: "9" } }, new Map());
    assert.equal(made.length, sizes.length);
    assert.deepEqual(groups.map((it) => [it.logicalId, it.sizes.desired]).sort(), made.sort());
  });
});
