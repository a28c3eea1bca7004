// AWS for the released provider. moto stores every resource, and this proxy in front of it keeps the sizes, since moto
// enforces no bounds, makes no group behind a node group, and would launch an instance for each node.
import { text } from "node:stream/consumers";
import { Aws, awsError } from "../aws";
import { ACCOUNT, REGION } from "../cloud-model";
import { autoScaling } from "./auto-scaling";
import { applicationAutoScaling, ecs } from "./ecs";
import { eks } from "./eks";
import { startMoto } from "./server";

const SERVICES = { autoscaling: autoScaling, eks, ecs, "application-autoscaling": applicationAutoScaling };

const POLLS_TO_START = 4;

export class MotoFront extends Aws {
  /** The ids that test programs use, and those that moto has given the same things. */
  ids = new Map();
  /** What scalable targets were sent besides their bounds. moto keeps no tags for them. */
  targetSettings = new Map();
  /** Lets moto launch the instances of a new Auto Scaling group, which EC2 then lists. */
  launchesInstances = false;
  moto = undefined;

  async start() {
    await super.start();
    this.moto = await startMoto({ PATH: process.env.PATH, HOME: process.env.HOME, MOTO_ACCOUNT_ID: ACCOUNT });
    await this.createSurroundings();
    return this;
  }

  stop() {
    super.stop();
    this.moto?.stop();
  }

  /** What the test programs refer to and do not declare. */
  async createSurroundings() {
    const ec2 = async (params, tag) => {
      const { body } = await this.toMoto("ec2", { body: String(new URLSearchParams(params)) });
      return new RegExp(`<${tag}>(.*?)<`).exec(body)?.[1];
    };
    const VpcId = await ec2({ Action: "CreateVpc", CidrBlock: "10.0.0.0/16" }, "vpcId");
    const subnet = await ec2({ Action: "CreateSubnet", VpcId, CidrBlock: "10.0.0.0/24" }, "subnetId");
    const template = { LaunchTemplateName: "template", "LaunchTemplateData.InstanceType": "t3.small" };
    const templateId = await ec2({ Action: "CreateLaunchTemplate", ...template }, "launchTemplateId");
    await ec2({ Action: "CreateLaunchTemplateVersion", ...template }, "versionNumber");
    this.ids.set("vpc-1", VpcId).set("subnet-a", subnet).set("lt-0a1", templateId);

    const cluster = { name: "main", roleArn: `arn:aws:iam::${ACCOUNT}:role/eks`, resourcesVpcConfig: {} };
    await this.toMoto("eks", { path: "/clusters", body: JSON.stringify(cluster) });
    const toEcs = (action, body) =>
      this.toMoto("ecs", { target: `AmazonEC2ContainerServiceV20141113.${action}`, body: JSON.stringify(body) });
    await toEcs("CreateCluster", { clusterName: "main" });
    const containerDefinitions = [{ name: "app", image: "app", memory: 64 }];
    for (const family of ["app", "api"]) {
      for (let revision = 1; revision <= 7; revision++)
        await toEcs("RegisterTaskDefinition", { family, containerDefinitions });
    }
  }

  async toMoto(service, { method = "POST", path = "/", target = undefined, body = "" }) {
    const swapped = (given, pairs) =>
      pairs.reduce((result, [from, to]) => result.replace(new RegExp(`${from}\\b`, "g"), to), given);
    const typeWithoutTarget = service === "eks" ? "application/json" : "application/x-www-form-urlencoded";
    const response = await fetch(this.moto.url + path, {
      method,
      body: body ? swapped(body, [...this.ids]) : undefined,
      headers: {
        authorization: `AWS4-HMAC-SHA256 Credential=test/20260101/${REGION}/${service}/aws4_request`,
        "content-type": target ? "application/x-amz-json-1.1" : typeWithoutTarget,
        ...(target && { "x-amz-target": target }),
      },
    });
    const backwards = [...this.ids].map(([own, motos]) => [motos, own]);
    const errorType = response.headers.get("x-amzn-errortype");
    return { status: response.status, errorType, body: swapped(await response.text(), backwards) };
  }

  async handle(request, response) {
    const [, service] = /Credential=[^/]+\/\d+\/[^/]+\/([^/]+)/.exec(request.headers.authorization ?? "") ?? [];
    const target = request.headers["x-amz-target"];
    const call = { method: request.method, path: request.url, target, body: await text(request) };
    const forward = (body = call.body) => this.toMoto(service, { ...call, body });
    try {
      const { status = 200, errorType, body } = (await SERVICES[service]?.(this, call, forward)) ?? (await forward());
      response.writeHead(status, errorType ? { "x-amzn-errortype": errorType } : {}).end(body);
    } catch (error) {
      // Auto Scaling's own code is ValidationError, on which the provider would try again for ten minutes before it fails.
      awsError(400, "Refused", error.message)(response);
    }
  }

  /** A group's logical name is its name in AWS, less what Pulumi or the provider has added. */
  addNamed(name, group) {
    const owner = name.replace(/-[0-9a-f]{7}$|-a-\w+$/, "");
    // A node group's create always waits. Any other start is slow only where a test watches, which saves time.
    const isStarting = this.lowest.has(owner) && !group.tags?.["eks:nodegroup-name"];
    return this.add({ name, owner, isStarting, polls: 0, ...group });
  }

  /** A new group starts to run once it has been asked after more often than a provider that does not wait would ask. */
  notePoll(group) {
    if (group?.isStarting && ++group.polls > POLLS_TO_START) group.isStarting = false;
  }

  named(name) {
    return this.groups.get(`${ACCOUNT}/${REGION}/${name}`);
  }
}
