// As much of the Pulumi Cloud API as one stack needs to publish a policy pack, enable it, and be held to it.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { listen } from "./aws";

export class PulumiCloud {
  url = "";
  published = undefined;
  tarball = undefined;
  enabled = undefined;
  deployment = {};
  /** The filters of each listing of stacks. */
  listings = [];
  server = createServer((request, response) => this.handle(request, response));

  async start() {
    this.url = `http://127.0.0.1:${await listen(this.server)}`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  routes = [
    [/^GET \/api\/user$/, () => ({ githubLogin: "acme", organizations: [{ githubLogin: "acme" }] })],
    [
      /^POST \/api\/orgs\/acme\/policypacks$/,
      (body) => ((this.published = body), { version: 1, uploadURI: `${this.url}/pack.tgz` }),
    ],
    [
      /^GET \/api\/user\/stacks$/,
      (_, query) => {
        this.listings.push(Object.fromEntries(query));
        return { stacks: [{ orgName: "acme", projectName: "shop", stackName: "dev" }] };
      },
    ],
    [/^PUT \/pack.tgz$/, (body) => void (this.tarball = body)],
    [/^GET \/pack.tgz$/, () => this.tarball],
    [/^PATCH \/api\/orgs\/acme\/policygroups\//, (body) => void (this.enabled = body.addPolicyPack)],
    [
      /^GET .*\/schema$/,
      () => ({ configSchema: Object.fromEntries(this.published.policies.map((p) => [p.name, p.configSchema])) }),
    ],
    [/^GET \/api\/stacks\/acme\/shop\/dev$/, () => ({ orgName: "acme", projectName: "shop", stackName: "dev" })],
    [/^GET .*\/export$/, () => ({ version: 3, deployment: this.deployment })],
    [/^PATCH .*\/checkpoint$/, (body) => void (this.deployment = body.deployment)],
    [/^POST .*\/dev\/(preview|update)$/, () => ({ updateID: "1", requiredPolicies: this.requiredPolicies() })],
    [/^POST .*\/(preview|update)\/1$/, () => ({ version: 1, token: "lease" })],
    [/^POST .*\/encrypt$/, (body) => ({ ciphertext: body.plaintext })],
    [/^(GET|HEAD|POST|PATCH) \/api\//, () => ({})],
  ];

  requiredPolicies() {
    if (!this.enabled) return [];
    const { name, versionTag } = this.published;
    return [{ name, version: 1, versionTag, packLocation: `${this.url}/pack.tgz`, config: this.enabled.config }];
  }

  async handle(request, response) {
    const raw = await buffer(request);
    const text = () => (request.headers["content-encoding"] === "gzip" ? gunzipSync(raw) : raw).toString();
    const body = request.url.startsWith("/api/") ? JSON.parse(text() || "{}") : raw;
    const route = this.routes.find(([pattern]) => pattern.test(`${request.method} ${request.url.split("?")[0]}`));
    const reply = route?.[1](body, new URL(request.url, this.url).searchParams) ?? {};
    response.writeHead(route ? 200 : 404).end(Buffer.isBuffer(reply) ? reply : JSON.stringify(reply));
  }
}
