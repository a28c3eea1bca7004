import assert from "node:assert/strict";
import { accessOf as accessTo } from "../../core/aws/access";
import { bypasses } from "../../core/aws/transport";
import { UNKNOWN } from "../../core/model/values";

const accessOf = (props, env, type = "aws", envMappings = undefined) =>
  accessTo({ provider: { urn: `urn:pulumi:dev::shop::pulumi:providers:${type}::p`, props }, envMappings }, env);
const shell = { AWS_ACCESS_KEY_ID: "shell", AWS_SECRET_ACCESS_KEY: "secret", AWS_REGION: "shell-region" };

describe("a provider's settings", () => {
  it("win over the shell's keys and region", () => {
    assert.equal(accessOf({}, shell).identity.keys.accessKeyId, "shell");
    assert.equal(accessOf({ profile: "team" }, shell).identity.keys, undefined);
    assert.deepEqual([accessOf({}, shell).region, accessOf({ region: "own" }, shell).region], ["shell-region", "own"]);
  });

  it("can forbid the metadata service, or move it out of the pack's reach", () => {
    const metadata = (props, env = {}) => accessOf(props, env).identity.metadata;
    assert.deepEqual([metadata({}), metadata({ skipMetadataApiCheck: "false" })], [true, true]);
    assert.deepEqual(
      [metadata({ skipMetadataApiCheck: "true" }), metadata({ skipMetadataApiCheck: true })],
      [false, false],
    );
    assert.equal(metadata({}, { AWS_EC2_METADATA_DISABLED: "true" }), false);
    assert.equal(metadata({ ec2MetadataServiceEndpoint: "http://127.0.0.1:1" }), "elsewhere");
  });

  it("are read otherwise by aws-native, which puts AWS_PROFILE first and asks the metadata service regardless", () => {
    const { identity } = accessOf({ skipMetadataApiCheck: "true" }, { ...shell, AWS_PROFILE: "team" }, "aws-native");
    assert.deepEqual([identity.keys, identity.profile, identity.metadata], [undefined, "team", true]);
  });

  it("see a mapped variable only when its source is set", () => {
    const mappings = { TEAM_KEY: "AWS_ACCESS_KEY_ID", ABSENT: "AWS_REGION" };
    const { identity, region } = accessOf({}, { ...shell, TEAM_KEY: "team" }, "aws", mappings);
    assert.deepEqual([identity.keys.accessKeyId, region], ["team", "shell-region"]);
  });

  it("choose an endpoint before the service's variable, and that before the general one", () => {
    const env = { AWS_ENDPOINT_URL: "http://all", AWS_ENDPOINT_URL_EKS: "http://eks" };
    const { endpoints } = accessOf({ endpoints: '[{"sts":"own"}]' }, env).network;
    assert.deepEqual(endpoints, {
      autoscaling: "http://all",
      ecs: "http://all",
      appautoscaling: "http://all",
      eks: "http://eks",
      sts: "https://own",
    });
  });

  for (const key of [
    "region",
    "profile",
    "accessKey",
    "token",
    "assumeRole",
    "assumeRoles",
    "endpoints",
    "httpsProxy",
    "useFipsEndpoint",
  ]) {
    it(`are not guessed at when ${key} is unknown`, () => {
      assert.throws(() => accessOf({ [key]: UNKNOWN }, shell), new RegExp(`${key} is unknown`));
    });
  }

  it("are not guessed at when partly unknown or malformed, and are not quoted", () => {
    for (const assumeRoles of [[{ roleArn: UNKNOWN }], "{SECRET", '["SECRET"]']) {
      assert.throws(
        () => accessOf({ assumeRoles }, shell),
        ({ message }) => /assumeRoles/.test(message) && !/SECRET/.test(message),
      );
    }
  });

  it("may be unknown where they do not bear on access", () => {
    assert.equal(accessOf({ defaultTags: UNKNOWN }, shell).region, "shell-region");
  });
});

describe("noProxy", () => {
  for (const [list, host, expected] of [
    ["*", "eks.example.com", true],
    ["a.org, example.com", "eks.example.com", true],
    [".example.com", "example.com", false],
    ["ample.com", "eks.example.com", false],
    ["example.com:443", "example.com", true],
    ["example.com:80", "example.com", false],
    ["127.0.0.0/8", "127.1.2.3", true],
    ["::1", "[::1]", true],
    ["", "example.com", false],
  ]) {
    it(`"${list}" ${expected ? "covers" : "does not cover"} ${host}`, () =>
      assert.equal(bypasses(list, host, 443), expected));
  }
});
