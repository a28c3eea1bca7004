// The read side of Auto Scaling, EKS and STS on loopback, and the route by which the bridged provider writes.
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ACCOUNT, instancesOf, nodeGroupStatus, scalingConfig } from "./cloud-model";
import { CloudResources } from "./cloud-resources";
import { ecsActions } from "./ecs-api";

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export const xml = (fields) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join("");
const escaped = (text) => text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
export const members = (items) => items.map((item) => `<member>${xml(item)}</member>`).join("");
const listed = (params, prefix) => [...params].filter(([key]) => key.startsWith(prefix)).map(([, value]) => value);

function mixedInstancesPolicy(weights) {
  const overrides = Object.entries(weights).map(([InstanceType, WeightedCapacity]) => ({
    InstanceType,
    WeightedCapacity,
  }));
  return xml({ LaunchTemplate: xml({ Overrides: members(overrides) }) });
}

/** A fault that answers as AWS does when it rejects a call. */
export const awsError =
  (status, code, message = "rejected") =>
  (response) => {
    response.writeHead(status, { "x-amzn-errortype": code });
    const isJson = response.req.url.startsWith("/clusters/") || response.req.headers["x-amz-target"];
    response.end(
      isJson
        ? JSON.stringify({ message })
        : xml({ ErrorResponse: xml({ Error: xml({ Code: code, Message: message }) }) }),
    );
  };

export class Aws extends CloudResources {
  url = "";
  calls = [];
  latency = 0;
  pageSize = 100;
  inFlight = 0;
  mostInFlight = 0;
  /** Access key id -> account. */
  keys = new Map([["AKIDDEFAULT", ACCOUNT]]);
  /** Given a call, may return a function that answers in AWS's place. */
  fault = undefined;
  /** Given the action and the body of a call of the bridged provider, may return a promise that holds it back. */
  stall = undefined;
  server = createServer((request, response) => this.handle(request, response));

  async start() {
    this.url = `http://127.0.0.1:${await listen(this.server)}`;
    return this;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  /** These are the provider's calls, so they are not counted and meet no fault. */
  async handleProvider(request, response) {
    const { caller, ...call } = await json(request);
    const account = caller.role?.split(":")[4] ?? this.keys.get(caller.key);
    if (request.url.endsWith("/describe")) await sleep(this.latency);
    await this.stall?.(request.url.split("/")[2], call);
    try {
      if (!account) throw new Error("InvalidClientTokenId");
      response.end(JSON.stringify({ account, ...this[request.url.split("/")[2]]({ ...call, account }) }));
    } catch (error) {
      response.writeHead(400).end(error.message);
    }
  }

  async handle(request, response) {
    if (request.url.startsWith("/provider/")) return this.handleProvider(request, response);
    const body = await text(request);
    const params = new URLSearchParams(body);
    const [, key, region] = /Credential=([^/]+)\/\d+\/([^/]+)/.exec(request.headers.authorization ?? "") ?? [];
    const action =
      params.get("Action") ??
      request.headers["x-amz-target"]?.split(".")[1] ??
      (/\/node-groups\/[^/]+$/.test(request.url) ? "DescribeNodegroup" : request.url);
    const call = { action, params, key, region, account: this.keys.get(key), request };
    this.calls.push(call);
    this.mostInFlight = Math.max(this.mostInFlight, ++this.inFlight);
    await sleep(this.latency);
    this.inFlight--;
    const fault = this.fault?.(call);
    if (fault) return fault(response);
    if (action.startsWith("/federation/credentials")) return this.signIn(request, response);
    if (!call.account && action !== "AssumeRoleWithWebIdentity") return awsError(403, "InvalidClientTokenId")(response);
    if (action === "DescribeNodegroup") return this.describeNodegroup(call, response);
    if (ecsActions[action]) {
      const reply = ecsActions[action](this, call, JSON.parse(body));
      return typeof reply === "string" ? awsError(400, reply)(response) : response.end(JSON.stringify(reply));
    }
    const result = this.actions[action]?.(call);
    if (!result) return awsError(400, "ValidationError")(response);
    response.end(xml({ [`${action}Response`]: xml({ [`${action}Result`]: xml(result) }) }));
  }

  visible({ account, region }) {
    return [...this.groups.values()].filter((group) => group.account === account && group.region === region);
  }

  actions = {
    DescribeAutoScalingGroups: (call) => this.describeGroups(call),
    GetCallerIdentity: ({ account }) => ({ Account: account }),
    AssumeRole: (call) => this.assume(call),
    AssumeRoleWithWebIdentity: (call) => this.assume(call),
  };

  assume({ params }) {
    const AccessKeyId = `ASIA${this.keys.size}`;
    this.keys.set(AccessKeyId, params.get("RoleArn").split(":")[4]);
    const Expiration = new Date(Date.now() + 3_600_000).toISOString();
    return {
      Credentials: xml({ AccessKeyId, SecretAccessKey: "SECRET-role", SessionToken: "SECRET-session", Expiration }),
    };
  }

  /** IAM Identity Center's GetRoleCredentials. */
  signIn(request, response) {
    const accessKeyId = `ASIA${this.keys.size}`;
    this.keys.set(accessKeyId, new URL(request.url, this.url).searchParams.get("account_id"));
    const secrets = { secretAccessKey: "SECRET-sso", sessionToken: "SECRET-session" };
    response.end(JSON.stringify({ roleCredentials: { accessKeyId, ...secrets, expiration: Date.now() + 3_600_000 } }));
  }

  describeGroups(call) {
    const { params } = call;
    const names = new Set(listed(params, "AutoScalingGroupNames.member."));
    const most = Number(params.get("MaxRecords") ?? 50);
    if (names.size > most || most > 100) return undefined;
    let found = this.visible(call).filter((group) => !group.hidden && (names.size === 0 || names.has(group.name)));
    for (let i = 1; params.has(`Filters.member.${i}.Name`); i++) {
      const tag = params.get(`Filters.member.${i}.Name`).replace(/^tag:/, "");
      const values = listed(params, `Filters.member.${i}.Values.member.`);
      found = found.filter((group) => values.includes(group.tags[tag]));
    }
    const start = Number(params.get("NextToken") ?? 0);
    const end = start + Math.min(most, this.pageSize);
    const page = found.slice(start, end).map((group) => ({
      AutoScalingGroupName: escaped(group.name),
      AutoScalingGroupARN: `arn:aws:autoscaling:${group.region}:${group.account}:autoScalingGroup:0:autoScalingGroupName/${escaped(group.name)}`,
      MinSize: group.min,
      MaxSize: group.max,
      DesiredCapacity: group.desired,
      DesiredCapacityType: group.unit,
      Instances: params.get("IncludeInstances") === "false" ? undefined : members(instancesOf(group)),
      MixedInstancesPolicy: group.weights && mixedInstancesPolicy(group.weights),
      Tags: members(Object.entries(group.tags).map(([Key, Value]) => ({ Key, Value: escaped(Value) }))),
    }));
    return { AutoScalingGroups: members(page), NextToken: end < found.length ? end : undefined };
  }

  describeNodegroup(call, response) {
    const [, , cluster, , name] = call.request.url.split("/").map(decodeURIComponent);
    const group = this.visible(call).find(
      ({ tags }) => tags["eks:cluster-name"] === cluster && tags["eks:nodegroup-name"] === name,
    );
    if (!group) return awsError(404, "ResourceNotFoundException")(response);
    const nodegroup = {
      nodegroupArn: `arn:aws:eks:${group.region}:${group.account}:nodegroup/${cluster}/${name}/0`,
      status: nodeGroupStatus(group),
      scalingConfig: scalingConfig(group),
      resources: { autoScalingGroups: group.hidden && !group.isBackingGroupNamed ? [] : [{ name: group.name }] },
    };
    response.end(JSON.stringify({ nodegroup }));
  }
}
