// Who a provider is, from its settings and the environment.
import { textOf } from "../model/values";
import { cannotHonour, type ProviderSettings } from "./settings";

export interface Role {
  roleArn: string;
  sessionName?: string;
  externalId?: string;
  sourceIdentity?: string;
  tags?: Record<string, string>;
  transitiveTagKeys?: string[];
  policy?: string;
  policyArns?: string[];
  webIdentityToken?: string;
  webIdentityTokenFile?: string;
}

/** Who the provider is. Providers that agree on this share their credentials. */
export interface Identity {
  keys?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  webIdentity?: Role;
  /** A profile that was asked for by name must exist. */
  profile?: string;
  configFiles: string[];
  credentialsFiles: string[];
  /** Whether EC2's metadata service may be asked last, or "elsewhere" if the provider moves it. */
  metadata: boolean | "elsewhere";
  roles: Role[];
  /** Its profile or a role is a secret, so that no message may name either of them, or their account. */
  hasSecretName?: boolean;
}

// The provider's order is its own keys, its own profile, the environment's keys, and only then AWS_PROFILE. The
// JavaScript SDK's default chain puts AWS_PROFILE before those keys, and moves on from a profile that is missing.
export function identityOf(read: ProviderSettings, native: boolean): Identity {
  const { env } = read;
  const keys = (accessKeyId?: string, secretAccessKey?: string, token?: string) =>
    accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken: textOf(token) } : undefined;
  const own = keys(read.text("accessKey"), read.text("secretKey"), read.text("token"));
  if (!own && (read.text("accessKey") ?? read.text("secretKey"))) {
    throw cannotHonour("accessKey", "and secretKey are not both set", "set both or neither");
  }
  // aws-native takes AWS_PROFILE for a setting of its own.
  const profile = read.text("profile") ?? (native ? textOf(env.AWS_PROFILE) : undefined);
  const ambient = own || profile ? {} : env;
  const ambientKeys = keys(
    ambient.AWS_ACCESS_KEY_ID || ambient.AWS_ACCESS_KEY,
    ambient.AWS_SECRET_ACCESS_KEY || ambient.AWS_SECRET_KEY,
    ambient.AWS_SESSION_TOKEN,
  );

  let [webIdentity] = own ? [] : read.objects("assumeRoleWithWebIdentity");
  // The provider reads this variable only for a web identity of its own that names no token.
  if (webIdentity && !webIdentity.webIdentityToken && !webIdentity.webIdentityTokenFile) {
    webIdentity = { ...webIdentity, webIdentityToken: env.TF_AWS_WEB_IDENTITY_TOKEN };
  }
  if (!ambientKeys && ambient.AWS_WEB_IDENTITY_TOKEN_FILE) webIdentity ??= {};

  const roles = [...read.objects("assumeRoles"), ...read.objects("assumeRole")].filter((role) =>
    Object.values(role).some(Boolean),
  );
  if (!roles.every((role) => textOf(role.roleArn))) throw cannotHonour("assumeRole", "has no roleArn", "set roleArn");

  const files = (key: string, given: (string | undefined)[], otherwise: string) => {
    const listed = [...read.texts(key), ...given].filter((file) => file !== undefined);
    return (listed.length > 0 ? listed : [otherwise]).map((file) => read.path(key, file));
  };
  // aws-native ignores this setting, which its SDK turns on by default.
  const skipsMetadata =
    (!native && read.flag("skipMetadataApiCheck")) || env.AWS_EC2_METADATA_DISABLED?.toLowerCase() === "true";
  const movesMetadata = read.text("ec2MetadataServiceEndpoint") ?? read.text("ec2MetadataServiceEndpointMode");
  const metadataIfAsked = movesMetadata ? "elsewhere" : true;
  return {
    keys: own ?? ambientKeys,
    webIdentity: webIdentity && webIdentityOf(webIdentity, read),
    profile: profile ?? textOf(env.AWS_PROFILE || env.AWS_DEFAULT_PROFILE),
    configFiles: files("sharedConfigFiles", [], env.AWS_CONFIG_FILE || "~/.aws/config"),
    credentialsFiles: files(
      "sharedCredentialsFiles",
      [read.text("sharedCredentialsFile")],
      env.AWS_SHARED_CREDENTIALS_FILE || "~/.aws/credentials",
    ),
    metadata: skipsMetadata ? false : metadataIfAsked,
    roles: roles as unknown as Role[],
  };
}

function webIdentityOf(given: Partial<Role>, read: ProviderSettings): Role {
  const key = "assumeRoleWithWebIdentity";
  const { env } = read;
  const roleArn = given.roleArn || env.AWS_ROLE_ARN;
  const file = given.webIdentityToken ? undefined : given.webIdentityTokenFile || env.AWS_WEB_IDENTITY_TOKEN_FILE;
  if (!roleArn || !(given.webIdentityToken || file)) throw cannotHonour(key, "lacks a role or a token", "set both");
  const sessionName = given.sessionName || env.AWS_ROLE_SESSION_NAME;
  return { ...given, roleArn, sessionName, webIdentityTokenFile: file && read.path(key, file) };
}
