// Builds the provider's credentials from the SDK's credential providers.
import type { AssumeRoleCommandInput, STSClientConfig } from "@aws-sdk/client-sts";
import { readFile } from "node:fs/promises";
import { quote, shown } from "../model/text";
import type { Identity, Role } from "./identity";
import { CredentialsFault, Fault, noCredentials, toFault } from "./faults";
import type { Profile } from "./profile";

type Keys = NonNullable<Identity["keys"]> & { expiration?: Date };
export type Credentials = () => Promise<Keys>;

interface Sts {
  config: STSClientConfig;
  /** How a message names a profile or a role. */
  nameOf: (name: string | undefined) => string;
}

/** Plain keys need none of it, and it is slow to load. */
const loadSdk = () => import("@aws-sdk/credential-providers");

/** Resolves once, and again only when the result is about to expire. A failure is remembered too, unless an outage caused it. */
export function credentialsFor(
  identity: Identity,
  profile: Profile,
  config: STSClientConfig,
  now: () => number,
): Credentials {
  const sts: Sts = { config, nameOf: (name) => shown(quote(name), identity.hasSecretName ?? false) };
  let current: Promise<Keys> | undefined;
  let renewAt = Infinity;
  const resolve = async () => {
    let keys = await baseKeys(identity, profile, sts);
    for (const role of identity.roles) keys = await assume(keys, parameters(role), sts);
    renewAt = (keys.expiration?.getTime() ?? Infinity) - 60_000;
    return keys;
  };
  return () => {
    if (now() > renewAt) {
      current = undefined;
      renewAt = Infinity;
    }
    current ??= resolve().catch((error: unknown) => {
      if (error instanceof Fault && error.outage) current = undefined;
      throw error;
    });
    return current;
  };
}

async function baseKeys(identity: Identity, profile: Profile, sts: Sts): Promise<Keys> {
  if (identity.webIdentity) return assumeWithToken(identity.webIdentity, sts);
  if (identity.keys) return { ...identity.keys };

  const name = sts.nameOf(profile.name);
  const section = profile.section(profile.name);
  if (identity.profile && !section) throw noCredentials(`for the profile ${name}, which no shared file has`);
  if (Object.keys(section ?? {}).some((key) => /^(aws_|role_arn|sso_|credential_|login_)/.test(key))) {
    return profileKeys(profile, [profile.name], sts).catch((error: unknown) => {
      if (error instanceof Fault) throw error;
      throw new CredentialsFault(
        `the profile ${name} gave no credentials`,
        "sign in again (aws sso login), or correct it",
      );
    });
  }

  const { AWS_CONTAINER_CREDENTIALS_RELATIVE_URI, AWS_CONTAINER_CREDENTIALS_FULL_URI } = process.env;
  const inContainer = AWS_CONTAINER_CREDENTIALS_RELATIVE_URI ?? AWS_CONTAINER_CREDENTIALS_FULL_URI;
  if (!inContainer && identity.metadata === "elsewhere") {
    const remedy = "set AWS_EC2_METADATA_SERVICE_ENDPOINT in its place";
    throw new Fault("the pack cannot honour the provider's ec2MetadataServiceEndpoint", remedy);
  }
  const sdk = await loadSdk();
  const fromInstance = identity.metadata ? sdk.fromInstanceMetadata() : undefined;
  const fromMachine = inContainer ? sdk.fromHttp({}) : fromInstance;
  const keys = await fromMachine?.().catch(() => undefined);
  if (!keys) throw noCredentials("in the provider, the environment or the shared files");
  return keys;
}

/** `fromIni` alone misses keys in capitals, and looks for an SSO profile in the default files whatever it is given. */
async function profileKeys(profile: Profile, chain: string[], sts: Sts): Promise<Keys> {
  const [name = "", ...dependents] = chain;
  const { role_arn: roleArn, source_profile: source, ...values } = profile.section(name) ?? {};
  const {
    aws_access_key_id: accessKeyId,
    aws_secret_access_key: secretAccessKey,
    aws_session_token: sessionToken,
  } = values;
  const own = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined;
  if (own && (!roleArn || dependents.length > 0)) return own;
  const base = source && !chain.includes(source) ? await profileKeys(profile, [source, ...chain], sts) : own;
  if (base && roleArn) {
    return assume(
      base,
      parameters({ roleArn, sessionName: values.role_session_name, externalId: values.external_id }),
      sts,
    );
  }
  // Not all of `sts`: the same config would also send an SSO sign-in to the STS endpoint.
  const init = { ...profile.files, profile: name, clientConfig: { requestHandler: sts.config.requestHandler } };
  const sdk = await loadSdk();
  if (values.sso_account_id) return sdk.fromSSO(init)();
  return sdk.fromIni({
    ...init,
    roleAssumer: (keys, params) => assume(keys, params, sts),
    roleAssumerWithWebIdentity: ({ RoleArn, RoleSessionName, WebIdentityToken }) =>
      assumeWithToken({ roleArn: RoleArn, sessionName: RoleSessionName, webIdentityToken: WebIdentityToken }, sts),
  })();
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

const failedAt = (action: string, role: string) => (error: unknown) => {
  throw toFault(error, `${action} on ${role}`);
};

async function assume(masterCredentials: Keys, params: AssumeRoleCommandInput, sts: Sts) {
  const provider = (await loadSdk()).fromTemporaryCredentials({ masterCredentials, params, clientConfig: sts.config });
  return provider().catch(failedAt("sts:AssumeRole", sts.nameOf(params.RoleArn)));
}

async function assumeWithToken(role: Role, sts: Sts): Promise<Keys> {
  const token =
    role.webIdentityToken ||
    (await readFile(role.webIdentityTokenFile ?? "", "utf8").catch(() => {
      throw noCredentials("in the web identity token file, which cannot be read");
    }));
  const { RoleSessionName: roleSessionName, Policy: policy, PolicyArns: policyArns } = parameters(role);
  const init = { roleArn: role.roleArn, roleSessionName, policy, policyArns, clientConfig: sts.config };
  const provider = (await loadSdk()).fromWebToken({ ...init, webIdentityToken: token.trim() });
  return provider().catch(failedAt("sts:AssumeRoleWithWebIdentity", sts.nameOf(role.roleArn)));
}
