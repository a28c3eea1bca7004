// One stack across many accounts. Each group is in its own, so only the right credentials find its size.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Aws } from "../../support/aws";
import { useBed } from "../../support/bed";
import { asg, ignoreSize, nativeNodeGroup, only, POLICY, resource } from "../../support/programs";
import { scenarios } from "../../support/scenarios";
import { startProxy } from "../../support/proxy";
import { cliIsAtLeast } from "../../support/tools";

const account = (n) => String(n).padStart(12, "2");
const role = (n) => `arn:aws:iam::${account(n)}:role/deploy`;
const keys = (n) => ({ accessKey: `AKID${n}`, secretKey: "SECRET-key", allowedAccountIds: [account(n)] });
const ini = (n) => `aws_access_key_id = AKID${n}\naws_secret_access_key = SECRET-ini\n`;

/** Passes the settings as they are: structured, where the SDK's Provider would make JSON text of them. */
class RawProvider extends pulumi.ProviderResource {}

describe("reading as the provider would", () => {
  const bed = useBed();
  const elsewhere = new Aws();
  const config = only(POLICY);
  let proxy, table, run, calls;

  const program = () => {
    for (const [name, { raw, props, envVarMappings, ...settings }] of Object.entries(table)) {
      const given = { region: "us-east-1", ...settings };
      const provider = raw ? new RawProvider("aws", name, given) : new aws.Provider(name, given, { envVarMappings });
      asg(name, props, { provider });
      if (name === "chain") asg("chain-abroad", { region: "ap-south-1" }, { provider });
    }
    asg("ambient");
  };

  before(async () => {
    await elsewhere.start();
    elsewhere.groups = bed.aws.groups;
    proxy = await startProxy(bed.aws, []);
    for (let n = 1; n < 20; n++) bed.aws.keys.set(`AKID${n}`, account(n));
    const ca = bed.write("ca.pem", proxy.cert);
    const loud = ini(16).replace(/aws_\w+/g, (key) => key.toUpperCase());
    bed.write(".aws/credentials", `[team]\n${ini(2)}[trusting]\n${ini(2)}[loud]\n${loud}[default]\n${ini(19)}`);
    const portal = (n) =>
      `[profile portal]\nsso_start_url = ${bed.aws.url}\nsso_region = us-east-1\nsso_role_name = r\nsso_account_id = ${account(n)}\n`;
    const ssoConfig = bed.write("creds/sso", portal(18));
    const token = { accessToken: "SECRET-portal", expiresAt: "2999-01-01T00:00:00Z" };
    bed.write(`.aws/sso/cache/${createHash("sha1").update(bed.aws.url).digest("hex")}.json`, token);
    bed.write(
      ".aws/config",
      `[profile chained]\nrole_arn = ${role(3)}\nsource_profile = team\n` +
        `[profile loud-role]\nrole_arn = ${role(17)}\nsource_profile = loud\n` +
        `[profile trusting]\nca_bundle = ${ca}\n${portal(19)}`,
    );
    bed.env.TEAM_KEY = "AKID3";
    bed.write("creds/empty", "");
    bed.write("creds/keys", `[own]\n${ini(4)}`);
    const printed = JSON.stringify({ Version: 1, AccessKeyId: "AKID5", SecretAccessKey: "SECRET-process" });
    bed.write("creds/config", `[profile tool]\ncredential_process = cat ${bed.write("creds/printed", printed)}\n`);
    const inAccount = (n) => ({ allowedAccountIds: [account(n)] });
    const tags = { team: "a" };
    table = {
      keys: { ...keys(1), token: "SECRET-token" },
      profile: { profile: "team", ...inAccount(2) },
      "profile-role": { profile: "chained", ...inAccount(3) },
      "credentials-files": { profile: "own", sharedCredentialsFiles: ["~/creds/keys", "creds/empty"], ...inAccount(4) },
      "config-files": { profile: "tool", sharedConfigFiles: [`${bed.dir}/creds/config`], ...inAccount(5) },
      "capital-keys": { profile: "loud", ...inAccount(16) },
      "capital-source": { profile: "loud-role", ...inAccount(17) },
      sso: { profile: "portal", sharedConfigFiles: [ssoConfig], ...inAccount(18) },
      "profile-ca": { profile: "trusting", endpoints: [{ autoscaling: proxy.tlsUrl }], ...inAccount(2) },
      "keys-and-web-token": {
        ...keys(4),
        assumeRoleWithWebIdentity: { roleArn: role(10), webIdentityToken: "unused" },
      },
      ...(cliIsAtLeast(220) && { mapped: { envVarMappings: { TEAM_KEY: "AWS_ACCESS_KEY_ID" }, ...inAccount(3) } }),
      "v6-text": { raw: true, assumeRole: JSON.stringify({ roleArn: role(6) }) },
      "v6-structured": { raw: true, assumeRole: { roleArn: role(7) }, skipMetadataApiCheck: true },
      chain: {
        assumeRoles: [
          { roleArn: role(8) },
          {
            roleArn: role(9),
            externalId: "SECRET-id",
            sessionName: "ci",
            sourceIdentity: "build",
            tags,
            transitiveTagKeys: ["team"],
          },
        ],
      },
      "web-token": { assumeRoleWithWebIdentity: { roleArn: role(10), webIdentityToken: "SECRET-jwt" } },
      "web-variable": { assumeRoleWithWebIdentity: { roleArn: role(19) } },
      "web-file": {
        assumeRoleWithWebIdentity: { roleArn: role(11), webIdentityTokenFile: bed.write("jwt", "SECRET-file\n") },
      },
      "provider-region": { region: "eu-west-1" },
      "resource-region": { region: "eu-west-1", props: { region: "eu-north-1" } },
      endpoint: { endpoints: [{ s3: "http://127.0.0.1:1" }, { autoscaling: elsewhere.url }], useFipsEndpoint: true },
      "ca-bundle": { ...keys(12), endpoints: [{ autoscaling: proxy.tlsUrl }], customCaBundle: ca },
      "http-proxy": { ...keys(13), httpProxy: proxy.url },
      "https-proxy": {
        ...keys(14),
        endpoints: [{ autoscaling: proxy.tlsUrl }],
        httpsProxy: proxy.url,
        customCaBundle: ca,
      },
      "no-proxy": { ...keys(15), httpProxy: "http://127.0.0.1:1", noProxy: "example.com, 127.0.0.0/8" },
    };
    await bed.deploy(program);
    [...bed.aws.groups.values()].forEach(({ owner }, i) => bed.aws.scale(owner, 3 + i, { max: 99 }));
    // The provider prefers the environment's keys to AWS_PROFILE. The JavaScript SDK does the opposite.
    run = await bed.preview(program, {
      config,
      env: { AWS_PROFILE: "team", TF_AWS_WEB_IDENTITY_TOKEN: "SECRET-variable" },
    });
    calls = bed.aws.calls;
  });
  after(() => [proxy, elsewhere].forEach((server) => server.stop()));

  it("finds every group in its own account and region", () => {
    assert.equal(bed.aws.groups.size, Object.keys(table).length + 2);
    for (const { owner, desired } of bed.aws.groups.values()) {
      assert.match(run.about(owner), new RegExp(`"${owner}" runs ${desired} nodes`));
    }
  });

  it("assumes each role of a chain once, with the previous one's keys and all of its own settings", () => {
    const assumed = calls.filter(({ params }) => [role(8), role(9)].includes(params.get("RoleArn")));
    assert.deepEqual(
      assumed.map((call) => call.account),
      ["111111111111", account(8)],
    );
    const sent = Object.fromEntries(assumed[1].params);
    assert.deepEqual(
      ["ExternalId", "RoleSessionName", "SourceIdentity", "Tags.member.1.Value", "TransitiveTagKeys.member.1"].map(
        (key) => sent[key],
      ),
      ["SECRET-id", "ci", "build", "a", "team"],
    );
  });

  it("sends session and web identity tokens", () => {
    assert.equal(calls.find(({ key }) => key === "AKID1").request.headers["x-amz-security-token"], "SECRET-token");
    const tokens = calls.map(({ params }) => params.get("WebIdentityToken")).filter(Boolean);
    assert.deepEqual(tokens.sort(), ["SECRET-file", "SECRET-jwt", "SECRET-variable"]);
  });

  it("uses the provider's endpoint and proxies", () => {
    assert.equal(elsewhere.calls.length, 1);
    assert.deepEqual(proxy.asked.sort(), [proxy.tlsUrl.replace("https://", ""), `${bed.aws.url}/`]);
  });

  it("prints no credential and nothing stray", () => {
    assert.doesNotMatch(run.output, /SECRET|AKID|ASIA|Warning/);
    assert.doesNotMatch(run.output.split("Diagnostics:")[1].replace(/.*checked \d+ groups.*/, ""), /message|warning/);
  });

  it("never falls back to the shell's account", async () => {
    const broken = {
      keys: [{ ...keys(1), accessKey: pulumi.unknown }, /accessKey is unknown/],
      profile: [{ profile: "absent" }, /profile "absent"/],
      "profile-role": [{ accessKey: "AKID1" }, /not both set/],
      "credentials-files": [
        { profile: "own", sharedCredentialsFiles: ["creds/keys", bed.write("creds/more", `[own]\n${ini(1)}`)] },
        /several shared files/,
      ],
      "config-files": [
        {
          profile: "tool",
          sharedConfigFiles: [bed.write("bad", "[profile tool]\ncredential_process = echo SECRET-junk\n")],
        },
        /gave no credentials/,
      ],
      "v6-text": [
        { raw: true, assumeRole: { roleArn: role(6), externalId: "SECRET-id" }, customCaBundle: "/absent" },
        /customCaBundle/,
      ],
      "v6-structured": [
        { raw: true, assumeRole: { sessionName: "x" }, allowedAccountIds: [account(7)] },
        /has no roleArn/,
      ],
      "web-token": [
        { allowedAccountIds: [account(10)] },
        new RegExp(`in account ${account(10)}, but .* for account 111111111111`),
      ],
      "web-file": [{ assumeRoleWithWebIdentity: { roleArn: role(11), webIdentityTokenFile: "/absent" } }, /token file/],
      "ca-bundle": [{ ...keys(12), endpoints: [{ autoscaling: proxy.tlsUrl }] }, /SELF_SIGNED/],
    };
    table = Object.fromEntries(Object.entries(broken).map(([name, [settings]]) => [name, settings]));
    const blocked = await bed.preview(program, { config });
    for (const [name, [, cause]] of Object.entries(broken)) {
      assert.match(blocked.about(name), /could not verify/, name);
      assert.match(blocked.about(name), cause);
    }
    assert.doesNotMatch(blocked.output, /SECRET|AKID/);
  });
});

describe("the environment's other names for credentials", () => {
  const bed = useBed();
  const none = { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" };
  const program = () =>
    asg("web", {}, { provider: new aws.Provider("team", { region: "us-east-1", allowedAccountIds: [account(1)] }) });

  it("lead the pack to the account that they lead the provider to", async () => {
    bed.aws.keys.set("AKID1", account(1)).set("AKID2", account(2));
    bed.write(".aws/credentials", `[team]\n${ini(1)}[default]\n${ini(2)}`);
    const shells = [{ AWS_DEFAULT_PROFILE: "team" }, { AWS_ACCESS_KEY: "AKID1", AWS_SECRET_KEY: "SECRET-key" }];
    await bed.deploy(program, { env: { ...none, ...shells[0] } });
    bed.aws.scale("web", 10);
    for (const shell of shells) {
      const run = await bed.preview(program, { env: { ...none, ...shell }, flags: ["--refresh"] });
      assert.match(run.about("web"), /from 10 nodes to 2/);
    }
  });
});

scenarios(
  "aws-native, with an ignored size that is stored as 2 and was read back as 30",
  Object.fromEntries(
    Object.entries({ untouched: ["b"], "label-edited": ["c", /from 30 nodes to 2/] }).map(([name, [label, says]]) => {
      const labelled = (label) => (name) => nativeNodeGroup(name, { max: 40, labels: { label } }, ignoreSize);
      return [name, { before: labelled("a"), between: labelled("b"), after: labelled(label), says }];
    }),
  ),
  { live: 30 },
);

describe("aws-native", () => {
  const bed = useBed();
  const NODE_GROUP = "aws-native:eks:Nodegroup";
  const GROUP = "aws-native:autoscaling:AutoScalingGroup";
  const program = (edit) => () => {
    const provider = new RawProvider("aws-native", "native", {
      region: "eu-west-1",
      profile: "native",
      sharedCredentialsFile: `${bed.dir}/keys`,
      assumeRole: JSON.stringify({ roleArn: role(2), durationSeconds: 900 }),
    });
    const nodeGroup = (name, maxSize, props, ignoreChanges) => {
      const scalingConfig = { minSize: 1, maxSize, desiredSize: 2 };
      resource(NODE_GROUP, name, { clusterName: "main", scalingConfig, ...props }, { provider, ignoreChanges });
    };
    const tags = [{ key: "k8s.io/cluster-autoscaler/enabled", value: "true", propagateAtLaunch: false }];
    const group = (name, maxSize, desiredCapacity, ignoreChanges) =>
      resource(GROUP, name, { minSize: "0", maxSize, desiredCapacity, tags }, { provider, ignoreChanges });
    nodeGroup("ng-armed", 20, {}, []);
    nodeGroup("ng-stale", edit ? 30 : 20, {}, ["scalingConfig.desiredSize"]);
    nodeGroup("ng-replaced", 20, { instanceTypes: [edit ? "b" : "a"] }, ["scalingConfig.desiredSize"]);
    nodeGroup("ng-safe", 20, { labels: { edit: String(edit) } }, ["scalingConfig.desiredSize"]);
    group("asg-zero", "20", edit ? "0" : "2", []);
    group("asg-stale", edit ? "30" : "20", "2", ["desiredCapacity"]);
    group("asg-low-max", edit ? "9" : "20", undefined, []);
    group("asg-safe", edit ? "100" : "20", undefined, []);
  };

  it("is covered by the three policies, with its own credentials and its sizes as strings", async () => {
    bed.aws.keys.set("AKID1", account(1));
    bed.write("keys", `[native]\n${ini(1)}`);
    await bed.deploy(program(false));
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, 10));
    const preview = await bed.preview(program(true));
    const update = await bed.up(program(true), { config: { all: "advisory" } });
    for (const run of [preview, update]) {
      assert.deepEqual(run.flagged(), ["asg-low-max", "asg-stale", "asg-zero", "ng-armed", "ng-replaced", "ng-stale"]);
      assert.match(run.about("asg-zero"), /from 10 nodes to 0/);
      assert.match(run.about("asg-low-max"), /from 10 nodes to 9/);
      assert.deepEqual(run.flagged("nodegroup-ignores-desired-size"), ["ng-armed"]);
      assert.deepEqual(run.flagged("asg-ignores-desired-capacity"), ["asg-zero"]);
    }
    assert.equal(bed.aws.calls.find(({ action }) => action === "AssumeRole").key, "AKID1");
  });
});
