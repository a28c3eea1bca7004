// A provider's settings and the environment, reduced to how that provider reaches AWS. Covers aws v5 to v7 and
// aws-native. Loads nothing from the SDK.
import { userPath } from "../command-line";
import { hasUnknown, isObject, listOf, type Props, structured, textOf } from "../resource";
import { Fault } from "./faults";

export type Service = "autoscaling" | "eks" | "sts";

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
}

export interface Network {
  endpoints: Partial<Record<Service, string>>;
  fips?: boolean;
  dualStack?: boolean;
  httpProxy?: string;
  httpsProxy?: string;
  noProxy: string;
  caBundle?: string;
  insecure: boolean;
}

export interface Access {
  identity: Identity;
  network: Network;
  region?: string;
  stsRegion?: string;
  mayAskAccount: boolean;
}

type Env = Record<string, string | undefined>;

const cannotHonour = (key: string, problem: string, remedy: string) =>
  new Fault(`the provider's ${key} ${problem}, and the pack never guesses at the account`, remedy);

/** Reads single settings, and throws on any that is unknown or malformed. */
function reader(props: Props) {
  const checked = (key: string, value: unknown, fits: (value: unknown) => boolean) => {
    if (hasUnknown(value)) {
      const remedy = `give ${key} a value that a preview can know, or deploy what it depends on first with --target`;
      throw cannotHonour(key, "is unknown or unreadable", remedy);
    }
    if (value === undefined || value === null) return undefined;
    if (!fits(value)) throw cannotHonour(key, "has a form that the pack does not understand", `correct ${key}`);
    return value;
  };
  const json = (key: string, fits: (value: unknown) => boolean) => checked(key, structured(props[key]), fits);
  const each = (fits: (value: unknown) => boolean) => (value: unknown) => [value].flat().every(fits);
  const isText = (value: unknown) => typeof value === "string";
  return {
    text: (key: string) => textOf(checked(key, props[key], isText)),
    flag: (key: string) => json(key, (value) => typeof value === "boolean") as boolean | undefined,
    texts: (key: string) => listOf(json(key, (value) => Array.isArray(value) && each(isText)(value))) as string[],
    objects: (key: string) => [json(key, each(isObject)) ?? []].flat() as Props[],
  };
}

function path(key: string, value: string): string {
  const resolved = userPath(value);
  if (!resolved) throw cannotHonour(key, "is a relative path", `make ${key} an absolute path`);
  return resolved;
}

export function accessOf(props: Props, env: Env): Access {
  const read = reader(props);
  return {
    identity: identityOf(props, env),
    network: networkOf(props, env),
    region: read.text("region") ?? textOf(env.AWS_REGION) ?? textOf(env.AWS_DEFAULT_REGION),
    stsRegion: read.text("stsRegion"),
    mayAskAccount: !read.flag("skipRequestingAccountId"),
  };
}

// The provider's order is its own keys, its own profile, the environment's keys, and only then AWS_PROFILE. The
// JavaScript SDK's default chain puts AWS_PROFILE before those keys, and moves on from a profile that is missing.
function identityOf(props: Props, env: Env): Identity {
  const read = reader(props);
  const keys = (accessKeyId?: string, secretAccessKey?: string, token?: string) =>
    accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken: textOf(token) } : undefined;
  const own = keys(read.text("accessKey"), read.text("secretKey"), read.text("token"));
  if (!own && (read.text("accessKey") ?? read.text("secretKey"))) {
    throw cannotHonour("accessKey", "and secretKey are not both set", "set both or neither");
  }
  const profile = read.text("profile");
  const ambient = own || profile ? {} : env;
  const ambientKeys = keys(ambient.AWS_ACCESS_KEY_ID, ambient.AWS_SECRET_ACCESS_KEY, ambient.AWS_SESSION_TOKEN);

  let [webIdentity] = read.objects("assumeRoleWithWebIdentity");
  if (!ambientKeys && ambient.AWS_WEB_IDENTITY_TOKEN_FILE) webIdentity ??= {};

  const roles = [...read.objects("assumeRoles"), ...read.objects("assumeRole")].filter((role) =>
    Object.values(role).some(Boolean),
  );
  if (!roles.every((role) => textOf(role.roleArn))) throw cannotHonour("assumeRole", "has no roleArn", "set roleArn");

  const files = (key: string, given: (string | undefined)[], otherwise: string) => {
    const listed = [...read.texts(key), ...given].filter((file) => file !== undefined);
    return (listed.length > 0 ? listed : [otherwise]).map((file) => path(key, file));
  };
  const skipsMetadata = read.flag("skipMetadataApiCheck") || env.AWS_EC2_METADATA_DISABLED?.toLowerCase() === "true";
  const movesMetadata = read.text("ec2MetadataServiceEndpoint") ?? read.text("ec2MetadataServiceEndpointMode");
  return {
    keys: own ?? ambientKeys,
    webIdentity: webIdentity && webIdentityOf(webIdentity, env),
    profile: profile ?? textOf(env.AWS_PROFILE),
    configFiles: files("sharedConfigFiles", [], env.AWS_CONFIG_FILE || "~/.aws/config"),
    credentialsFiles: files(
      "sharedCredentialsFiles",
      [read.text("sharedCredentialsFile")],
      env.AWS_SHARED_CREDENTIALS_FILE || "~/.aws/credentials",
    ),
    metadata: skipsMetadata ? false : movesMetadata ? "elsewhere" : true,
    roles: roles as unknown as Role[],
  };
}

function webIdentityOf(given: Partial<Role>, env: Env): Role {
  const key = "assumeRoleWithWebIdentity";
  const roleArn = given.roleArn || env.AWS_ROLE_ARN;
  const file = given.webIdentityToken ? undefined : given.webIdentityTokenFile || env.AWS_WEB_IDENTITY_TOKEN_FILE;
  if (!roleArn || !(given.webIdentityToken || file)) throw cannotHonour(key, "lacks a role or a token", "set both");
  const sessionName = given.sessionName || env.AWS_ROLE_SESSION_NAME;
  return { ...given, roleArn, sessionName, webIdentityTokenFile: file && path(key, file) };
}

function networkOf(props: Props, env: Env): Network {
  const read = reader(props);
  const endpoints = Object.assign({}, ...read.objects("endpoints")) as Props;
  const configured = env.AWS_IGNORE_CONFIGURED_ENDPOINT_URLS === "true" ? {} : env;
  const endpoint = (service: Service, variable: string) => {
    const url = textOf(endpoints[service]) ?? textOf(configured[variable]) ?? textOf(configured.AWS_ENDPOINT_URL);
    return url && withScheme(url, "https");
  };
  if (endpoints.cloudcontrol && !endpoint("autoscaling", "AWS_ENDPOINT_URL_AUTO_SCALING")) {
    throw cannotHonour("endpoints", "moves Cloud Control but cannot move Auto Scaling", "set AWS_ENDPOINT_URL");
  }

  const variable = (name: string) => textOf(env[name]) ?? textOf(env[name.toLowerCase()]);
  const proxy = (url?: string) => url && withScheme(url, "http");
  const switched = (name: string) => (env[name] ? env[name].toLowerCase() === "true" : undefined);
  const hasOwnProxy = read.text("httpProxy") ?? read.text("httpsProxy");
  const caBundle = read.text("customCaBundle") ?? textOf(env.AWS_CA_BUNDLE);
  return {
    endpoints: {
      autoscaling: endpoint("autoscaling", "AWS_ENDPOINT_URL_AUTO_SCALING"),
      eks: endpoint("eks", "AWS_ENDPOINT_URL_EKS"),
      sts: endpoint("sts", "AWS_ENDPOINT_URL_STS"),
    },
    fips: read.flag("useFipsEndpoint") ?? switched("AWS_USE_FIPS_ENDPOINT"),
    dualStack: read.flag("useDualstackEndpoint") ?? switched("AWS_USE_DUALSTACK_ENDPOINT"),
    httpProxy: proxy(read.text("httpProxy") ?? variable("HTTP_PROXY")),
    // The provider's httpProxy carries HTTPS too, unless a proxy is named for that.
    httpsProxy: proxy(read.text("httpsProxy") ?? variable("HTTPS_PROXY") ?? read.text("httpProxy")),
    noProxy: `${read.text("noProxy") ?? variable("NO_PROXY") ?? ""}${hasOwnProxy ? "" : ",localhost,127.0.0.0/8,::1"}`,
    caBundle: caBundle && path("customCaBundle", caBundle),
    insecure: read.flag("insecure") ?? false,
  };
}

const withScheme = (url: string, scheme: string) => (url.includes("://") ? url : `${scheme}://${url}`);
