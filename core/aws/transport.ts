// HTTP as the provider does it: through its proxies, trusting its CA bundle.
import { NodeHttpHandler } from "@smithy/node-http-handler";
import type { HttpsProxyAgent as ProxyAgent } from "https-proxy-agent";
import { readFile } from "node:fs/promises";
import { BlockList, isIP } from "node:net";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import type { Network } from "./network";
import { Fault } from "./faults";

type Handler = Pick<NodeHttpHandler, "handle">;

export async function transportFor(network: Network): Promise<Handler> {
  const ca =
    network.caBundle &&
    (await readFile(network.caBundle).catch(() => {
      throw new Fault("the provider's customCaBundle (or AWS_CA_BUNDLE) cannot be read", "correct its path");
    }));
  const tls = { ca, rejectUnauthorized: !network.insecure };
  const direct = new NodeHttpHandler({ httpsAgent: { keepAlive: true, ...tls } });
  if (!network.httpProxy && !network.httpsProxy) return direct;

  const { HttpProxyAgent } = await import("http-proxy-agent");
  const { HttpsProxyAgent } = await import("https-proxy-agent");
  // The agent applies its own TLS options to the proxy only, not to the server behind it, and it forgets that
  // server's address when it is an IP.
  class Tunnel extends HttpsProxyAgent<string> {
    override connect(...[request, options]: Parameters<ProxyAgent<string>["connect"]>) {
      const identify = (_: string, certificate: PeerCertificate) =>
        checkServerIdentity(options.host ?? "", certificate);
      const serverTls = { ...tls, checkServerIdentity: identify };
      return super.connect(request, { ...options, ...serverTls });
    }
  }
  const proxied = new NodeHttpHandler({
    httpAgent: network.httpProxy ? new HttpProxyAgent(network.httpProxy, tls) : undefined,
    httpsAgent: network.httpsProxy ? new Tunnel(network.httpsProxy, tls) : tls,
  });
  return {
    handle(request, options) {
      const port = request.port ?? (request.protocol === "https:" ? 443 : 80);
      return (bypasses(network.noProxy, request.hostname, port) ? direct : proxied).handle(request, options);
    },
  };
}

/** Go's reading of NO_PROXY: `*`, a domain with its subdomains, an address or a CIDR range, each with any port or one. */
export function bypasses(noProxy: string, hostname: string, port: number): boolean {
  const host = hostname.toLowerCase().replace(/^\[|\]$/g, "");
  return noProxy.split(",").some((item) => {
    const entry = item
      .trim()
      .toLowerCase()
      .replace(new RegExp(`:${port}$`), "");
    const [address = "", bits] = entry.split("/");
    if (bits && isIP(address) && isIP(address) === isIP(host)) {
      const range = new BlockList();
      const family = isIP(host) === 6 ? ("ipv6" as const) : ("ipv4" as const);
      range.addSubnet(address, Number(bits), family);
      return range.check(host, family);
    }
    return entry === "*" || entry === host || (entry !== "" && host.endsWith(entry.replace(/^\*?\.?/, ".")));
  });
}
