// Builds the provider's credentials from the SDK's credential providers.
import type { AssumeRoleCommandInput, STSClientConfig } from "@aws-sdk/client-sts";
import * as sdk from "@aws-sdk/credential-providers";
import { readFile } from "node:fs/promises";
import { quote } from "../findings/text";
import type { Identity, Role } from "./identity";
import { Fault, noCredentials, toFault } from "./faults";
import type { Profile } from "./profile";

type Keys = Awaited<ReturnType<ReturnType<typeof sdk.fromEnv>>>;
export type Credentials = () => Promise<Keys>;

/** Resolves once, and again only when the result is about to expire. A failure is kept too. */
export function credentialsFor(identity: Identity, profile: Profile, sts: STSClientConfig): Credentials {
  let current: Promise<Keys> | undefined;
  let renewAt = Infinity;
  const resolve = async () => {
    let keys = await baseKeys(identity, profile, sts);
    for (const role of identity.roles) keys = await assume(keys, parameters(role), sts);
    renewAt = (keys.expiration?.getTime() ?? Infinity) - 60_000;
    return keys;
  };
  return () => {
    if (Date.now() > renewAt) [current, renewAt] = [undefined, Infinity];
    return (current ??= resolve());
  };
}

async function baseKeys(identity: Identity, profile: Profile, sts: STSClientConfig): Promise<Keys> {
  if (identity.webIdentity) return assumeWithToken(identity.webIdentity, sts);
  if (identity.keys) return { ...identity.keys };

  const name = quote(profile.source.profile);
  if (identity.profile && !profile.values) throw noCredentials(`for the profile ${name}, which no shared file has`);
  if (Object.keys(profile.values ?? {}).some((key) => /^(aws_|role_arn|sso_|credential_|login_)/.test(key))) {
    return sdk
      .fromIni({
        ...profile.source,
        // Not all of `sts`: the same config would also send an SSO sign-in to the STS endpoint.
        clientConfig: { requestHandler: sts.requestHandler },
        roleAssumer: (keys, params) => assume(keys, params, sts),
        roleAssumerWithWebIdentity: ({ RoleArn, RoleSessionName, WebIdentityToken }) =>
          assumeWithToken({ roleArn: RoleArn, sessionName: RoleSessionName, webIdentityToken: WebIdentityToken }, sts),
      })()
      .catch((error: unknown) => {
        if (error instanceof Fault) throw error;
        throw new Fault(`the profile ${name} gave no credentials`, "sign in again (aws sso login), or correct it");
      });
  }

  const { AWS_CONTAINER_CREDENTIALS_RELATIVE_URI, AWS_CONTAINER_CREDENTIALS_FULL_URI } = process.env;
  const inContainer = AWS_CONTAINER_CREDENTIALS_RELATIVE_URI ?? AWS_CONTAINER_CREDENTIALS_FULL_URI;
  if (!inContainer && identity.metadata === "elsewhere") {
    const remedy = "set AWS_EC2_METADATA_SERVICE_ENDPOINT in its place";
    throw new Fault("the pack cannot honour the provider's ec2MetadataServiceEndpoint", remedy);
  }
  const machine = inContainer ? sdk.fromHttp({}) : identity.metadata ? sdk.fromInstanceMetadata() : undefined;
  const keys = await machine?.().catch(() => undefined);
  if (!keys) throw noCredentials("in the provider, the environment or the shared files");
  return keys;
}

const parameters = (role: Role) => ({
  RoleArn: role.roleArn,
  RoleSessionName: role.sessionName || "capacity-guard",
  ExternalId: role.externalId || undefined,
  SourceIdentity: role.sourceIdentity || undefined,
  Tags: role.tags && Object.entries(role.tags).map(([Key, Value]) => ({ Key, Value })),
  TransitiveTagKeys: role.transitiveTagKeys,
  Policy: role.policy || undefined,
  PolicyArns: role.policyArns?.map((arn) => ({ arn })),
});

const failedAt = (action: string, roleArn: unknown) => (error: unknown) => {
  throw toFault(error, `${action} on ${quote(String(roleArn))}`);
};

function assume(masterCredentials: Keys, params: AssumeRoleCommandInput, clientConfig: STSClientConfig) {
  const provider = sdk.fromTemporaryCredentials({ masterCredentials, params, clientConfig });
  return provider().catch(failedAt("sts:AssumeRole", params.RoleArn));
}

async function assumeWithToken(role: Role, clientConfig: STSClientConfig): Promise<Keys> {
  const token =
    role.webIdentityToken ||
    (await readFile(role.webIdentityTokenFile ?? "", "utf8").catch(() => {
      throw noCredentials("in the web identity token file, which cannot be read");
    }));
  const { RoleSessionName: roleSessionName, Policy: policy, PolicyArns: policyArns } = parameters(role);
  const init = { roleArn: role.roleArn, roleSessionName, policy, policyArns, clientConfig };
  const provider = sdk.fromWebToken({ ...init, webIdentityToken: token.trim() });
  return provider().catch(failedAt("sts:AssumeRoleWithWebIdentity", role.roleArn));
}
