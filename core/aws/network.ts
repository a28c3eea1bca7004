// Where a provider sends its calls, from its settings and the environment.
import { type Props, textOf } from "../model/values";
import { cannotHonour, type ProviderSettings } from "./settings";

export type Service = "autoscaling" | "eks" | "sts" | "ecs" | "appautoscaling";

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

export function networkOf(read: ProviderSettings): Network {
  const { env } = read;
  const endpoints = Object.assign({}, ...read.objects("endpoints")) as Props;
  endpoints.appautoscaling ||= endpoints.applicationautoscaling;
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
      ecs: endpoint("ecs", "AWS_ENDPOINT_URL_ECS"),
      appautoscaling: endpoint("appautoscaling", "AWS_ENDPOINT_URL_APPLICATION_AUTO_SCALING"),
      sts: endpoint("sts", "AWS_ENDPOINT_URL_STS"),
    },
    fips: read.flag("useFipsEndpoint") ?? switched("AWS_USE_FIPS_ENDPOINT"),
    dualStack: read.flag("useDualstackEndpoint") ?? switched("AWS_USE_DUALSTACK_ENDPOINT"),
    httpProxy: proxy(read.text("httpProxy") ?? variable("HTTP_PROXY")),
    // The provider's httpProxy carries HTTPS too, unless a proxy is named for that.
    httpsProxy: proxy(read.text("httpsProxy") ?? variable("HTTPS_PROXY") ?? read.text("httpProxy")),
    noProxy: `${read.text("noProxy") ?? variable("NO_PROXY") ?? ""}${hasOwnProxy ? "" : ",localhost,127.0.0.0/8,::1"}`,
    caBundle: caBundle && read.path("customCaBundle", caBundle),
    insecure: read.flag("insecure") ?? false,
  };
}

const withScheme = (url: string, scheme: string) => (url.includes("://") ? url : `${scheme}://${url}`);
